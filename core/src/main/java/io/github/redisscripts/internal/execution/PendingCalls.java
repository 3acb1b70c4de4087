package io.github.redisscripts.internal.execution;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Counts the calls that have started and not ended, so that an outage cannot fill the application's memory. */
final class PendingCalls {

    private final AtomicInteger count = new AtomicInteger();
    private final int limit;
    private final CallResult.NotRun tooMany;
    private volatile @Nullable CompletableFuture<Boolean> drained;

    PendingCalls(int limit) {
        this.limit = limit;
        this.tooMany = new CallResult.NotRun(
                limit + " calls were already waiting for Redis, which is the limit of redis-scripts.max-pending", null);
    }

    /** Counts one more call, or returns why the call cannot start. */
    CallResult.@Nullable NotRun enter() {
        if (count.incrementAndGet() <= limit) {
            return null;
        }
        leave();
        return tooMany;
    }

    int count() {
        return count.get();
    }

    void leave() {
        if (count.decrementAndGet() == 0) {
            CompletableFuture<Boolean> awaited = drained;
            if (awaited != null) {
                awaited.complete(true);
            }
        }
    }

    void awaitNone(Deadline deadline) {
        CompletableFuture<Boolean> none = new CompletableFuture<>();
        drained = none;
        if (count.get() > 0) {
            deadline.await(none);
        }
    }
}
