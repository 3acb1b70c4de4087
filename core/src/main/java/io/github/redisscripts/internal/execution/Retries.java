package io.github.redisscripts.internal.execution;

import static java.util.Objects.requireNonNullElseGet;

import io.github.redisscripts.internal.client.protocol.Route;
import io.github.redisscripts.internal.client.timing.WaitQueue;
import java.util.List;

/** The retry state of work that the caller's own thread sends again, such as a transaction. */
public final class Retries {

    private final Dispatcher dispatcher;
    private final long started;
    private final long timeoutNanos;
    private final long waitMark;
    private RetryState state = RetryState.FRESH;
    private long attemptMark;
    private int pauses;

    /** @param started when the work started, by {@code System.nanoTime()} */
    public Retries(Dispatcher dispatcher, long started, long timeoutNanos) {
        this.dispatcher = dispatcher;
        this.started = started;
        this.timeoutNanos = timeoutNanos;
        this.waitMark = dispatcher.waiting().mark();
    }

    public RetryState state() {
        return state;
    }

    public long started() {
        return started;
    }

    public Deadline deadline() {
        return new Deadline(started + timeoutNanos);
    }

    /** The {@linkplain WaitQueue#mark mark} at which the work began. */
    public long waitMark() {
        return waitMark;
    }

    /** Begins an attempt, or returns false if the time is up. */
    public boolean next() {
        attemptMark = dispatcher.waiting().mark();
        return !deadline().hasPassed();
    }

    public Route unlessLongOutage(Route route) {
        return Dispatcher.unlessLongOutage(route, timeoutNanos);
    }

    /** Waits as long as the decision asks before the next attempt. */
    public void follow(Decision.Retry decision) {
        state = decision.state();
        if (decision instanceof Decision.Wait wait) {
            WaitQueue.Signal signal = requireNonNullElseGet(
                    wait.signal(), () -> dispatcher.waiting().pause(pauses++));
            dispatcher.await(List.of(signal), attemptMark, started, deadline());
        }
    }

    public String whyTimeIsUp() {
        return Deadline.explain(timeoutNanos, state);
    }

    public CallResult timedOut() {
        return RetryPolicy.giveUp(state, false, whyTimeIsUp(), null);
    }
}
