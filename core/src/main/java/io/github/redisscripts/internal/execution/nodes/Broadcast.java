package io.github.redisscripts.internal.execution.nodes;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.internal.client.connection.NodeConnection;
import io.github.redisscripts.internal.client.connection.Query;
import io.github.redisscripts.internal.client.protocol.Result;
import io.github.redisscripts.internal.client.protocol.Result.NotSent;
import io.github.redisscripts.internal.client.protocol.Route;
import io.github.redisscripts.internal.client.timing.WaitQueue;
import io.github.redisscripts.internal.client.topology.Router;
import io.github.redisscripts.internal.execution.Deadline;
import io.github.redisscripts.internal.execution.Dispatcher;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Sends the same commands to each node, all at once, and collects what comes back by a deadline. */
final class Broadcast {

    private static final NotSent TOO_LATE = NotSent.unavailable("no connection could be made in time");

    private final Dispatcher dispatcher;
    private final Deadline deadline;
    private final long started = System.nanoTime();
    private final long waitMark;

    Broadcast(Dispatcher dispatcher, Duration timeout) {
        this.dispatcher = dispatcher;
        this.waitMark = dispatcher.waiting().mark();
        this.deadline = Deadline.after(timeout.toNanos());
    }

    /** The answers, in the order of the nodes' names. */
    List<Replies> ask(Predicate<Router.Member> which, List<List<byte[]>> commands) {
        Map<String, Supplier<Replies>> answers = new TreeMap<>();
        List<Router.Member> connecting;
        do {
            long mark = dispatcher.waiting().mark();
            List<WaitQueue.Signal> signals = new ArrayList<>();
            connecting = new ArrayList<>();
            for (Router.Member node : dispatcher.transport().members(waitMark)) {
                if (which.test(node) && !answers.containsKey(node.name())) {
                    Route route = node.connection().get();
                    if (route instanceof NotSent notSent && notSent.isPending()) {
                        connecting.add(node);
                        signals.add(requireNonNull(notSent.signal()));
                    } else {
                        answers.put(node.name(), send(node, route, commands));
                    }
                }
            }
            if (!connecting.isEmpty()) {
                dispatcher.await(signals, mark, started, deadline);
            }
        } while (!connecting.isEmpty() && !deadline.hasPassed());
        connecting.forEach(node -> answers.put(node.name(), send(node, TOO_LATE, commands)));
        return answers.values().stream().map(Supplier::get).toList();
    }

    /** Whether the node that gave an answer takes one more command. */
    boolean accepts(Replies answer, List<byte[]> command) {
        return answer.route() instanceof NodeConnection connection
                && deadline.await(connection.ask(command)) instanceof Result.Value;
    }

    /** Whether the node that gave an answer should be a master, and says that it is a replica. */
    boolean isReplica(Replies answer) {
        if (!(answer.route() instanceof NodeConnection connection)) {
            return false;
        }
        CompletableFuture<Boolean> replica = connection.askIfReplica();
        return deadline.await(replica) && replica.join();
    }

    private Supplier<Replies> send(Router.Member node, Route route, List<List<byte[]>> commands) {
        if (!(route instanceof NodeConnection connection)) {
            return () -> new Replies(node, route, Collections.nCopies(commands.size(), (NotSent) route));
        }
        List<Query> sent = commands.stream().map(connection::ask).toList();
        return () -> new Replies(node, route, sent.stream().map(deadline::await).toList());
    }

    /** @param results one for each command */
    record Replies(Router.Member node, Route route, List<Result> results) {}
}
