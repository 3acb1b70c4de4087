package io.github.redisscripts.execution;

import static java.util.Objects.requireNonNullElse;

import io.github.redisscripts.program.Program;
import io.github.redisscripts.transport.NodeConnection;
import io.github.redisscripts.transport.Result;
import io.github.redisscripts.transport.Route;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One request on its way to its result, over as many {@link Attempt}s as the {@link RetryPolicy} allows. A reply, a timeout
 * and a cancellation may race; the lock lets exactly one of them end the call.
 */
abstract class Call {

    final ScriptClient client;
    final Request request;
    final long started;

    private volatile RetryState state = RetryState.FRESH;
    private volatile @Nullable CallResult result;
    private @Nullable Attempt attempt;
    private ReceiptGuard.IfNoReceipt ifNoReceipt = ReceiptGuard.IfNoReceipt.RUN;

    Call(ScriptClient client, Request request, long started) {
        this.client = client;
        this.request = request.forExecution();
        this.started = started;
    }

    /** Called once, without the lock. */
    abstract void ended(CallResult end);

    /** Arranges for the next attempt. */
    void retry(Decision.Retry decision) {
        if (decision instanceof Decision.Wait) {
            client.scheduler().later(this);
        } else {
            send();
        }
    }

    final RetryState state() {
        return state;
    }

    /** Null until it has ended. */
    final @Nullable CallResult result() {
        return result;
    }

    final boolean hasEnded() {
        return result != null;
    }

    final Deadline deadline() {
        return new Deadline(started + request.operation().timeoutNanos());
    }

    /** Routes the call by itself and sends it, or leaves it waiting for a route. */
    final void send() {
        RetryState current = state;
        boolean cold = current.misses() > 0;
        // A library can be loaded on a master only.
        boolean mayUseReplica = client.sendsAsReadOnly(request.operation())
                && !(cold && request.program().isFunction());
        Route route = admit(client.route(client.slotOf(request), mayUseReplica, current, Lanes.of(request), started));
        if (route instanceof NodeConnection connection) {
            queueOn(connection, cold);
            connection.flush();
        } else {
            accept(null, (Result.NotSent) route);
        }
    }

    /** The route, unless the call's receipt cannot be trusted to it. */
    final Route admit(Route route) {
        if (request.receipt() == null || !(route instanceof NodeConnection connection)) {
            return route;
        }
        return requireNonNullElse(client.receiptGuard().obstacle(request, state, connection), route);
    }

    /** For a call that may have run and must not run now: its receipt can still say what happened. */
    final void keepFromRunning(ReceiptGuard.IfNoReceipt action, String reason) {
        ifNoReceipt = action;
        state = state.mayHaveRun() ? state : state.lost(reason);
    }

    /** @param cold whether to bring the program along */
    final void queueOn(NodeConnection connection, boolean cold) {
        Program program = request.program();
        Verb verb = Verb.of(program, client.sendsAsReadOnly(request.operation()), cold);
        Receipts receipts = request.operation().receipts();
        byte[] retryTerms = receipts != null && state.mayHaveRun()
                ? client.receiptGuard().retryTerms(connection, ifNoReceipt, started + receipts.trustedNanos())
                : null;
        Attempt next =
                new Attempt(this, connection, verb, state.needsAsking(), cold && program.isFunction(), retryTerms);
        synchronized (this) {
            if (result != null) {
                return;
            }
            attempt = next;
        }
        connection.queue(next);
    }

    /** Takes the result of an attempt; or, with no attempt, the reason that there was no route. */
    final void accept(@Nullable Attempt from, Result outcome) {
        if (from == null) {
            follow(RetryPolicy.after(state, (Result.NotSent) outcome));
            return;
        }
        Decision decision = client.decide(state, sendingOf(from), outcome, List.of(request));
        int replicas = request.operation().replicas();
        if (replicas > 0 && decision instanceof Decision.Done done && ReplicaWait.isNeededFor(done.result())) {
            // The attempt counts as in flight until then, so a timeout makes the outcome unknown.
            state = state.delayed(ReplicaWait.waitingFor(replicas));
            client.replicaWait(from.connection()).add(replicas, () -> !hasEnded(), answer -> {
                if (answer instanceof Result.Value) {
                    follow(done);
                } else {
                    accept(from, answer);
                }
            });
        } else {
            follow(decision);
        }
    }

    private void follow(Decision decision) {
        synchronized (this) {
            if (result != null) {
                return;
            }
            attempt = null;
            if (decision instanceof Decision.Done done) {
                result = done.result();
            } else {
                state = ((Decision.Retry) decision).state();
            }
        }
        if (decision instanceof Decision.Done done) {
            ended(done.result());
        } else {
            retry((Decision.Retry) decision);
        }
    }

    private Sending sendingOf(Attempt sent) {
        return new Sending(
                request.operation().isRepeatable(sent.verb()),
                request.receipt() != null,
                sent.verb().hasFallback(),
                request.isLarge(),
                client.clusterNode(sent.connection()));
    }

    /** Ends the call because its time is up, or its thread was interrupted. */
    final void expire() {
        giveUp(Deadline.explain(request.operation().timeoutNanos(), state));
    }

    /** Ends the call now. If it has not been written, it never will be. */
    final void giveUp(String reason) {
        CallResult end;
        synchronized (this) {
            if (result != null) {
                return;
            }
            end = RetryPolicy.giveUp(state, attempt != null && attempt.abandon(), reason, null);
            attempt = null;
            result = end;
        }
        ended(end);
    }
}
