package io.github.redisscripts.execution;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.transport.Lane;
import io.github.redisscripts.transport.NodeConnection;
import io.github.redisscripts.transport.Obstacle;
import io.github.redisscripts.transport.Result;
import io.github.redisscripts.transport.Route;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Sends calls without waiting for each reply, a window at a time. Calls that Redis refused go again in a later round,
 * unless a later call on one of their keys has run: then they fail, rather than run out of order.
 */
final class Pipeline {

    private static final int WINDOW = 10_000;

    /** Redis works on one slice while this thread makes the next, or reads the results of the last. */
    private static final int SLICE = 256;

    private final ScriptClient client;
    private final Progress progress;

    /** Set once a call has waited in vain, so that later windows do not each wait as long. */
    private boolean outOfPatience;

    private List<PipelinedCall> window = List.of();
    private int reported;

    Pipeline(ScriptClient client, Progress progress) {
        this.client = client;
        this.progress = progress;
    }

    void run(List<Request> requests) {
        for (int from = 0; from < requests.size(); from += WINDOW) {
            List<Request> part = requests.subList(from, Math.min(requests.size(), from + WINDOW));
            long now = System.nanoTime();
            window = new ArrayList<>(part.size());
            reported = 0;
            for (Request request : part) {
                window.add(new PipelinedCall(client, request, now, from + window.size()));
            }
            finishWindow(Lanes.ofAll(part));
        }
    }

    private void finishWindow(Lane lane) {
        List<PipelinedCall> calls = window;
        for (int round = 1; reported < window.size(); round++) {
            Scheduler.Pause pause = client.scheduler().nextPause();
            Deadline deadline = expireOverdue(calls);
            send(route(calls, lane), deadline);
            awaitReplies(calls, deadline);
            if (reported < window.size()) {
                List<PipelinedCall> unfinished = KeyOrder.toSendAgain(calls);
                reportEnded();
                // A redirect or a miss is worth one try at once.
                if (round > 1 && unfinished.size() == calls.size()) {
                    pause.await(deadline);
                }
                calls = unfinished;
            }
        }
    }

    /** Ends the calls whose time is up, and returns the earliest deadline of the others. */
    private Deadline expireOverdue(List<PipelinedCall> calls) {
        boolean interrupted = Thread.currentThread().isInterrupted();
        long now = System.nanoTime();
        long least = Long.MAX_VALUE / 2;
        for (PipelinedCall call : calls) {
            long left = call.deadline().nanos() - now;
            if (call.hasEnded()) {
                continue;
            }
            if (left <= 0 || interrupted) {
                call.expire();
                outOfPatience = true;
            } else {
                least = Math.min(least, left);
            }
        }
        return new Deadline(now + least);
    }

    private Map<NodeConnection, List<PipelinedCall>> route(List<PipelinedCall> calls, Lane lane) {
        Map<NodeConnection, List<PipelinedCall>> byNode = new LinkedHashMap<>();
        // A slot is routed once, so that a node that comes back now does not get a later call before an earlier one.
        Map<Integer, Route> bySlot = new HashMap<>();
        PipelinedCall previous = null;
        List<PipelinedCall> previousNode = null;
        for (PipelinedCall call : calls) {
            if (call.hasEnded()) {
                continue;
            }
            // Redis is idle until the routing is done, so the usual case skips the maps.
            if (previous == null || previousNode == null || !call.followsRouteOf(previous)) {
                previousNode = routeOne(call, lane, bySlot) instanceof NodeConnection connection
                        ? byNode.computeIfAbsent(connection, key -> new ArrayList<>())
                        : null;
            }
            if (previousNode != null) {
                previousNode.add(call);
            }
            previous = call;
        }
        return byNode;
    }

    private Route routeOne(PipelinedCall call, Lane lane, Map<Integer, Route> bySlot) {
        Route route = bySlot.get(call.slot);
        if (route == null || (route instanceof NodeConnection && call.state().redirect() != null)) {
            route = client.route(call.slot, false, call.state(), lane, call.started);
            bySlot.put(call.slot, route);
        }
        route = call.admit(route);
        if (route instanceof Result.NotSent reason) {
            holdBack(call, reason);
            if (!call.hasEnded()) {
                bySlot.put(call.slot, route);
            }
        }
        return route;
    }

    private void holdBack(PipelinedCall call, Result.NotSent reason) {
        call.announce(progress);
        call.accept(null, reason);
        if (outOfPatience
                && reason.obstacle() != Obstacle.PREPARING
                && !call.state().mayHaveRun()) {
            call.giveUp("Redis was not connected, and earlier calls of the pipeline had timed out");
        }
    }

    private void send(Map<NodeConnection, List<PipelinedCall>> byNode, Deadline deadline) {
        ColdPrograms cold = new ColdPrograms(client, byNode, deadline);
        int longest = byNode.values().stream().mapToInt(List::size).max().orElse(0);
        // Slice by slice across the nodes, so that all of them work at once.
        for (int from = 0; from < longest; from += SLICE) {
            for (Map.Entry<NodeConnection, List<PipelinedCall>> node : byNode.entrySet()) {
                NodeConnection connection = node.getKey();
                List<PipelinedCall> calls = node.getValue();
                for (int i = from; i < Math.min(from + SLICE, calls.size()); i++) {
                    PipelinedCall call = calls.get(i);
                    call.announce(progress);
                    call.queueInOrder(connection, cold.mustBring(call, connection));
                }
                connection.flush();
            }
        }
    }

    private void awaitReplies(List<PipelinedCall> calls, Deadline earliest) {
        Deadline deadline = earliest;
        for (int from = 0; from < calls.size(); from += SLICE) {
            // Last first, so that the thread is woken once for a slice and not once for each call.
            for (int i = Math.min(from + SLICE, calls.size()) - 1; i >= from; i--) {
                while (!calls.get(i).awaitSettled(deadline)) {
                    deadline = expireOverdue(calls);
                }
            }
            reportEnded();
        }
    }

    private void reportEnded() {
        while (reported < window.size() && window.get(reported).hasEnded()) {
            PipelinedCall call = window.get(reported++);
            call.announce(progress);
            progress.ended(call.index, requireNonNull(call.result()));
        }
    }
}
