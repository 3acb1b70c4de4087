package io.github.redisscripts.execution;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.transport.Lane;
import io.github.redisscripts.transport.NodeConnection;
import io.github.redisscripts.transport.Obstacle;
import io.github.redisscripts.transport.Result;
import io.github.redisscripts.transport.Route;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Runs requests between {@code MULTI} and {@code EXEC}, on a connection from the pool: all of them once, or none. */
final class Transaction {

    private static final Result.NotSent NOT_THROUGH_PROXY = new Result.NotSent(
            Obstacle.REFUSED,
            "the proxy closed the connection on MULTI, as one does that has no transactions. Use one script, or a pipeline");

    private final ScriptClient client;
    private final List<Request> requests;
    private final int slot;
    private final int replicas;
    private final long timeoutNanos;
    private final long started = System.nanoTime();
    private final Deadline deadline;

    /** A transaction is sent again only if every call in it has a receipt. */
    private final boolean repeatable;

    private RetryState state = RetryState.FRESH;

    Transaction(ScriptClient client, List<Request> given) {
        this.client = client;
        this.requests = given.stream().map(Request::forExecution).toList();
        this.slot = requests.stream()
                .filter(request -> request.keyCount() > 0)
                .findFirst()
                .map(client::slotOf)
                .orElse(Request.NO_SLOT);
        this.replicas = requests.stream()
                .mapToInt(request -> request.operation().replicas())
                .max()
                .orElseThrow();
        this.timeoutNanos = requests.stream()
                .mapToLong(request -> request.operation().timeoutNanos())
                .max()
                .orElseThrow();
        this.deadline = new Deadline(started + timeoutNanos);
        this.repeatable = requests.stream().allMatch(request -> request.receipt() != null);
    }

    /** One result for each request. */
    List<CallResult> run() {
        while (!deadline.hasPassed()) {
            Scheduler.Pause pause = client.scheduler().nextPause();
            Route borrowed = client.route(slot, false, state, Lane.EXCLUSIVE, started);
            Route route = borrowed instanceof NodeConnection connection ? admit(connection) : borrowed;
            Decision decision;
            if (route instanceof NodeConnection connection) {
                MultiExec body = new MultiExec(requests, client::sendsAsReadOnly, retryTerms(connection));
                Result result = send(body, connection);
                if (result instanceof Result.Value value) {
                    List<CallResult> results = body.results(value, state);
                    if (!results.stream().allMatch(CallResult.Replied.class::isInstance)) {
                        // A master that has been demoted refuses the calls one by one.
                        client.requestRefresh();
                    }
                    return results;
                }
                Sending sending = new Sending(
                        repeatable,
                        false,
                        body.hasFallback(),
                        requests.stream().anyMatch(Request::isLarge),
                        client.clusterNode(connection));
                decision = client.decide(state, sending, result, requests);
            } else {
                decision = RetryPolicy.after(state, (Result.NotSent) route);
            }
            if (decision instanceof Decision.Done done) {
                return forAll(done.result());
            }
            state = ((Decision.Retry) decision).state();
            if (decision instanceof Decision.Wait) {
                // Giving a connection back counts as a change, which would end an ordinary pause at once.
                (borrowed instanceof NodeConnection ? Scheduler.FULL_PAUSE : pause).await(deadline);
            }
        }
        return forAll(RetryPolicy.giveUp(state, false, Deadline.explain(timeoutNanos, state), null));
    }

    /** The connection; or, having given it back, why the receipts cannot be trusted to it. */
    private Route admit(NodeConnection connection) {
        while (true) {
            Scheduler.Pause pause = client.scheduler().nextPause();
            Result.NotSent obstacle = requests.stream()
                    .map(request -> client.receiptGuard().obstacle(request, state, connection))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(null);
            if (obstacle == null) {
                return connection;
            }
            if (!obstacle.isPending()
                    || deadline.hasPassed()
                    || connection.whenClosed().isDone()) {
                connection.release();
                return obstacle;
            }
            pause.await(deadline);
        }
    }

    /** The same for every call, so that either all of them run or none does. */
    private byte @Nullable [] retryTerms(NodeConnection connection) {
        if (!state.mayHaveRun()) {
            return null;
        }
        long trusted = requests.stream()
                .mapToLong(request ->
                        requireNonNull(request.operation().receipts()).trustedNanos())
                .min()
                .orElseThrow();
        return client.receiptGuard().retryTerms(connection, ReceiptGuard.IfNoReceipt.RUN, started + trusted);
    }

    private Result send(MultiExec body, NodeConnection connection) {
        try {
            Result refusal = begin(connection);
            if (refusal != null) {
                return refusal;
            }
            connection.send(body);
            Result result = deadline.await(body.result()) ? body.result().join() : timedOut(body);
            return result instanceof Result.Value && replicas > 0 ? onceReplicated(result, connection) : result;
        } finally {
            if (!body.hasLeftMulti()) {
                connection.close("its transaction was given up");
            }
            connection.release();
        }
    }

    /** Sends MULTI and waits for it, since calls behind a MULTI that was refused would run on their own. */
    private @Nullable Result begin(NodeConnection connection) {
        if (state.needsAsking()) {
            connection.ask("ASKING");
        }
        Result result = deadline.await(connection.ask("MULTI"));
        if (result instanceof Result.Lost lost) {
            return client.isProxy() && !deadline.hasPassed()
                    ? NOT_THROUGH_PROXY
                    : new Result.NotSent(Obstacle.RECONNECTING, lost.reason(), lost.cause());
        }
        if (result instanceof Result.ServerError error) {
            Refusal refusal = Refusal.of(error);
            return refusal != null && refusal.isTemporary()
                    ? error
                    : new Result.NotSent(Obstacle.REFUSED, "Redis refused MULTI: " + error.text());
        }
        return result instanceof Result.Value ? null : result;
    }

    private Result timedOut(MultiExec body) {
        return body.withdraw()
                ? new Result.NotSent(Obstacle.UNAVAILABLE, "Redis was not answering")
                : new Result.Lost(Deadline.explain(timeoutNanos, state), null);
    }

    private Result onceReplicated(Result exec, NodeConnection connection) {
        CompletableFuture<Result> confirmed = new CompletableFuture<>();
        client.replicaWait(connection).add(replicas, () -> !confirmed.isDone(), confirmed::complete);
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
        return requests.stream()
                .map(request -> request.receipt() != null && !deadline.hasPassed()
                        ? new BlockingCall(client, request, started).lookUp(unknown.reason())
                        : result)
                .toList();
    }
}
