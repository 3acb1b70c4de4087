package io.github.redisscripts.internal.execution;

import io.github.redisscripts.internal.client.connection.Query;
import io.github.redisscripts.internal.client.protocol.Result;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;

/**
 * The time at which a thread stops waiting. For an interrupted thread the deadline counts as passed, and the interrupt
 * flag stays set.
 */
public record Deadline(long nanos) {

    public static Deadline after(long timeoutNanos) {
        return new Deadline(System.nanoTime() + timeoutNanos);
    }

    public long remaining() {
        return Thread.currentThread().isInterrupted() ? 0 : Math.max(0, nanos - System.nanoTime());
    }

    public boolean hasPassed() {
        return remaining() == 0;
    }

    /** Parks the thread until it is woken. Returns false, without parking, if the deadline has passed. */
    public boolean park() {
        long remaining = remaining();
        LockSupport.parkNanos(remaining);
        return remaining > 0;
    }

    /** Waits for the future until the deadline, and returns whether it is done. */
    public boolean await(Future<?> future) {
        try {
            future.get(remaining(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException ex) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException ex) {
            // The caller looks at the future.
        }
        return future.isDone();
    }

    /** The result of a query, or a loss if no result came in time. */
    public Result await(Query query) {
        if (await(query.result())) {
            return query.result().join();
        }
        query.withdraw();
        return new Result.Lost("no reply came in time", null);
    }

    /** Why the current thread stopped waiting for a call. */
    public static String explain(long timeoutNanos, RetryState state) {
        String reason = Thread.currentThread().isInterrupted()
                ? "the thread was interrupted"
                : "its timeout of " + TimeUnit.NANOSECONDS.toMillis(timeoutNanos) + " ms passed";
        return state.obstacle() != null ? reason + "; before that, " + state.obstacle() : reason;
    }
}
