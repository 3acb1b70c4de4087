package io.github.redisscripts.redis;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** One sending of a pipeline's calls: it counts their commands back in. */
final class Round {

    private final Disconnects disconnects;
    private final int disconnectsAtStart;
    private final AtomicInteger unsettled = new AtomicInteger(1);
    private final CompletableFuture<Boolean> settled = new CompletableFuture<>();

    Round(Disconnects disconnects) {
        this.disconnects = disconnects;
        this.disconnectsAtStart = disconnects.count();
    }

    /** After a disconnect nothing more is written, since it could overtake a command that was dropped. */
    boolean isUnbroken() {
        return disconnects.count() == disconnectsAtStart;
    }

    void expect() {
        unsettled.incrementAndGet();
    }

    /** Called as each command ends, and once by the sender when it has sent them all. */
    void settle() {
        if (unsettled.decrementAndGet() == 0) {
            settled.complete(true);
        }
    }

    CompletableFuture<Boolean> settled() {
        return settled;
    }
}
