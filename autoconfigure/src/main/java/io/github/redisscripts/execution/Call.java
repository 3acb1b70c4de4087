package io.github.redisscripts.execution;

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

    Call(ScriptClient client, Request request, long started) {
        this.client = client;
        this.request = request;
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
        Route route = client.route(client.slotOf(request), mayUseReplica, current, Lanes.of(request), started);
        if (route instanceof NodeConnection connection) {
            queueOn(connection, cold);
            connection.flush();
        } else {
            accept(null, (Result.NotSent) route);
        }
    }

    /** @param cold whether to bring the program along */
    final void queueOn(NodeConnection connection, boolean cold) {
        Program program = request.program();
        Verb verb = Verb.of(program, client.sendsAsReadOnly(request.operation()), cold);
        Attempt next = new Attempt(this, connection, verb, state.needsAsking(), cold && program.isFunction());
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
        Decision decision;
        synchronized (this) {
            if (result != null) {
                return;
            }
            attempt = null;
            decision = from == null
                    ? RetryPolicy.after(state, (Result.NotSent) outcome)
                    : client.decide(state, sendingOf(from), outcome, List.of(request));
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
