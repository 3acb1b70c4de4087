package io.github.redisscripts.execution;

import io.github.redisscripts.transport.Lane;
import io.github.redisscripts.transport.NodeConnection;
import io.github.redisscripts.transport.Obstacle;
import io.github.redisscripts.transport.Result;
import io.github.redisscripts.transport.Route;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs requests between {@code MULTI} and {@code EXEC}, on a connection from the pool: all of them once, or none. */
final class Transaction {

    private static final Result.NotSent NOT_THROUGH_PROXY = new Result.NotSent(
            Obstacle.REFUSED,
            "the proxy closed the connection on MULTI, as one does that has no transactions. Use one script, or a pipeline");

    private final ScriptClient client;
    private final List<Request> requests;
    private final int slot;
    private final long timeoutNanos;
    private final long started = System.nanoTime();
    private final Deadline deadline;

    Transaction(ScriptClient client, List<Request> requests) {
        this.client = client;
        this.requests = requests;
        this.slot = requests.stream()
                .filter(request -> request.keyCount() > 0)
                .findFirst()
                .map(client::slotOf)
                .orElse(Request.NO_SLOT);
        this.timeoutNanos = requests.stream()
                .mapToLong(request -> request.operation().timeoutNanos())
                .max()
                .orElseThrow();
        this.deadline = new Deadline(started + timeoutNanos);
    }

    /** One result for each request. */
    List<CallResult> run() {
        RetryState state = RetryState.FRESH;
        while (!deadline.hasPassed()) {
            Scheduler.Pause pause = client.scheduler().nextPause();
            Route route = client.route(slot, false, state, Lane.EXCLUSIVE, started);
            Decision decision;
            if (route instanceof NodeConnection connection) {
                MultiExec body = new MultiExec(requests, client::sendsAsReadOnly);
                Result result = send(body, connection, state);
                if (result instanceof Result.Value value) {
                    return body.results(value);
                }
                decision = client.decide(
                        state,
                        new Sending(false, body.hasFallback(), false, client.clusterNode(connection)),
                        result,
                        requests);
            } else {
                decision = RetryPolicy.after(state, (Result.NotSent) route);
            }
            if (decision instanceof Decision.Done done) {
                return forAll(done.result());
            }
            state = ((Decision.Retry) decision).state();
            if (decision instanceof Decision.Wait) {
                pause.await(deadline);
            }
        }
        return forAll(RetryPolicy.giveUp(state, false, Deadline.explain(timeoutNanos, state), null));
    }

    private Result send(MultiExec body, NodeConnection connection, RetryState state) {
        try {
            Result refusal = begin(connection, state);
            if (refusal != null) {
                return refusal;
            }
            connection.send(body);
            return deadline.await(body.result()) ? body.result().join() : timedOut(body, state);
        } finally {
            if (!body.hasLeftMulti()) {
                connection.close("its transaction was given up");
            }
            connection.release();
        }
    }

    /** Sends MULTI and waits for it, since calls behind a MULTI that was refused would run on their own. */
    private @Nullable Result begin(NodeConnection connection, RetryState state) {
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

    private Result timedOut(MultiExec body, RetryState state) {
        return body.withdraw()
                ? new Result.NotSent(Obstacle.UNAVAILABLE, "Redis was not answering")
                : new Result.Lost(Deadline.explain(timeoutNanos, state), null);
    }

    private List<CallResult> forAll(CallResult result) {
        return Collections.nCopies(requests.size(), result);
    }
}
