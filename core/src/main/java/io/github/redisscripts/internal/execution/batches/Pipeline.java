package io.github.redisscripts.internal.execution.batches;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import io.github.redisscripts.internal.client.connection.NodeConnection;
import io.github.redisscripts.internal.client.node.Lane;
import io.github.redisscripts.internal.client.protocol.Obstacle;
import io.github.redisscripts.internal.client.protocol.Result;
import io.github.redisscripts.internal.client.protocol.Route;
import io.github.redisscripts.internal.client.timing.WaitQueue;
import io.github.redisscripts.internal.execution.Call;
import io.github.redisscripts.internal.execution.Deadline;
import io.github.redisscripts.internal.execution.Dispatcher;
import io.github.redisscripts.internal.execution.Request;
import io.github.redisscripts.internal.execution.ScriptClient;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Sends calls without waiting for each reply, a window at a time. A call that Redis has refused is sent again in a
 * later round. If a later call on one of its keys has run by then, the call fails instead of running out of order.
 */
public final class Pipeline {

    private static final int WINDOW = 10_000;

    /**
     * Redis works on one slice while this thread prepares the next slice, or reads the results of the previous slice.
     */
    private static final int SLICE = 256;

    private final Dispatcher dispatcher;
    private final BatchListener listener;

    /** Set once a call has timed out, so that later windows do not wait for a node that is down. */
    private boolean hasTimedOut;

    private List<PipelinedCall> window = List.of();
    private int reported;

    private Pipeline(Dispatcher dispatcher, BatchListener listener) {
        this.dispatcher = dispatcher;
        this.listener = listener;
    }

    public static void run(ScriptClient client, List<Request> requests, BatchListener listener) {
        listener.refused(
                requests.size(), client.runBatch(() -> new Pipeline(client.dispatcher(), listener).run(requests)));
    }

    private void run(List<Request> requests) {
        for (int from = 0; from < requests.size(); from += WINDOW) {
            List<Request> part = requests.subList(from, Math.min(requests.size(), from + WINDOW));
            long now = System.nanoTime();
            window = new ArrayList<>(part.size());
            reported = 0;
            for (Request request : part) {
                window.add(new PipelinedCall(dispatcher, request, now, from + window.size()));
            }
            finishWindow(Request.laneOfAll(part), now);
        }
    }

    private void finishWindow(Lane lane, long started) {
        List<PipelinedCall> calls = window;
        int losses = 0;
        int pauses = 0;
        for (int round = 1; reported < window.size(); round++) {
            long mark = dispatcher.waiting().mark();
            Deadline deadline = expireOverdue(calls);
            send(route(calls, lane.afterLosses(losses)), deadline);
            awaitReplies(calls, deadline);
            if (reported < window.size()) {
                List<PipelinedCall> unfinished = KeyOrder.toSendAgain(calls);
                reportEnded();
                // After a redirect or a cache miss, the first repeat needs no wait.
                if (round > 1 && unfinished.size() == calls.size()) {
                    dispatcher.await(signalsOf(unfinished, pauses++), mark, started, deadline);
                }
                calls = unfinished;
                losses = calls.stream()
                        .mapToInt(member -> member.call.state().losses())
                        .max()
                        .orElse(0);
            }
        }
    }

    private Set<WaitQueue.Signal> signalsOf(List<PipelinedCall> calls, int pauses) {
        return calls.stream()
                .map(member -> requireNonNullElseGet(
                        member.awaited(), () -> dispatcher.waiting().pause(pauses)))
                .collect(Collectors.toSet());
    }

    /** Ends the calls whose time is up, and returns the earliest deadline of the others. */
    private Deadline expireOverdue(List<PipelinedCall> calls) {
        boolean interrupted = Thread.currentThread().isInterrupted();
        long now = System.nanoTime();
        long least = Long.MAX_VALUE / 2;
        for (PipelinedCall member : calls) {
            Call call = member.call;
            long left = call.deadline().nanos() - now;
            if (call.hasEnded()) {
                continue;
            }
            if (left <= 0 || interrupted) {
                call.expire();
                hasTimedOut = true;
            } else {
                least = Math.min(least, left);
            }
        }
        return new Deadline(now + least);
    }

    private Map<NodeConnection, List<PipelinedCall>> route(List<PipelinedCall> calls, Lane lane) {
        Map<NodeConnection, List<PipelinedCall>> byNode = new LinkedHashMap<>();
        // A slot is routed once, so that a node that comes back now does not get a later call before an earlier one.
        Map<Object, Route> byTarget = new HashMap<>();
        for (PipelinedCall member : calls) {
            if (!member.call.hasEnded() && routeOne(member, lane, byTarget) instanceof NodeConnection connection) {
                byNode.computeIfAbsent(connection, key -> new ArrayList<>()).add(member);
            }
        }
        return byNode;
    }

    private Route routeOne(PipelinedCall member, Lane lane, Map<Object, Route> byTarget) {
        Call call = member.call;
        Route route = byTarget.get(member.target);
        if (route == null || (route instanceof NodeConnection && call.state().redirect() != null)) {
            route = call.route(false, lane);
            byTarget.put(member.target, route);
        }
        route = call.admit(route);
        if (route instanceof Result.NotSent reason) {
            member.announce(listener);
            holdBack(call, reason);
            if (!call.hasEnded()) {
                byTarget.put(member.target, route);
            }
        }
        return route;
    }

    private void holdBack(Call call, Result.NotSent reason) {
        call.holdBack(reason);
        if (hasTimedOut
                && reason.obstacle() != Obstacle.PREPARING
                && !call.state().mayHaveRun()) {
            call.giveUp("Redis was not connected, and earlier calls of the pipeline had timed out");
        }
    }

    private void send(Map<NodeConnection, List<PipelinedCall>> byNode, Deadline deadline) {
        ColdPrograms cold = new ColdPrograms(dispatcher, byNode, deadline);
        int longest = byNode.values().stream().mapToInt(List::size).max().orElse(0);
        // The nodes get one slice each in turn, so that all nodes work at the same time.
        for (int from = 0; from < longest; from += SLICE) {
            for (Map.Entry<NodeConnection, List<PipelinedCall>> node : byNode.entrySet()) {
                NodeConnection connection = node.getKey();
                List<PipelinedCall> calls = node.getValue();
                for (int i = from; i < Math.min(from + SLICE, calls.size()); i++) {
                    PipelinedCall member = calls.get(i);
                    member.announce(listener);
                    member.queueOn(connection, cold.mustBring(member.call, connection));
                }
                connection.flush();
            }
        }
    }

    private void awaitReplies(List<PipelinedCall> calls, Deadline earliest) {
        Deadline deadline = earliest;
        for (int from = 0; from < calls.size(); from += SLICE) {
            // The last call is awaited first, so that the thread is woken once for a slice and not once for each call.
            for (int i = Math.min(from + SLICE, calls.size()) - 1; i >= from; i--) {
                while (!calls.get(i).awaitSettled(deadline)) {
                    deadline = expireOverdue(calls);
                }
            }
            reportEnded();
        }
    }

    private void reportEnded() {
        while (reported < window.size() && window.get(reported).call.hasEnded()) {
            PipelinedCall member = window.get(reported++);
            member.announce(listener);
            listener.ended(member.index, requireNonNull(member.call.result()));
        }
    }
}
