package io.github.redisscripts.redis;

import io.netty.channel.EventLoop;
import io.netty.util.internal.ThreadExecutorMap;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** The threads of one client: one for timeouts and waiting calls, and others for the factory. All end when idle. */
final class Scheduler {

    private static final long TICK = TimeUnit.MILLISECONDS.toNanos(20);

    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, TimerThread::new);
    private final Executor blocking = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            5,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            task -> daemon(new Thread(task, "redis-scripts-connect")));
    private final Queue<Runnable> waiting = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean ticking = new AtomicBoolean();

    Scheduler() {
        timer.setRemoveOnCancelPolicy(true);
        timer.setKeepAliveTime(5, TimeUnit.SECONDS);
        timer.allowCoreThreadTimeOut(true);
    }

    /** Whether this thread delivers replies or timeouts, so that waiting on it for one could wait for itself. */
    static boolean deliversResults() {
        return Thread.currentThread() instanceof TimerThread
                || ThreadExecutorMap.currentExecutor() instanceof EventLoop;
    }

    Future<?> schedule(Runnable task, long delayNanos) {
        return timer.schedule(task, delayNanos, TimeUnit.NANOSECONDS);
    }

    void offload(Runnable task) {
        blocking.execute(task);
    }

    /** Runs the task at the next tick, or sooner when a connection has been made. */
    void later(Runnable task) {
        waiting.add(task);
        if (ticking.compareAndSet(false, true)) {
            schedule(
                    () -> {
                        ticking.set(false);
                        runWaiting();
                    },
                    TICK);
        }
    }

    void wake() {
        if (!waiting.isEmpty()) {
            timer.execute(this::runWaiting);
        }
    }

    private void runWaiting() {
        // Counted first, because a task may put itself back.
        for (int left = waiting.size(); left > 0; left--) {
            waiting.remove().run();
        }
    }

    private static Thread daemon(Thread thread) {
        thread.setDaemon(true);
        return thread;
    }

    private static final class TimerThread extends Thread {

        TimerThread(Runnable task) {
            super(task, "redis-scripts-timer");
            setDaemon(true);
        }
    }
}
