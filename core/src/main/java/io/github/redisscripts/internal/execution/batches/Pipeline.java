package io.github.redisscripts.internal.execution.batches;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import io.github.redisscripts.internal.client.connection.NodeConnection;
import io.github.redisscripts.internal.client.connection.Query;
import io.github.redisscripts.internal.client.node.Lane;
import io.github.redisscripts.internal.client.protocol.Obstacle;
import io.github.redisscripts.internal.client.protocol.Result;
import io.github.redisscripts.internal.client.protocol.Route;
import io.github.redisscripts.internal.client.timing.WaitQueue;
import io.github.redisscripts.internal.execution.Call;
import io.github.redisscripts.internal.execution.CallPlan;
import io.github.redisscripts.internal.execution.CallResult;
import io.github.redisscripts.internal.execution.Claim;
import io.github.redisscripts.internal.execution.Deadline;
import io.github.redisscripts.internal.execution.Decision;
import io.github.redisscripts.internal.execution.Dispatcher;
import io.github.redisscripts.internal.execution.Inventory;
import io.github.redisscripts.internal.execution.Refusal;
import io.github.redisscripts.internal.execution.Request;
import io.github.redisscripts.internal.execution.ScriptClient;
import io.github.redisscripts.internal.program.Program;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Sends calls without waiting for each reply, a window at a time. Calls that Redis refused go again in a later round,
 * unless a later call on one of their keys has run: then they fail, rather than run out of order.
 */
public final class Pipeline {

    private static final int WINDOW = 10_000;

    /** Redis works on one slice while this thread makes the next, or reads the results of the last. */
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
                List<PipelinedCall> unfinished = toSendAgain(calls);
                reportEnded();
                // A redirect or a miss is worth one try at once.
                if (round > 1 && unfinished.size() == calls.size()) {
                    dispatcher.await(signalsOf(unfinished, pauses++), mark, started, deadline);
                }
                calls = unfinished;
                losses = calls.stream()
                        .mapToInt(call -> call.state().losses())
                        .max()
                        .orElse(0);
            }
        }
    }

    private Set<WaitQueue.Signal> signalsOf(List<PipelinedCall> calls, int pauses) {
        return calls.stream()
                .map(call -> requireNonNullElseGet(
                        call.awaited, () -> dispatcher.waiting().pause(pauses)))
                .collect(Collectors.toSet());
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
        for (PipelinedCall call : calls) {
            if (!call.hasEnded() && routeOne(call, lane, byTarget) instanceof NodeConnection connection) {
                byNode.computeIfAbsent(connection, key -> new ArrayList<>()).add(call);
            }
        }
        return byNode;
    }

    private Route routeOne(PipelinedCall call, Lane lane, Map<Object, Route> byTarget) {
        Route route = byTarget.get(call.target);
        if (route == null || (route instanceof NodeConnection && call.state().redirect() != null)) {
            route = call.route(false, lane);
            byTarget.put(call.target, route);
        }
        route = call.admit(route);
        if (route instanceof Result.NotSent reason) {
            holdBack(call, reason);
            if (!call.hasEnded()) {
                byTarget.put(call.target, route);
            }
        }
        return route;
    }

    private void holdBack(PipelinedCall call, Result.NotSent reason) {
        call.announce(listener);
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
        // Slice by slice across the nodes, so that all of them work at once.
        for (int from = 0; from < longest; from += SLICE) {
            for (Map.Entry<NodeConnection, List<PipelinedCall>> node : byNode.entrySet()) {
                NodeConnection connection = node.getKey();
                List<PipelinedCall> calls = node.getValue();
                for (int i = from; i < Math.min(from + SLICE, calls.size()); i++) {
                    PipelinedCall call = calls.get(i);
                    call.announce(listener);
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
            call.announce(listener);
            listener.ended(call.index, requireNonNull(call.result()));
        }
    }

    /** Returns the calls to send again. A call that would now run after a later call on the same key is stopped. */
    private static List<PipelinedCall> toSendAgain(List<PipelinedCall> calls) {
        Deque<PipelinedCall> again = new ArrayDeque<>();
        Set<ByteBuffer> passed = new HashSet<>();
        Set<ByteBuffer> repeating = new HashSet<>();
        for (int i = calls.size() - 1; i >= 0; i--) {
            PipelinedCall call = calls.get(i);
            boolean mayHaveRun = call.state().mayHaveRun();
            List<ByteBuffer> keys =
                    call.request().keys().stream().map(ByteBuffer::wrap).toList();
            if (!call.hasEnded()
                    && keys.stream()
                            .anyMatch(key -> passed.contains(key) || (!mayHaveRun && repeating.contains(key)))) {
                stopOvertaken(call);
            }
            if (!call.hasEnded()) {
                again.addFirst(call);
                if (mayHaveRun) {
                    repeating.addAll(keys);
                }
            } else if (!(call.result() instanceof CallResult.NotRun)) {
                passed.addAll(keys);
            }
        }
        return List.copyOf(again);
    }

    private static void stopOvertaken(PipelinedCall call) {
        Claim claim = call.claim();
        if (claim == null || !call.state().mayHaveRun()) {
            call.giveUp(Claim.OVERTAKEN);
        } else {
            // A caller's id is not cancelled, because the caller may send it again.
            call.keepFromRunning(
                    claim.requestId() == null ? Claim.IfNoReceipt.CANCEL : Claim.IfNoReceipt.GIVE_UP, Claim.OVERTAKEN);
        }
    }

    /** A call that does not send itself again: its pipeline does, in order. */
    private static final class PipelinedCall extends Call {

        final int index;

        /** Its slot, or the master that it is pinned to. */
        final Object target;

        private volatile boolean inFlight;
        private volatile @Nullable Thread waiter;
        /** What it waits for before it can be sent again; null for a pause. */
        private volatile WaitQueue.@Nullable Signal awaited;

        private boolean announced;

        PipelinedCall(Dispatcher dispatcher, Request request, long started, int index) {
            super(dispatcher, request, started);
            this.index = index;
            this.target = requireNonNullElse(request.master(), dispatcher.slotOf(request));
        }

        /** Reports the start of the call, once. */
        void announce(BatchListener listener) {
            if (!announced) {
                announced = true;
                listener.starting(index);
            }
        }

        void queueInOrder(NodeConnection connection, boolean cold) {
            inFlight = true;
            queueOn(connection, cold);
        }

        /** Waits until no command of it is in flight. Returns false if the deadline passes first. */
        boolean awaitSettled(Deadline deadline) {
            while (inFlight && !hasEnded()) {
                waiter = Thread.currentThread();
                if (inFlight && !deadline.park()) {
                    return false;
                }
            }
            return true;
        }

        @Override
        protected void ended(CallResult end) {
            settle();
        }

        @Override
        protected void retry(Decision.Retry decision) {
            awaited = decision instanceof Decision.Wait wait ? wait.signal() : null;
            settle();
        }

        private void settle() {
            inFlight = false;
            LockSupport.unpark(waiter);
        }
    }

    /**
     * Finds out, before a round of a pipeline, what its nodes lack. A call that was refused for a missing script or an unknown
     * verb could not be sent again before the calls behind it.
     */
    private static final class ColdPrograms {

        private static final long MAX_WAIT = TimeUnit.SECONDS.toNanos(1);

        /** No script has this SHA, so the reply shows only whether the server knows the verb. */
        private static final List<byte[]> READ_ONLY_PROBE = Query.words("EVALSHA_RO", "0".repeat(40), "0");

        private final boolean proxy;
        private final Map<NodeConnection, Set<String>> missing = new HashMap<>();
        private final Set<List<Object>> broughtThroughProxy = new HashSet<>();

        ColdPrograms(Dispatcher dispatcher, Map<NodeConnection, List<PipelinedCall>> byNode, Deadline deadline) {
            this.proxy = dispatcher.isProxy();
            if (proxy) {
                return;
            }
            List<Runnable> answers = new ArrayList<>();
            // A silent node must not use up the time of the others.
            Deadline soon = Deadline.after(Math.min(MAX_WAIT, deadline.remaining() / 4));
            byNode.forEach((connection, calls) -> {
                List<CallPlan> plans = calls.stream()
                        .map(call -> call.request().plan())
                        .distinct()
                        .toList();
                Inventory inventory =
                        new Inventory(plans.stream().map(CallPlan::program).toList());
                Query question = connection.ask(inventory.command());
                answers.add(() -> noteMissing(connection, plans, inventory, soon.await(question)));
                if (!dispatcher.knowsAboutReadOnlyScripts()
                        && plans.stream()
                                .anyMatch(one ->
                                        one.isReadOnly() && !one.program().isFunction())) {
                    Query probe = connection.ask(READ_ONLY_PROBE);
                    answers.add(() -> noteReadOnly(dispatcher, Refusal.of(soon.await(probe))));
                }
            });
            answers.forEach(Runnable::run);
        }

        private void noteMissing(NodeConnection connection, List<CallPlan> plans, Inventory inventory, Result answer) {
            Set<String> ids =
                    inventory.missing(answer).stream().map(Program::id).collect(Collectors.toCollection(HashSet::new));
            if (answer instanceof Result.Value) {
                plans.stream()
                        .filter(one -> ids.contains(one.program().id()))
                        .forEach(one -> one.counts().cacheMisses().increment());
            }
            if (!ids.isEmpty()) {
                missing.put(connection, ids);
            }
        }

        private static void noteReadOnly(Dispatcher dispatcher, @Nullable Refusal refusal) {
            if (refusal == Refusal.CACHE_MISS || refusal == Refusal.NO_SUCH_COMMAND) {
                dispatcher.setReadOnlyScripts(refusal == Refusal.CACHE_MISS);
            }
        }

        /** Whether the call must send its program: it is the first call of a missing one, or has had two cache misses. */
        boolean mustBring(PipelinedCall call, NodeConnection connection) {
            String id = call.request().program().id();
            byte[] key = call.request().firstKey();
            // A proxy cannot be asked, and each key may lead to another server.
            boolean first = proxy
                    ? key == null || broughtThroughProxy.add(List.of(id, ByteBuffer.wrap(key)))
                    : !missing.isEmpty()
                            && missing.getOrDefault(connection, Collections.emptySet())
                                    .remove(id);
            return first || call.state().misses() > 1;
        }
    }
}
