package io.github.redisscripts.redis;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;

/** A moment at which a thread stops waiting. An interrupt brings it forward to now, and stays set. */
record Deadline(long nanos) {

    private static final long PAUSE = TimeUnit.MILLISECONDS.toNanos(10);

    static Deadline after(long timeoutNanos) {
        return new Deadline(System.nanoTime() + timeoutNanos);
    }

    long remaining() {
        return Thread.currentThread().isInterrupted() ? 0 : Math.max(0, nanos - System.nanoTime());
    }

    boolean hasPassed() {
        return remaining() == 0;
    }

    /** Waits a little before another try, and says whether there is time for one. */
    boolean pause() {
        LockSupport.parkNanos(Math.min(PAUSE, remaining()));
        return !hasPassed();
    }

    /** Says whether the future is done. */
    boolean await(Future<?> future) {
        try {
            future.get(remaining(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException ex) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException ex) {
            // The future tells.
        }
        return future.isDone();
    }

    /** Why the current thread stopped waiting. */
    static String explain(long timeoutNanos) {
        return Thread.currentThread().isInterrupted()
                ? "the thread was interrupted"
                : "its timeout of " + TimeUnit.NANOSECONDS.toMillis(timeoutNanos) + " ms passed";
    }
}
