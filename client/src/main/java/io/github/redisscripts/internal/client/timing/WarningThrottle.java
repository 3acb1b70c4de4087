package io.github.redisscripts.internal.client.timing;

import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;

/** Lets one warning through in each period, and counts the rest. Times are those of {@code System.nanoTime()}. */
public final class WarningThrottle {

    private final long gap;

    private final AtomicLong next;
    private final AtomicLong held = new AtomicLong();

    public WarningThrottle(Duration period, long now) {
        this.gap = period.toNanos();
        this.next = new AtomicLong(now);
    }

    /** How many warnings were suppressed since the last logged warning; empty if this warning is suppressed too. */
    public OptionalLong pass(long now) {
        long due = next.get();
        if (now - due < 0 || !next.compareAndSet(due, now + gap)) {
            held.incrementAndGet();
            return OptionalLong.empty();
        }
        return OptionalLong.of(held.getAndSet(0));
    }
}
