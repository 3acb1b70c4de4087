package io.github.redisscripts.internal.client.timing;

import java.util.concurrent.Delayed;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Real time, and one thread that ends when it is idle. */
public final class ThreadScheduler implements Scheduler {

    private static final long STOP_WAIT_MILLIS = 2_000;

    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, this::newThread);
    private volatile @Nullable Thread thread;

    public ThreadScheduler() {
        timer.setRemoveOnCancelPolicy(true);
        timer.setKeepAliveTime(5, TimeUnit.SECONDS);
        timer.allowCoreThreadTimeOut(true);
    }

    public static boolean ownsCurrentThread() {
        return Thread.currentThread() instanceof TimerThread;
    }

    @Override
    public long nanoTime() {
        return System.nanoTime();
    }

    @Override
    public Future<?> schedule(Runnable task, long delayNanos) {
        return timer.schedule(task, delayNanos, TimeUnit.NANOSECONDS);
    }

    @Override
    public void stop() {
        // After shutdown(), a late call would get an exception instead of ending as "not run".
        timer.getQueue().removeIf(task -> ((Delayed) task).getDelay(TimeUnit.NANOSECONDS) > 0);
        timer.setKeepAliveTime(1, TimeUnit.MILLISECONDS);
        Thread last = thread;
        try {
            if (last != null && !ownsCurrentThread()) {
                last.join(STOP_WAIT_MILLIS);
            }
        } catch (InterruptedException ex) {
            Thread.currentThread().interrupt();
        }
    }

    private Thread newThread(Runnable task) {
        Thread created = new TimerThread(task);
        thread = created;
        return created;
    }

    private static final class TimerThread extends Thread {

        TimerThread(Runnable task) {
            super(task, "redis-scripts-timer");
            setDaemon(true);
        }
    }
}
