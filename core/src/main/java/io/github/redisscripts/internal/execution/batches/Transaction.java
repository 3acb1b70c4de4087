package io.github.redisscripts.internal.execution.batches;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.internal.client.connection.NodeConnection;
import io.github.redisscripts.internal.client.node.Node;
import io.github.redisscripts.internal.client.protocol.Result;
import io.github.redisscripts.internal.client.protocol.Result.NotSent;
import io.github.redisscripts.internal.client.protocol.Route;
import io.github.redisscripts.internal.execution.BlockingCall;
import io.github.redisscripts.internal.execution.CallCommand;
import io.github.redisscripts.internal.execution.CallPlan;
import io.github.redisscripts.internal.execution.CallResult;
import io.github.redisscripts.internal.execution.Claim;
import io.github.redisscripts.internal.execution.Deadline;
import io.github.redisscripts.internal.execution.Decision;
import io.github.redisscripts.internal.execution.Dispatcher;
import io.github.redisscripts.internal.execution.ReceiptRead;
import io.github.redisscripts.internal.execution.Refusal;
import io.github.redisscripts.internal.execution.ReplyFormat;
import io.github.redisscripts.internal.execution.Request;
import io.github.redisscripts.internal.execution.Retries;
import io.github.redisscripts.internal.execution.RetryPolicy;
import io.github.redisscripts.internal.execution.ScriptClient;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs requests between {@code MULTI} and {@code EXEC}, on a connection from the pool. Either all the requests run
 * once, or none runs.
 */
public final class Transaction {

    /** The time that Redis takes for {@code WATCH} grows with the square of its keys. */
    public static final int MAX_REQUEST_IDS = 5_000;

    private static final NotSent LOAD_DENIED =
            NotSent.refused("one of its functions is missing, and the ACL denies FUNCTION LOAD (NOPERM)");

    private final Dispatcher dispatcher;
    private final ReusedIds reusedIds;
    private final List<CallCommand> calls;
    private final List<Claim> claims;
    private final List<Request> requests;
    private final int slot;
    private final int replicas;
    private final Retries retries;
    private final Deadline deadline;

    /** A transaction is sent again only if every call in it has a receipt. */
    private final boolean repeatable;

    private Node.@Nullable Lease lease;

    /**
     * Whether a claim has refused the last node, for example because that node may evict keys. A missing receipt proves
     * nothing there.
     */
    private boolean isNodeUnsafe;

    private Transaction(Dispatcher dispatcher, List<Request> requests) {
        long started = System.nanoTime();
        this.dispatcher = dispatcher;
        this.requests = requests;
        this.calls = requests.stream().map(CallCommand::new).toList();
        this.claims =
                calls.stream().map(CallCommand::claim).filter(Objects::nonNull).toList();
        this.reusedIds = new ReusedIds(
                calls.size() == 1
                        ? List.of()
                        : claims.stream()
                                .filter(claim -> claim.requestId() != null)
                                .toList());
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
        return isNodeUnsafe || reusedIds.areUnreadable() ? results : withReceiptsOfRefused(results);
    }

    private List<CallResult> stoppedByReusedIds() {
        return calls.stream().map(call -> reusedIds.resultOf(call.claim())).toList();
    }

    /** A request that did not run now may have run before. Its receipt then gives the result. */
    private List<CallResult> withReceiptsOfRefused(List<CallResult> results) {
        int[] refused = IntStream.range(0, calls.size())
                .filter(i -> results.get(i) instanceof CallResult.NotRun
                        && calls.get(i).hasRequestId())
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
            Route route = leasedRoute();
            List<CallResult> results =
                    route instanceof NodeConnection connection ? tryOn(connection) : holdBack((NotSent) route);
            if (results != null) {
                return results;
            }
        }
        return forAll(retries.timedOut());
    }

    private Route leasedRoute() {
        if (lease == null) {
            lease = dispatcher.transport().lease(slot, retries.state().redirectAddress(), deadline.remaining());
        }
        Route route = retries.unlessLongOutage(lease.route(retries.waitMark()));
        return admit(dispatcher.admitWait(route, replicas));
    }

    private @Nullable List<CallResult> holdBack(NotSent obstacle) {
        // The transaction keeps its place in the pool while its connection is being made.
        if (!(requireNonNull(lease).isGranted() && obstacle.isPending())) {
            endLease();
        }
        return follow(RetryPolicy.after(retries.state(), obstacle));
    }

    /** Returns the results, or null if the transaction is to be tried again. */
    private @Nullable List<CallResult> tryOn(NodeConnection connection) {
        boolean onlyMissing = dispatcher.isLoadDenied();
        var attempt = new TransactionAttempt(dispatcher, connection, calls, reusedIds, retries, onlyMissing);
        MultiExec body = attempt.body();
        Result result = attempt.send(replicas);
        if (result instanceof Result.Value value) {
            return conclude(body.results(value), connection);
        }
        if (reusedIds.wereFound() && !retries.state().mayHaveRun()) {
            return stoppedByReusedIds();
        }
        boolean loadDenied = body.wasLoadDenied() && Refusal.of(result) == Refusal.NO_PERMISSION;
        if (loadDenied && !onlyMissing) {
            dispatcher.noteLoadDenied();
            return null;
        }
        var sent = new RetryPolicy.AttemptFacts(
                repeatable,
                claims.isEmpty() ? ReplyFormat.PLAIN : claims.get(0).replies(),
                body.hasFallback(),
                requests.stream().anyMatch(Request::isLarge),
                dispatcher.clusterNode(connection));
        Decision decision =
                dispatcher.decide(retries.state(), sent, loadDenied ? LOAD_DENIED : result, connection, requests);
        endLease();
        return follow(decision);
    }

    /** Returns the results if the decision is final. Otherwise it waits as the decision asks, and returns null. */
    private @Nullable List<CallResult> follow(Decision decision) {
        if (decision instanceof Decision.Done done) {
            return forAll(done.result());
        }
        retries.follow((Decision.Retry) decision);
        return null;
    }

    private void endLease() {
        if (lease != null) {
            lease.close();
            lease = null;
        }
    }

    /** Returns the route, or a refusal if its node is not safe for the receipts. */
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

    /**
     * Gives all calls the same result. If the outcome is unknown and the transaction cannot be sent again, a call that
     * has a receipt still reads that receipt.
     */
    private List<CallResult> forAll(CallResult result) {
        if (repeatable || !(result instanceof CallResult.Unknown unknown)) {
            return Collections.nCopies(requests.size(), result);
        }
        return calls.stream()
                .map(call -> call.claim() != null && !deadline.hasPassed()
                        ? new BlockingCall(dispatcher, call, retries.started()).recover(unknown.reason())
                        : result)
                .toList();
    }
}
