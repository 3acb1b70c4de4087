package io.github.redisscripts.transport;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Paces the tries at something that senders wait for, such as a connection, and remembers how the last one ended. A sender
 * is told of a failure only if it happened after the sender began to wait.
 */
final class Backoff {

    private static final long GAP_FOR_NEW_SENDER = TimeUnit.MILLISECONDS.toNanos(20);
    private static final long GAP_FOR_WAITING_SENDER = TimeUnit.MILLISECONDS.toNanos(200);

    private final Dialer dialer;
    private final Supplier<CompletableFuture<? extends @Nullable Route>> attempt;
    private CompletableFuture<?> running = CompletableFuture.completedFuture(null);
    private Result.@Nullable NotSent failure;
    private long failedAt;
    private boolean firstTry = true;

    /** @param attempt gives a {@link Result.NotSent} if it fails */
    Backoff(Dialer dialer, Supplier<CompletableFuture<? extends @Nullable Route>> attempt) {
        this.dialer = dialer;
        this.attempt = attempt;
    }

    /** Starts a try if one is due, and says where things stand for a sender who has waited since this time. */
    synchronized Result.NotSent status(long since) {
        Result.NotSent last = failure;
        boolean seen = last != null && failedAt - since > 0;
        tryAfter(seen ? GAP_FOR_WAITING_SENDER : GAP_FOR_NEW_SENDER);
        return last != null && seen ? last : dialer.pending(firstTry, last);
    }

    /** Starts a try, unless one is running or the last one failed less than this long ago. Returns the latest try. */
    synchronized CompletableFuture<?> tryAfter(long gapNanos) {
        if (running.isDone() && (failure == null || System.nanoTime() - failedAt > gapNanos)) {
            running = attempt.get().thenAccept(this::record);
            running.thenRun(dialer::announceChange);
        }
        return running;
    }

    synchronized Result.@Nullable NotSent failure() {
        return failure;
    }

    private synchronized void record(@Nullable Route outcome) {
        failure = outcome instanceof Result.NotSent notSent ? notSent : null;
        failedAt = System.nanoTime();
        firstTry = false;
    }
}
