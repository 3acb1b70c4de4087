package io.github.redisscripts.internal.client.timing;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The callers that cannot send yet. Each waits for one {@link Signal}, which wakes only its own callers, oldest first.
 *
 * <p>A caller takes a {@link #mark} before it looks for a route. If its signal has fired since, it is woken at once, so
 * no wake-up is lost.
 */
public final class WaitQueue {

    private static final long FIRST_PAUSE = TimeUnit.MILLISECONDS.toNanos(5);

    /** Each pause is twice as long as the last, up to 320 ms. */
    private static final int PAUSE_LENGTHS = 7;

    private final Scheduler scheduler;
    private final Set<Signal> awaited = new HashSet<>();
    private final Map<Integer, Signal> pauses = new HashMap<>();
    private final AtomicLong events = new AtomicLong();
    private long allWokenAt;

    public WaitQueue(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    /** The number of events so far. */
    public long mark() {
        return events.get();
    }

    public Signal newSignal() {
        return new Signal();
    }

    /**
     * For a caller that no event will help, as after {@code TRYAGAIN}. Callers that have paused equally often share it.
     */
    public synchronized Signal pause(int earlierPauses) {
        return pauses.computeIfAbsent(Math.min(earlierPauses, PAUSE_LENGTHS - 1), length -> {
            Signal over = new Signal();
            scheduler.schedule(() -> endPause(length, over), FIRST_PAUSE << length);
            return over;
        });
    }

    private synchronized void endPause(int length, Signal over) {
        pauses.remove(length);
        over.fire();
    }

    /**
     * Runs a task on the timer's thread, once the signal has fired after the mark.
     *
     * @param started when the call began, by {@code System.nanoTime()}, which decides its place in the queue
     */
    public synchronized Waiter add(Signal signal, long mark, long started, Runnable wake) {
        Waiter waiter = new Waiter(signal, started, wake);
        if (signal.firedAt > mark || allWokenAt > mark) {
            scheduler.execute(wake);
        } else {
            signal.waiters.add(waiter);
            awaited.add(signal);
        }
        return waiter;
    }

    /** For a change that may give any caller another route: a new master, or the end of the application. */
    public synchronized void wakeAll() {
        allWokenAt = events.incrementAndGet();
        wake(List.copyOf(awaited));
    }

    public synchronized int size() {
        return awaited.stream().mapToInt(signal -> signal.waiters.size()).sum();
    }

    private void wake(List<Signal> signals) {
        List<Waiter> woken = new ArrayList<>();
        for (Signal signal : signals) {
            woken.addAll(signal.waiters);
            signal.waiters.clear();
            awaited.remove(signal);
        }
        if (!woken.isEmpty()) {
            scheduler.execute(() -> {
                woken.sort((first, second) -> Long.signum(first.started - second.started));
                woken.forEach(waiter -> waiter.wake.run());
            });
        }
    }

    /** Something that callers wait for, such as the end of a try to connect. It may fire many times. */
    public final class Signal {

        private final Set<Waiter> waiters = new LinkedHashSet<>();
        private long firedAt;

        private Signal() {}

        /** Returns the event's number, which is above every earlier mark. */
        public long fire() {
            synchronized (WaitQueue.this) {
                firedAt = events.incrementAndGet();
                wake(List.of(this));
                return firedAt;
            }
        }
    }

    /** One caller in the queue. */
    public final class Waiter {

        private final Signal signal;
        private final long started;
        private final Runnable wake;

        private Waiter(Signal signal, long started, Runnable wake) {
            this.signal = signal;
            this.started = started;
            this.wake = wake;
        }

        /** For a caller that stops waiting, so that the queue does not keep it in memory. */
        public void leave() {
            synchronized (WaitQueue.this) {
                if (signal.waiters.remove(this) && signal.waiters.isEmpty()) {
                    awaited.remove(signal);
                }
            }
        }
    }
}
