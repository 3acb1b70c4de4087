package io.github.redisscripts.internal.execution.batches;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.internal.client.connection.NodeConnection;
import io.github.redisscripts.internal.client.connection.Query;
import io.github.redisscripts.internal.client.protocol.Obstacle;
import io.github.redisscripts.internal.client.protocol.Result;
import io.github.redisscripts.internal.client.protocol.Result.NotSent;
import io.github.redisscripts.internal.execution.CallCommand;
import io.github.redisscripts.internal.execution.Deadline;
import io.github.redisscripts.internal.execution.Dispatcher;
import io.github.redisscripts.internal.execution.Refusal;
import io.github.redisscripts.internal.execution.ReplicaWait;
import io.github.redisscripts.internal.execution.Retries;
import io.github.redisscripts.internal.program.Program;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One try of a transaction, on one connection: the commands before {@code MULTI}, the calls, and the wait for replicas.
 */
final class TransactionAttempt {

    private static final List<byte[]> MULTI = Query.words("MULTI");

    private static final NotSent NOT_THROUGH_PROXY = NotSent.refused(
            "the proxy closed the connection on MULTI, as one does that has no transactions. Use one script, or a pipeline");

    private static final NotSent NOT_ALL_OR_NONE = NotSent.refused(
            "this server runs the rest of a transaction after it has refused one of its commands, so all or none cannot be promised. Use one script, or a pipeline");

    private static final NotSent ID_REUSED =
            new NotSent(Obstacle.CLOSED, "its receipts do not agree with one another", null);

    private final Dispatcher dispatcher;
    private final NodeConnection connection;
    private final ReusedIds reusedIds;
    private final Retries retries;
    private final Deadline deadline;
    private final boolean severalCalls;
    private final MultiExec body;

    /** @param onlyMissing whether to load only the functions that the server lacks, because the ACL denies loading */
    TransactionAttempt(
            Dispatcher dispatcher,
            NodeConnection connection,
            List<CallCommand> calls,
            ReusedIds reusedIds,
            Retries retries,
            boolean onlyMissing) {
        this.dispatcher = dispatcher;
        this.connection = connection;
        this.reusedIds = reusedIds;
        this.retries = retries;
        this.deadline = retries.deadline();
        this.severalCalls = calls.size() > 1;
        List<Program> loaded = onlyMissing ? missing(functionsOf(calls)) : functionsOf(calls);
        boolean bringsSources = !sharePlainScript(calls) || retries.state().misses() > 0 || dispatcher.isProxy();
        this.body = new MultiExec(
                calls,
                dispatcher,
                loaded,
                bringsSources,
                TransactionGate.of(calls, retries.state(), retries.started()));
    }

    /**
     * Whether all the calls run one script, so that a cache miss cannot skip only some of them. A script with flags does not
     * count, because Redis must know those flags while it queues the calls.
     */
    private static boolean sharePlainScript(List<CallCommand> calls) {
        Program first = calls.get(0).request().program();
        return !first.hasFlags()
                && calls.stream().allMatch(call -> call.request().program().id().equals(first.id()));
    }

    MultiExec body() {
        return body;
    }

    /** A transaction loads all its functions, so that none can be deleted before {@code EXEC}. */
    private static List<Program> functionsOf(List<CallCommand> calls) {
        Map<String, Program> functions = new LinkedHashMap<>();
        for (CallCommand call : calls) {
            Program program = call.request().program();
            if (program.isFunction()) {
                functions.putIfAbsent(program.id(), program);
            }
        }
        return List.copyOf(functions.values());
    }

    /**
     * With a negative number of keys, a function that exists does not run. This test needs only the permission for
     * {@code FCALL}.
     */
    private List<Program> missing(List<Program> functions) {
        Map<Program, Query> probes = new LinkedHashMap<>();
        functions.forEach(function -> probes.put(function, connection.ask("FCALL", function.id(), "-1")));
        return functions.stream()
                .filter(function -> {
                    Refusal refusal = Refusal.of(deadline.await(requireNonNull(probes.get(function))));
                    return refusal != null && (refusal == Refusal.CACHE_MISS || refusal.isTemporary());
                })
                .toList();
    }

    /** Returns the reply of {@code EXEC}, or the reason why there is none. */
    Result send(int replicas) {
        boolean reusable = false;
        try {
            Result refusal = prepare();
            if (refusal != null) {
                reusable = reusedIds.wereFound() && deadline.await(connection.ask("UNWATCH")) instanceof Result.Value;
                return refusal;
            }
            Result result = multiExec();
            return result instanceof Result.Value && replicas > 0 ? onceReplicated(result, replicas) : result;
        } finally {
            if (!reusable && !body.hasLeftMulti()) {
                connection.close("its transaction was given up");
            }
        }
    }

    /** Runs the checks that come before {@code MULTI}. Returns why the transaction must not be sent, or null. */
    private @Nullable Result prepare() {
        Result doubt = severalCalls ? checkAborting() : null;
        if (doubt != null) {
            return doubt;
        }
        Result unread = reusedIds.read(connection, retries.state().needsAsking(), deadline);
        if (reusedIds.wereFound()) {
            return ID_REUSED;
        }
        if (unread instanceof Result.Lost lost && !dispatcher.isProxy()) {
            return reusedIds.afterLostRead(lost);
        }
        return unread != null
                ? refusalOf(unread, "a transaction with request ids needs WATCH and MGET, and Redis answered: ")
                : null;
    }

    /**
     * The calls are sent only once Redis has accepted {@code MULTI}, since they would otherwise run one by one. The
     * event loop sends them, which saves waking this thread in between.
     */
    private Result multiExec() {
        CompletableFuture<Result> multi =
                connection.ask(MULTI, retries.state().needsAsking()).result();
        CompletableFuture<Result> exec = multi.thenCompose(opened -> {
            if (!(opened instanceof Result.Value)) {
                return CompletableFuture.completedFuture(refusalOfMulti(opened));
            }
            connection.send(body);
            return body.result();
        });
        if (deadline.await(exec)) {
            return exec.join();
        }
        if (!body.withdraw()) {
            return new Result.Lost(retries.whyTimeIsUp(), null);
        }
        return NotSent.unavailable(multi.isDone() ? "Redis was not answering" : "no reply came in time");
    }

    /**
     * Makes a server of an unknown kind refuse a command inside a transaction, once. Redis then aborts the transaction,
     * but Dragonfly and Envoy run the other commands. Returns null if the server aborts.
     */
    private @Nullable Result checkAborting() {
        if (connection.hello().isRedisOrValkey() || dispatcher.abortsTransactions()) {
            return null;
        }
        Result multi = deadline.await(connection.ask(MULTI));
        if (!(multi instanceof Result.Value)) {
            return refusalOfMulti(multi);
        }
        connection.ask("REDIS-SCRIPTS-ABORT-CHECK");
        Result exec = deadline.await(connection.ask("EXEC"));
        if (exec instanceof Result.ServerError error && error.text().startsWith("EXECABORT")) {
            dispatcher.noteAbortsTransactions();
            return null;
        }
        return exec instanceof Result.Value ? NOT_ALL_OR_NONE : refusalOfMulti(exec);
    }

    private Result refusalOfMulti(Result failure) {
        return refusalOf(failure, "Redis refused MULTI: ");
    }

    /** What the failure of a command before the calls means for the transaction. None of the calls was sent. */
    private Result refusalOf(Result failure, String explanation) {
        if (failure instanceof Result.Lost lost) {
            boolean closedByProxy = dispatcher.isProxy() && !deadline.hasPassed();
            return closedByProxy ? NOT_THROUGH_PROXY : new NotSent(Obstacle.RECONNECTING, lost.reason(), lost.cause());
        }
        if (failure instanceof Result.ServerError error) {
            Refusal refusal = Refusal.of(error);
            boolean worthRetrying = refusal != null
                    && (refusal.isTemporary() || refusal == Refusal.REDIRECT || refusal == Refusal.MIGRATING);
            return worthRetrying ? error : NotSent.refused(explanation + error.withoutArguments());
        }
        return failure;
    }

    private Result onceReplicated(Result exec, int replicas) {
        CompletableFuture<Result> confirmed = new CompletableFuture<>();
        dispatcher.replicaWait(connection).add(replicas, () -> !confirmed.isDone(), confirmed::complete);
        if (!deadline.await(confirmed) && confirmed.complete(new Result.Lost(ReplicaWait.waitingFor(replicas), null))) {
            // The next transaction would otherwise queue its MULTI behind the WAIT.
            connection.close("its transaction was given up");
        }
        return confirmed.join() instanceof Result.Value ? exec : confirmed.join();
    }
}
