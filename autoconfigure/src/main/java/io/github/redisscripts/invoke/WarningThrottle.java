package io.github.redisscripts.invoke;

import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Lets one warning a minute through, and counts the rest. Times are those of {@code System.nanoTime()}. */
final class WarningThrottle {

    private static final long GAP = TimeUnit.MINUTES.toNanos(1);

    private final AtomicLong next;
    private final AtomicLong held = new AtomicLong();

    WarningThrottle(long now) {
        this.next = new AtomicLong(now);
    }

    /** How many were held back since the last that passed; empty when this one is held back too. */
    OptionalLong pass(long now) {
        long due = next.get();
        if (now - due < 0 || !next.compareAndSet(due, now + GAP)) {
            held.incrementAndGet();
            return OptionalLong.empty();
        }
        return OptionalLong.of(held.getAndSet(0));
    }
}
