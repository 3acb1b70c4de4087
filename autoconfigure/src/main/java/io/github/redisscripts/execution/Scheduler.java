package io.github.redisscripts.execution;

import static java.util.Objects.requireNonNull;

import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;

/**
 * The timer of one client: it fires the timeouts of async calls, and lets waiting calls try again. Its thread ends when
 * idle, and never runs the application's code.
 */
final class Scheduler {

    private static final long PAUSE = TimeUnit.MILLISECONDS.toNanos(20);

    /** A pause that no change cuts short. */
    static final Pause FULL_PAUSE = deadline -> deadline.atMost(PAUSE).await(new CompletableFuture<>());

    /** However many calls wait, trying them again takes no more than this share of the timer's time. */
    private static final int SWEEP_SHARE = 5;

    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, TimerThread::new);
    private final Callbacks callbacks = new Callbacks(timer);
    private final Queue<Call> waiting = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean sweepScheduled = new AtomicBoolean();
    private final AtomicBoolean woken = new AtomicBoolean();
    private final AtomicReference<CompletableFuture<Boolean>> change = new AtomicReference<>(new CompletableFuture<>());
    private volatile long lastSweepNanos;

    Scheduler() {
        timer.setRemoveOnCancelPolicy(true);
        timer.setKeepAliveTime(5, TimeUnit.SECONDS);
        timer.allowCoreThreadTimeOut(true);
    }

    Future<?> schedule(Runnable task, long delayNanos) {
        return timer.schedule(task, delayNanos, TimeUnit.NANOSECONDS);
    }

    /** Runs the application's callback on this thread, unless this is the timer's, where it would delay timeouts. */
    void deliver(Runnable callback) {
        if (Thread.currentThread() instanceof TimerThread) {
            callbacks.execute(callback);
        } else {
            callback.run();
        }
    }

    /** Sends the call again after a pause, or sooner when something has changed. */
    void later(Call call) {
        waiting.add(call);
        if (!sweepScheduled.get() && sweepScheduled.compareAndSet(false, true)) {
            schedule(() -> sweep(sweepScheduled), Math.max(PAUSE, SWEEP_SHARE * lastSweepNanos));
        }
    }

    /** For a thread that sends by itself. Taken before looking for a route, so that no change is missed. */
    Pause nextPause() {
        CompletableFuture<Boolean> changed = requireNonNull(change.get());
        return deadline -> deadline.atMost(PAUSE).await(changed);
    }

    /** Says that a call that could not be sent before may be sent now. */
    void wake() {
        change.getAndSet(new CompletableFuture<>()).complete(true);
        if (sweepScheduled.get() && woken.compareAndSet(false, true)) {
            schedule(() -> sweep(woken), SWEEP_SHARE * lastSweepNanos);
        }
    }

    private void sweep(AtomicBoolean scheduled) {
        scheduled.set(false);
        long started = System.nanoTime();
        // Counted first, because a call may put itself back.
        for (int left = waiting.size(); left > 0; left--) {
            Call call = waiting.remove();
            if (!call.hasEnded()) {
                call.send();
            }
        }
        lastSweepNanos = Math.min(System.nanoTime() - started, 2 * PAUSE);
    }

    /** A short wait before another try. */
    interface Pause {
        void await(Deadline deadline);
    }

    private static final class TimerThread extends Thread {

        TimerThread(Runnable task) {
            super(task, "redis-scripts-timer");
            setDaemon(true);
        }
    }
}
