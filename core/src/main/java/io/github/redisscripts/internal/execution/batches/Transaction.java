package io.github.redisscripts.internal.execution.batches;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.internal.client.connection.NodeConnection;
import io.github.redisscripts.internal.client.connection.Query;
import io.github.redisscripts.internal.client.node.Node;
import io.github.redisscripts.internal.client.protocol.Obstacle;
import io.github.redisscripts.internal.client.protocol.Result;
import io.github.redisscripts.internal.client.protocol.Result.NotSent;
import io.github.redisscripts.internal.client.protocol.Route;
import io.github.redisscripts.internal.execution.BlockingCall;
import io.github.redisscripts.internal.execution.CallPlan;
import io.github.redisscripts.internal.execution.CallResult;
import io.github.redisscripts.internal.execution.Claim;
import io.github.redisscripts.internal.execution.Deadline;
import io.github.redisscripts.internal.execution.Decision;
import io.github.redisscripts.internal.execution.Dispatcher;
import io.github.redisscripts.internal.execution.ReceiptRead;
import io.github.redisscripts.internal.execution.Refusal;
import io.github.redisscripts.internal.execution.ReplicaWait;
import io.github.redisscripts.internal.execution.ReplyFormat;
import io.github.redisscripts.internal.execution.Request;
import io.github.redisscripts.internal.execution.Retries;
import io.github.redisscripts.internal.execution.RetryPolicy;
import io.github.redisscripts.internal.execution.RetryState;
import io.github.redisscripts.internal.execution.ScriptClient;
import io.github.redisscripts.internal.program.Program;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs requests between {@code MULTI} and {@code EXEC}, on a connection from the pool: all of them once, or none. */
public final class Transaction {

    /** The time that Redis takes for {@code WATCH} grows with the square of its keys. */
    public static final int MAX_REQUEST_IDS = 5_000;

    /** A reply that breaks its connection would do so again. */
    private static final int MAX_LOST_READS = 3;

    private static final NotSent NOT_THROUGH_PROXY = NotSent.refused(
            "the proxy closed the connection on MULTI, as one does that has no transactions. Use one script, or a pipeline");

    private static final NotSent NOT_ALL_OR_NONE = NotSent.refused(
            "this server runs the rest of a transaction after it has refused one of its commands, so all or none cannot be promised. Use one script, or a pipeline");

    private static final NotSent ID_REUSED =
            new NotSent(Obstacle.CLOSED, "its receipts do not agree with one another", null);

    private static final NotSent LOAD_DENIED =
            NotSent.refused("one of its functions is missing, and the ACL denies FUNCTION LOAD (NOPERM)");

    private final Dispatcher dispatcher;
    private final ReusedIds reusedIds;
    private final List<BlockingCall> calls;
    private final List<Claim> claims;
    private final List<Request> requests;
    private final int slot;
    private final int replicas;
    private final Retries retries;
    private final Deadline deadline;

    /** A transaction is sent again only if every call in it has a receipt. */
    private final boolean repeatable;

    private Node.@Nullable Lease lease;

    /** How often the reply to the {@code MGET} of the receipts was lost. */
    private int lostReads;

    /** Whether a claim has refused the last node, as it does one that may evict. A missing receipt proves nothing there. */
    private boolean isNodeUnsafe;

    private Transaction(Dispatcher dispatcher, List<Request> requests) {
        long started = System.nanoTime();
        this.dispatcher = dispatcher;
        this.requests = requests;
        this.calls = requests.stream()
                .map(request -> new BlockingCall(dispatcher, request, started))
                .toList();
        this.claims =
                calls.stream().map(BlockingCall::claim).filter(Objects::nonNull).toList();
        this.reusedIds = new ReusedIds(
                calls.size() == 1
                        ? List.of()
                        : claims.stream().filter(Transaction::hasRequestId).toList());
        this.slot = requests.stream()
                .filter(request -> request.keyCount() > 0)
                .findFirst()
                .map(dispatcher::slotOf)
                .orElse(Request.NO_SLOT);
        List<CallPlan> plans = requests.stream().map(Request::plan).toList();
        this.replicas = plans.stream().mapToInt(CallPlan::replicas).max().orElseThrow();
        this.retries = new Retries(
                dispatcher,
                started,
                plans.stream().mapToLong(CallPlan::timeoutNanos).max().orElseThrow());
        this.deadline = retries.deadline();
        this.repeatable = claims.size() == requests.size();
    }

    /** The requests must share a slot. */
    public static void run(ScriptClient client, List<Request> requests, BatchListener listener) {
        listener.refused(
                requests.size(),
                client.runBatch(
                        () -> listener.all(requests.size(), new Transaction(client.dispatcher(), requests)::run)));
    }

    /** One result for each request. */
    private List<CallResult> run() {
        List<CallResult> results;
        try {
            results = reusedIds.clashWithEachOther() ? stoppedByReusedIds() : tryUntilDone();
        } finally {
            endLease();
        }
        return isNodeUnsafe || lostReads >= MAX_LOST_READS ? results : withReceiptsOfRefused(results);
    }

    private static boolean hasRequestId(@Nullable Claim claim) {
        return claim != null && claim.requestId() != null;
    }

    private List<CallResult> stoppedByReusedIds() {
        return calls.stream().map(call -> reusedIds.resultOf(call.claim())).toList();
    }

    /** A request that did not run now may have run before. Its receipt then gives the result. */
    private List<CallResult> withReceiptsOfRefused(List<CallResult> results) {
        int[] refused = IntStream.range(0, calls.size())
                .filter(i -> results.get(i) instanceof CallResult.NotRun
                        && hasRequestId(calls.get(i).claim()))
                .toArray();
        if (refused.length == 0) {
            return results;
        }
        List<Claim> unread = IntStream.of(refused)
                .mapToObj(i -> requireNonNull(calls.get(i).claim()))
                .toList();
        List<CallResult> receipts = ReceiptRead.run(
                dispatcher,
                unread.stream().map(Claim::key).toList(),
                new Retries(dispatcher, System.nanoTime(), deadline.remaining()));
        List<CallResult> settled = new ArrayList<>(results);
        for (int i = 0; i < refused.length; i++) {
            CallPlan plan = requests.get(refused[i]).plan();
            settled.set(refused[i], ReceiptRead.settle(unread.get(i), plan, results.get(refused[i]), receipts.get(i)));
        }
        return settled;
    }

    private List<CallResult> tryUntilDone() {
        while (retries.next()) {
            RetryState state = retries.state();
            if (lease == null) {
                lease = dispatcher.transport().lease(slot, state.redirectAddress(), deadline.remaining());
            }
            Route route =
                    admit(dispatcher.admitWait(retries.unlessLongOutage(lease.route(retries.waitMark())), replicas));
            // The transaction keeps its place in the pool while its connection is being made.
            boolean keepsLease = lease.isGranted() && route instanceof NotSent notSent && notSent.isPending();
            Decision decision;
            if (route instanceof NodeConnection connection) {
                boolean onlyMissing = dispatcher.isLoadDenied();
                List<Program> loaded = onlyMissing ? missingFunctions(connection) : functions();
                MultiExec body =
                        new MultiExec(calls, dispatcher, loaded, MultiExec.Gate.of(calls, state, retries.started()));
                Result result = send(body, connection);
                if (result instanceof Result.Value value) {
                    return conclude(body.results(value), connection);
                }
                if (reusedIds.wereFound() && !state.mayHaveRun()) {
                    return stoppedByReusedIds();
                }
                if (body.wasLoadDenied() && Refusal.of(result) == Refusal.NO_PERMISSION) {
                    if (!onlyMissing) {
                        dispatcher.noteLoadDenied();
                        continue;
                    }
                    result = LOAD_DENIED;
                }
                RetryPolicy.AttemptFacts sent = new RetryPolicy.AttemptFacts(
                        repeatable,
                        claims.isEmpty() ? ReplyFormat.PLAIN : claims.get(0).replies(),
                        body.hasFallback(),
                        requests.stream().anyMatch(Request::isLarge),
                        dispatcher.clusterNode(connection));
                decision = dispatcher.decide(state, sent, result, connection, requests);
            } else {
                decision = RetryPolicy.after(state, (NotSent) route);
            }
            if (!keepsLease) {
                endLease();
            }
            if (decision instanceof Decision.Done done) {
                return forAll(done.result());
            }
            retries.follow((Decision.Retry) decision);
        }
        return forAll(retries.timedOut());
    }

    private void endLease() {
        if (lease != null) {
            lease.close();
            lease = null;
        }
    }

    /** The route, unless its node is not safe for the receipts. */
    private Route admit(Route route) {
        if (route instanceof NodeConnection connection) {
            for (Claim claim : claims) {
                NotSent obstacle = claim.obstacle(connection, retries.state());
                isNodeUnsafe = obstacle != null;
                if (obstacle != null) {
                    return obstacle;
                }
            }
        }
        return route;
    }

    /** A transaction loads all its functions, so that none can be deleted before {@code EXEC}. */
    private List<Program> functions() {
        Set<String> seen = new HashSet<>();
        return requests.stream()
                .map(Request::program)
                .filter(program -> program.isFunction() && seen.add(program.id()))
                .toList();
    }

    /** With a negative number of keys, a function that exists does not run. That needs no permission but {@code FCALL}. */
    private List<Program> missingFunctions(NodeConnection connection) {
        Map<Program, Query> probes = new LinkedHashMap<>();
        functions().forEach(function -> probes.put(function, connection.ask("FCALL", function.id(), "-1")));
        return probes.keySet().stream()
                .filter(function -> {
                    Refusal refusal = Refusal.of(deadline.await(requireNonNull(probes.get(function))));
                    return refusal != null && (refusal == Refusal.CACHE_MISS || refusal.isTemporary());
                })
                .toList();
    }

    private List<CallResult> conclude(List<Result> replies, NodeConnection connection) {
        List<CallResult> results = new ArrayList<>();
        for (int i = 0; i < replies.size(); i++) {
            ReplyFormat format = calls.get(i).replies();
            results.add(RetryPolicy.conclude(retries.state(), format, replies.get(i)));
            dispatcher.noteReply(requests.get(i), format, replies.get(i), results.get(i), connection);
            calls.get(i).releaseReceipt(results.get(i), retries.state());
        }
        return results;
    }

    private Result send(MultiExec body, NodeConnection connection) {
        boolean reusable = false;
        try {
            Result refusal = begin(connection);
            if (refusal != null) {
                reusable = reusedIds.wereFound() && deadline.await(connection.ask("UNWATCH")) instanceof Result.Value;
                return refusal;
            }
            connection.send(body);
            Result result = deadline.await(body.result()) ? body.result().join() : timedOut(body);
            return result instanceof Result.Value && replicas > 0 ? onceReplicated(result, connection) : result;
        } finally {
            if (!reusable && !body.hasLeftMulti()) {
                connection.close("its transaction was given up");
            }
        }
    }

    /** Sends MULTI and waits for it, since calls behind a MULTI that was refused would run on their own. */
    private @Nullable Result begin(NodeConnection connection) {
        Result doubt = calls.size() > 1 ? checkAborting(connection) : null;
        if (doubt != null) {
            return doubt;
        }
        boolean asking = retries.state().needsAsking();
        Result unread = reusedIds.read(connection, asking, deadline);
        if (reusedIds.wereFound()) {
            return ID_REUSED;
        }
        if (unread instanceof Result.Lost lost && !dispatcher.isProxy()) {
            lostReads = lost.tooLarge() ? MAX_LOST_READS : lostReads + 1;
            return lostReads < MAX_LOST_READS
                    ? new NotSent(Obstacle.RECONNECTING, lost.reason(), lost.cause())
                    : new NotSent(
                            Obstacle.CLOSED,
                            "the receipts of the transaction could not be read together: " + lost.reason(),
                            lost.cause());
        }
        Result result = unread != null ? unread : deadline.await(connection.ask(Query.words("MULTI"), asking));
        return result instanceof Result.Value ? null : refusalOf(result, unread != null);
    }

    /** What it means for the transaction that a command before its calls has failed. */
    private Result refusalOf(Result result, boolean ofReceipts) {
        if (result instanceof Result.Lost lost) {
            return dispatcher.isProxy() && !deadline.hasPassed()
                    ? NOT_THROUGH_PROXY
                    : new NotSent(Obstacle.RECONNECTING, lost.reason(), lost.cause());
        }
        if (result instanceof Result.ServerError error) {
            Refusal refusal = Refusal.of(error);
            return refusal != null
                            && (refusal.isTemporary() || refusal == Refusal.REDIRECT || refusal == Refusal.MIGRATING)
                    ? error
                    : NotSent.refused(
                            !ofReceipts
                                    ? "Redis refused MULTI: " + error.withoutArguments()
                                    : "a transaction with request ids needs WATCH and MGET, and Redis answered: "
                                            + error.withoutArguments());
        }
        return result;
    }

    /**
     * Has a server of an unknown kind refuse a command in a transaction, once. Redis then aborts the transaction, but
     * Dragonfly and Envoy run the rest. Null if it aborts.
     */
    private @Nullable Result checkAborting(NodeConnection connection) {
        if (connection.hello().isRedisOrValkey() || dispatcher.abortsTransactions()) {
            return null;
        }
        Result multi = deadline.await(connection.ask("MULTI"));
        if (!(multi instanceof Result.Value)) {
            return refusalOf(multi, false);
        }
        connection.ask("REDIS-SCRIPTS-ABORT-CHECK");
        Result exec = deadline.await(connection.ask("EXEC"));
        if (exec instanceof Result.ServerError error && error.text().startsWith("EXECABORT")) {
            dispatcher.noteAbortsTransactions();
            return null;
        }
        return exec instanceof Result.Value ? NOT_ALL_OR_NONE : refusalOf(exec, false);
    }

    private Result timedOut(MultiExec body) {
        return body.withdraw()
                ? NotSent.unavailable("Redis was not answering")
                : new Result.Lost(retries.whyTimeIsUp(), null);
    }

    private Result onceReplicated(Result exec, NodeConnection connection) {
        CompletableFuture<Result> confirmed = new CompletableFuture<>();
        dispatcher.replicaWait(connection).add(replicas, () -> !confirmed.isDone(), confirmed::complete);
        if (!deadline.await(confirmed) && confirmed.complete(new Result.Lost(ReplicaWait.waitingFor(replicas), null))) {
            // The next transaction would otherwise queue its MULTI behind the WAIT.
            connection.close("its transaction was given up");
        }
        return confirmed.join() instanceof Result.Value ? exec : confirmed.join();
    }

    /** Where the transaction cannot be sent again, a call that has a receipt can still look for it. */
    private List<CallResult> forAll(CallResult result) {
        if (repeatable || !(result instanceof CallResult.Unknown unknown)) {
            return Collections.nCopies(requests.size(), result);
        }
        return calls.stream()
                .map(call -> call.claim() != null && !deadline.hasPassed() ? call.recover(unknown.reason()) : result)
                .toList();
    }
}
