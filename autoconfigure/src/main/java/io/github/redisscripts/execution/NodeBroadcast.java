package io.github.redisscripts.execution;

import io.github.redisscripts.transport.Member;
import io.github.redisscripts.transport.NodeConnection;
import io.github.redisscripts.transport.Obstacle;
import io.github.redisscripts.transport.Query;
import io.github.redisscripts.transport.Result;
import io.github.redisscripts.transport.Route;
import io.github.redisscripts.transport.Transport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Sends the same commands to each node, all at once, and collects what comes back by a deadline. */
final class NodeBroadcast {

    private static final Result.NotSent TOO_LATE =
            new Result.NotSent(Obstacle.UNAVAILABLE, "no connection could be made in time");

    private final Transport transport;
    private final Scheduler scheduler;
    private final Deadline deadline;
    private final long started = System.nanoTime();

    NodeBroadcast(Transport transport, Scheduler scheduler, Duration timeout) {
        this.transport = transport;
        this.scheduler = scheduler;
        this.deadline = Deadline.after(timeout.toNanos());
    }

    /** The answers, in the order of the nodes' names. */
    List<Answer> ask(Predicate<Member> which, List<List<byte[]>> commands) {
        Map<String, Supplier<Answer>> answers = new TreeMap<>();
        List<Member> connecting;
        do {
            Scheduler.Pause pause = scheduler.nextPause();
            connecting = new ArrayList<>();
            for (Member node : transport.members(started)) {
                if (which.test(node) && !answers.containsKey(node.name())) {
                    Route route = node.connection().get();
                    if (route instanceof Result.NotSent notSent && notSent.isPending()) {
                        connecting.add(node);
                    } else {
                        answers.put(node.name(), send(node, route, commands));
                    }
                }
            }
            if (!connecting.isEmpty()) {
                pause.await(deadline);
            }
        } while (!connecting.isEmpty() && !deadline.hasPassed());
        connecting.forEach(node -> answers.put(node.name(), send(node, TOO_LATE, commands)));
        return answers.values().stream().map(Supplier::get).toList();
    }

    private Supplier<Answer> send(Member node, Route route, List<List<byte[]>> commands) {
        if (!(route instanceof NodeConnection connection)) {
            return () -> new Answer(node, Collections.nCopies(commands.size(), (Result.NotSent) route));
        }
        List<Query> sent = commands.stream().map(connection::ask).toList();
        return () -> new Answer(node, sent.stream().map(deadline::await).toList());
    }

    /** @param results one for each command */
    record Answer(Member node, List<Result> results) {}
}
