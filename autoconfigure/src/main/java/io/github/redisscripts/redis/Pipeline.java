package io.github.redisscripts.redis;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Sends calls without waiting for each reply, a window at a time. Calls that Redis refused go again in a later round,
 * unless a later call on one of their keys has run: then they fail, rather than run out of order.
 */
final class Pipeline {

    private static final int MAX_IN_FLIGHT = 10_000;

    /** The event loop starts on one slice while the next is made. */
    private static final int SLICE = 256;

    private static final long MAX_INVENTORY_WAIT = TimeUnit.SECONDS.toNanos(1);

    private final ScriptClient client;

    /** Set once a call has waited in vain, so that later windows do not each wait as long. */
    private boolean outOfPatience;

    Pipeline(ScriptClient client) {
        this.client = client;
    }

    void run(List<Request> requests, Progress progress) {
        int window = Math.max(1, Math.min(MAX_IN_FLIGHT, client.requestQueueSize() / 4));
        for (int from = 0; from < requests.size(); from += window) {
            long now = System.nanoTime();
            List<Call> calls = new ArrayList<>(Math.min(window, requests.size() - from));
            for (Request request : requests.subList(from, Math.min(requests.size(), from + window))) {
                progress.starting(from + calls.size());
                calls.add(new Call(client, request, now));
            }
            finish(calls, now);
            for (int i = 0; i < calls.size(); i++) {
                progress.ended(from + i, calls.get(i).result().join());
            }
        }
    }

    private void finish(List<Call> window, long started) {
        List<Call> calls = window;
        for (int round = 1; ; round++) {
            Deadline deadline = expireOverdue(calls);
            if (deadline != null) {
                send(calls, started, deadline);
            }
            List<Call> unfinished = keepingOrder(calls);
            if (unfinished.isEmpty()) {
                return;
            }
            // A redirect or a miss is worth one try at once.
            if (round > 1 && unfinished.size() == calls.size() && deadline != null) {
                deadline.pause();
            }
            calls = unfinished;
        }
    }

    /** Ends the calls whose time is up, and returns the earliest deadline of the others. */
    private @Nullable Deadline expireOverdue(List<Call> calls) {
        boolean interrupted = Thread.currentThread().isInterrupted();
        long now = System.nanoTime();
        long least = Long.MAX_VALUE;
        for (Call call : calls) {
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
        return least == Long.MAX_VALUE ? null : new Deadline(now + least);
    }

    private void send(List<Call> calls, long started, Deadline deadline) {
        Lease lease;
        try {
            lease = client.connector().lease(started, System.nanoTime());
        } catch (Unreachable ex) {
            calls.forEach(call -> call.endUnlessRepeating(ex));
            return;
        }
        if (lease == null) {
            return;
        }
        Round round = new Round(client.disconnects());
        try {
            Map<Link, List<Call>> byNode = route(calls, lease);
            Map<Link, Set<String>> missing = missing(byNode, deadline);
            int longest = byNode.values().stream().mapToInt(List::size).max().orElse(0);
            // Slice by slice across the nodes, so that all of them work at once.
            for (int from = 0; from < longest; from += SLICE) {
                for (Map.Entry<Link, List<Call>> node : byNode.entrySet()) {
                    List<Call> all = node.getValue();
                    List<Call> slice = all.subList(Math.min(from, all.size()), Math.min(from + SLICE, all.size()));
                    sendSlice(node.getKey(), slice, requireNonNull(missing.get(node.getKey())), round);
                }
            }
        } finally {
            lease.release();
        }
        round.settle();
        for (Deadline next = deadline; next != null && !next.await(round.settled()); ) {
            next = expireOverdue(calls);
        }
    }

    private static void sendSlice(Link link, List<Call> slice, Set<String> missing, Round round) {
        List<OnceCommand> commands = new ArrayList<>(slice.size());
        for (Call call : slice) {
            // The first call of a missing script brings it along for the rest. One that keeps missing brings its own.
            boolean cold = (!missing.isEmpty()
                            && missing.remove(call.request().program().id()))
                    || call.misses() > 1;
            round.expect();
            call.addCommands(commands, link, false, cold, round);
        }
        if (!commands.isEmpty()) {
            link.stream(commands);
        }
    }

    private Map<Link, List<Call>> route(List<Call> calls, Lease lease) {
        long now = System.nanoTime();
        Map<Link, List<Call>> byNode = new LinkedHashMap<>();
        // A slot is routed once, so that a node that comes back now does not get a later call before an earlier one.
        Map<Integer, List<Call>> bySlot = new HashMap<>();
        List<Call> waiting = new ArrayList<>();
        for (Call call : calls) {
            List<Call> node = bySlot.get(call.slot());
            try {
                if (!call.hasEnded() && (node == null || (node != waiting && call.redirect() != null))) {
                    Link link = call.route(lease, false, now);
                    node = link != null ? byNode.computeIfAbsent(link, key -> new ArrayList<>()) : waiting;
                    bySlot.put(call.slot(), node);
                }
                if (node != null && !call.hasEnded()) {
                    node.add(call);
                }
            } catch (Unreachable ex) {
                call.endUnlessRepeating(ex);
            }
        }
        if (outOfPatience) {
            waiting.stream()
                    .filter(call -> !call.mayHaveRun())
                    .forEach(call -> call.giveUp(
                            "Redis was not connected, and earlier calls of the pipeline had timed out", null));
        }
        return byNode;
    }

    /** Asked first, because a call that missed the cache could not be repeated before the calls behind it. */
    private static Map<Link, Set<String>> missing(Map<Link, List<Call>> byNode, Deadline deadline) {
        Map<Link, Inventory> inventories = new HashMap<>();
        Map<Link, PlainCommand> questions = new HashMap<>();
        byNode.forEach((link, calls) -> {
            Set<Program> programs = new LinkedHashSet<>();
            calls.forEach(call -> programs.add(call.request().program()));
            Inventory inventory = new Inventory(List.copyOf(programs));
            PlainCommand question = new PlainCommand(link, PlainCommand.TO_MASTER, inventory.command());
            inventories.put(link, inventory);
            questions.put(link, question);
            link.send(question);
        });
        // A silent node must not use up the time of the others.
        Deadline soon = Deadline.after(Math.min(MAX_INVENTORY_WAIT, deadline.remaining() / 4));
        Map<Link, Set<String>> missing = new HashMap<>();
        questions.forEach((link, question) -> {
            Object reply = question.await(soon);
            List<Program> lacking = requireNonNull(inventories.get(link)).missing(reply);
            if (reply instanceof List) {
                lacking.forEach(Program::countCacheMiss);
            }
            missing.put(link, lacking.stream().map(Program::id).collect(Collectors.toCollection(HashSet::new)));
        });
        return missing;
    }

    /** The calls to send again, having ended those that would now run after a later call on the same key. */
    private static List<Call> keepingOrder(List<Call> calls) {
        if (calls.stream().allMatch(Call::hasEnded)) {
            return List.of();
        }
        Deque<Call> again = new ArrayDeque<>();
        Set<ByteBuffer> passed = new HashSet<>();
        Set<ByteBuffer> repeating = new HashSet<>();
        for (int i = calls.size() - 1; i >= 0; i--) {
            Call call = calls.get(i);
            List<ByteBuffer> keys =
                    call.request().keys().stream().map(ByteBuffer::wrap).toList();
            if (!call.hasEnded()
                    && keys.stream()
                            .anyMatch(key -> passed.contains(key) || (!call.mayHaveRun() && repeating.contains(key)))) {
                call.giveUp(
                        "it could not be sent again without running after a later call of the pipeline on the same key",
                        null);
            }
            if (!call.hasEnded()) {
                again.addFirst(call);
                if (call.mayHaveRun()) {
                    repeating.addAll(keys);
                }
            } else if (!(call.result().join() instanceof Undelivered undelivered) || undelivered.mayHaveRun()) {
                passed.addAll(keys);
            }
        }
        return List.copyOf(again);
    }
}
