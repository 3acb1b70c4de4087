package io.github.redisscripts.internal.client.node;

import io.github.redisscripts.internal.client.connection.Dialer;
import io.github.redisscripts.internal.client.connection.HandshakeException;
import io.github.redisscripts.internal.client.protocol.Obstacle;
import io.github.redisscripts.internal.client.protocol.Result.NotSent;
import io.github.redisscripts.internal.client.protocol.Route;
import io.github.redisscripts.internal.client.timing.WaitQueue;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.Delay;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Retries something that callers wait for, such as connecting, with exponential backoff, and remembers the last
 * failure. It tries only on demand.
 */
public final class Backoff {

    /** A new caller waits for a try that is due this soon. Otherwise it is told of the last failure at once. */
    private static final long SOON = TimeUnit.MILLISECONDS.toNanos(200);

    private static final long FIRST_MILLIS = 20;
    private static final long LONGEST_MILLIS = 2_000;

    private static final Delay OURS = new Delay() {
        @Override
        public Duration createDelay(long failures) {
            long ceiling = Math.min(LONGEST_MILLIS, FIRST_MILLIS << Math.min(failures - 1, TRIES_COMPARED));
            // Jitter keeps the instances of an application from connecting all at once.
            return Duration.ofMillis(ThreadLocalRandom.current().nextLong(ceiling / 2, ceiling + 1));
        }
    };

    /** Enough tries for Lettuce's default to reach its limit. */
    private static final int TRIES_COMPARED = 20;

    private final Dialer dialer;
    private final WaitQueue.Signal tryEnded;
    private final Supplier<CompletableFuture<? extends @Nullable Route>> attempt;
    private CompletableFuture<@Nullable NotSent> latest = CompletableFuture.completedFuture(null);
    private @Nullable NotSent failure;
    private @Nullable Delay delay;
    private int failures;
    private long endedAtMark;
    private long dueAt;

    /** @param attempt gives a {@link NotSent} if it fails */
    public Backoff(
            Dialer dialer, WaitQueue.Signal tryEnded, Supplier<CompletableFuture<? extends @Nullable Route>> attempt) {
        this.dialer = dialer;
        this.tryEnded = tryEnded;
        this.attempt = attempt;
    }

    /**
     * Asks for a try. Returns the last failure if it is newer than the caller's mark or no try is due soon, else
     * "pending".
     */
    public synchronized NotSent status(long waitMark) {
        request();
        NotSent last = failure;
        return (last != null && (endedAtMark > waitMark || !isDueSoon())
                        ? last
                        : dialer.pending(endedAtMark == 0, last))
                .until(tryEnded);
    }

    /** Asks for a try. The future gives its failure, or null; or the last failure, if the try is not due soon. */
    synchronized CompletableFuture<@Nullable NotSent> request() {
        if (latest.isDone()) {
            CompletableFuture<@Nullable NotSent> next = new CompletableFuture<>();
            latest = next;
            dialer.scheduler().schedule(() -> run(next), failure == null ? 0 : dueAt - dialer.now());
        }
        return isDueSoon() ? latest : CompletableFuture.completedFuture(failure);
    }

    synchronized boolean hasFailed() {
        return failure != null;
    }

    private boolean isDueSoon() {
        return failure == null || dueAt - dialer.now() <= SOON;
    }

    private void run(CompletableFuture<@Nullable NotSent> asked) {
        CompletableFuture.completedFuture(attempt).thenCompose(Supplier::get).whenComplete((outcome, ex) -> {
            Route route = ex == null ? outcome : new NotSent(Obstacle.REFUSED, HandshakeException.explain(ex), ex);
            NotSent failed = route instanceof NotSent notSent ? notSent : null;
            record(failed);
            asked.complete(failed);
        });
    }

    private synchronized void record(@Nullable NotSent failed) {
        failure = failed;
        failures = failed != null ? failures + 1 : 0;
        if (failed != null) {
            // A delay may have state, so each outage gets a new instance.
            delay = delay == null || failures == 1 ? delayOf(dialer.settings().resources()) : delay;
            dueAt = dialer.now() + delay.createDelay(failures).toNanos();
        }
        // This is set before the callers are woken, so that they can ask for the next try.
        latest = CompletableFuture.completedFuture(failed);
        endedAtMark = tryEnded.fire();
    }

    /**
     * The delays of one outage: the application's own delays, unless the application uses Lettuce's default, which
     * grows to 30 s.
     */
    static Delay delayOf(@Nullable ClientResources resources) {
        Delay configured = resources != null ? resources.reconnectDelay() : null;
        return configured == null || isLettucesDefault(configured) ? OURS : configured;
    }

    private static boolean isLettucesDefault(Delay delay) {
        Delay standard = Delay.exponential();
        return delay.getClass() == standard.getClass()
                && IntStream.rangeClosed(1, TRIES_COMPARED)
                        .allMatch(attempt -> delay.createDelay(attempt).equals(standard.createDelay(attempt)));
    }
}
