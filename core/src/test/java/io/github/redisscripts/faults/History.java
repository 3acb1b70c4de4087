package io.github.redisscripts.faults;

import static io.github.redisscripts.servers.RedisServer.waitUntil;

import io.github.redisscripts.OutcomeUnknownException;
import io.github.redisscripts.ScriptFailedException;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.servers.Replicated;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Uniquely numbered calls: what each caller was told, against what the ledgers in Redis show. */
final class History {

    static final int LEDGERS = 16;
    static final int MIN_CALLS = Integer.getInteger("history.calls", 20_000);

    /** Counts a run of one call, and returns the call's number. */
    static final String SCRIPT =
            "redis.call('HINCRBY', KEYS[1], ARGV[1], 1) redis.call('INCR', KEYS[2]) return ARGV[1]";

    private static final int MAX_CALLS = 5_000_000;
    private static final int CALLERS = 12;

    private final AtomicInteger next = new AtomicInteger();
    private final Map<Integer, Told> told = new ConcurrentHashMap<>();
    private final Set<Integer> sentByRival = ConcurrentHashMap.newKeySet();
    private final Queue<List<Integer>> transactions = new ConcurrentLinkedQueue<>();
    private final Queue<Throwable> surprises = new ConcurrentLinkedQueue<>();

    private volatile String someUnknown = "";

    static String ledgerKey(int ledger) {
        return "{" + ledger + "}:ledger";
    }

    static String totalKey(int ledger) {
        return "{" + ledger + "}:total";
    }

    int nextId() {
        return next.getAndIncrement();
    }

    void awaitCalls(int more) {
        int goal = Math.min(MAX_CALLS, next.get() + more);
        waitUntil("the callers have gone on", () -> next.get() >= goal);
    }

    /** Has threads call, each with its own seed, until the faults are over and there have been enough calls. */
    void run(int minCalls, Consumer<Random> call, Runnable faults) {
        AtomicBoolean faulting = new AtomicBoolean(true);
        ExecutorService threads = Executors.newFixedThreadPool(CALLERS);
        List<CompletableFuture<Void>> callers = IntStream.range(0, CALLERS)
                .mapToObj(Random::new)
                .map(random -> CompletableFuture.runAsync(
                        () -> {
                            while (next.get() < MAX_CALLS && (faulting.get() || next.get() < minCalls)) {
                                call.accept(random);
                            }
                        },
                        threads))
                .toList();
        try {
            faults.run();
        } finally {
            faulting.set(false);
            threads.shutdown();
            callers.forEach(CompletableFuture::join);
        }
    }

    void record(int id, Supplier<Long> call) {
        try {
            told.put(id, call.get() == id ? Told.SUCCESS : Told.ANOTHERS_REPLY);
        } catch (RuntimeException ex) {
            Throwable failure = ex instanceof CompletionException ? ex.getCause() : ex;
            // A replica or a full server stops a script at its first write, which must leave nothing in the ledger.
            boolean notRun = didNotRun(failure)
                    || (failure instanceof ScriptFailedException
                            && failure.getMessage().matches("(?s).*(READONLY|OOM).*"));
            told.put(id, notRun ? Told.NOT_RUN : Told.UNKNOWN);
            if (failure instanceof OutcomeUnknownException) {
                someUnknown = failure.getMessage();
            }
            if (!(notRun || failure instanceof OutcomeUnknownException)) {
                surprises.add(failure);
            }
        }
    }

    /** Of a call with a request id, whose receipt could not be read, only the message says that it was refused. */
    static boolean didNotRun(Throwable failure) {
        return failure instanceof ScriptNotRunException
                || (failure instanceof OutcomeUnknownException
                        && failure.getMessage().contains("did not run now"));
    }

    /** The message of one call whose outcome was unknown. */
    String someUnknown() {
        return someUnknown;
    }

    /** Another application sends this call too, so it may run there after our own sending was refused. */
    void recordRival(int id) {
        sentByRival.add(id);
    }

    void recordTransaction(List<Integer> ids) {
        transactions.add(ids.stream().filter(id -> !sentByRival.contains(id)).toList());
    }

    /** Failures that say neither "not run" nor "unknown". */
    Collection<Throwable> surprises() {
        return surprises;
    }

    Verdict judge(Replicated servers) {
        Map<Integer, Integer> runs = new HashMap<>();
        IntStream.range(0, LEDGERS)
                .mapToObj(History::ledgerKey)
                .forEach(key -> servers.masterOf(key)
                        .ask(jedis -> jedis.hgetAll(key))
                        .forEach((id, count) -> runs.merge(Integer.valueOf(id), Integer.valueOf(count), Integer::sum)));
        return new Verdict(
                told.size(),
                count(Told.UNKNOWN, id -> true),
                count(Told.NOT_RUN, id -> true),
                runs.values().stream().filter(count -> count > 1).count(),
                count(Told.ANOTHERS_REPLY, id -> true),
                count(Told.NOT_RUN, id -> runs.containsKey(id) && !sentByRival.contains(id)),
                count(Told.SUCCESS, id -> !runs.containsKey(id)),
                transactions.stream()
                        .filter(ids ->
                                ids.stream().map(runs::containsKey).distinct().count() > 1)
                        .count());
    }

    private long count(Told what, Predicate<Integer> which) {
        return told.entrySet().stream()
                .filter(call -> call.getValue() == what && which.test(call.getKey()))
                .count();
    }

    private enum Told {
        SUCCESS,
        ANOTHERS_REPLY,
        NOT_RUN,
        UNKNOWN
    }

    record Verdict(
            long calls,
            long unknown,
            long notRun,
            long ranTwice,
            long anothersReply,
            long notRunButRan,
            long successButAbsent,
            long partialTransactions) {}
}
