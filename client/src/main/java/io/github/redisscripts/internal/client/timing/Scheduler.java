package io.github.redisscripts.internal.client.timing;

import java.util.concurrent.Executor;
import java.util.concurrent.Future;

/**
 * The clock and the timer behind every delay of the library. A test supplies a scheduler whose time the test can set.
 */
public interface Scheduler extends Executor {

    /** As {@code System.nanoTime()}. */
    long nanoTime();

    /** Tasks run one at a time, so none may block or run the application's code. */
    Future<?> schedule(Runnable task, long delayNanos);

    /** Drops the tasks that are not yet due, and ends the timer's thread. A task that is scheduled later still runs. */
    default void stop() {}

    @Override
    default void execute(Runnable task) {
        schedule(task, 0);
    }
}
