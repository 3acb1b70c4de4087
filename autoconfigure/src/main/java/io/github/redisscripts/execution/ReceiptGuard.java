package io.github.redisscripts.execution;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import io.github.redisscripts.program.ReceiptWrapper;
import io.github.redisscripts.transport.NodeConnection;
import io.github.redisscripts.transport.Obstacle;
import io.github.redisscripts.transport.Result;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Makes sure that a missing receipt is believed only where it proves that the script has not run: on a node that does not
 * evict, and before the receipt could have expired. The server checks the time itself, because a retry may wait in a frozen
 * server's socket for longer than any margin.
 */
final class ReceiptGuard {

    /** A node's policy can be changed at any time, so its answer is used only for this long. */
    private static final long VALID = TimeUnit.SECONDS.toNanos(1);

    private static final long REFUSAL_VALID = TimeUnit.MILLISECONDS.toNanos(100);

    private static final long NO_TIME = 0;
    private static final Result.NotSent ASKING =
            new Result.NotSent(Obstacle.PREPARING, "Redis had not said whether it evicts keys");

    private final boolean proxy;
    private final Scheduler scheduler;
    private final PerConnection<NodeWatch> watches = new PerConnection<>(NodeWatch::new);

    ReceiptGuard(boolean proxy, Scheduler scheduler) {
        this.proxy = proxy;
        this.scheduler = scheduler;
    }

    /** Why the request cannot be sent on this connection, for now or for good; or null. */
    Result.@Nullable NotSent obstacle(Request request, RetryState state, NodeConnection connection) {
        Receipts receipts = request.operation().receipts();
        if (receipts == null || !(state.mayHaveRun() || receipts.needsNoEviction())) {
            return null;
        }
        NodeFacts facts = proxy
                ? new NodeFacts(Eviction.BEHIND_PROXY, null, NO_TIME, 0)
                : watches.of(connection).recent();
        if (facts == null) {
            return ASKING;
        }
        if (facts.refusal != null) {
            return new Result.NotSent(
                    state.waitedForRedis() ? Obstacle.UNAVAILABLE : Obstacle.REFUSED, facts.refusal.reason());
        }
        // A retry is sent all the same, to look for its receipt.
        return facts.evictionRisk != null && !state.mayHaveRun()
                ? new Result.NotSent(Obstacle.REFUSED, facts.evictionRisk + Eviction.REMEDY)
                : null;
    }

    /**
     * What a retry adds to its claim: what to do if there is no receipt, and until when by the server's clock.
     *
     * @param trustedUntil by {@code System.nanoTime()}
     */
    byte[] retryTerms(NodeConnection connection, IfNoReceipt action, long trustedUntil) {
        NodeFacts facts = proxy ? null : watches.of(connection).latest;
        boolean trusted = action != IfNoReceipt.GIVE_UP
                && facts != null
                && facts.evictionRisk == null
                && facts.serverMillis != NO_TIME;
        long deadline = trusted
                ? requireNonNull(facts).serverMillis + TimeUnit.NANOSECONDS.toMillis(trustedUntil - facts.at)
                : NO_TIME;
        return ((action == IfNoReceipt.CANCEL ? ReceiptWrapper.CANCEL : ReceiptWrapper.RUN) + Long.toString(deadline))
                .getBytes(US_ASCII);
    }

    /** What a retry does when it finds no receipt. */
    enum IfNoReceipt {
        RUN,
        /** Makes sure that it never runs, and reports it as not run. */
        CANCEL,
        /** Reports it as unknown. */
        GIVE_UP
    }

    /** @param refusal set when the node could not answer for a passing reason */
    private record NodeFacts(
            @Nullable String evictionRisk, @Nullable Refusal refusal, long serverMillis, long at) {}

    private final class NodeWatch {

        private final NodeConnection connection;
        private final AtomicBoolean asking = new AtomicBoolean();
        private volatile @Nullable NodeFacts latest;

        NodeWatch(NodeConnection connection) {
            this.connection = connection;
        }

        /** Asks again before the answer is too old, so that steady calls never wait for it. */
        @Nullable NodeFacts recent() {
            NodeFacts facts = latest;
            long age = facts != null ? System.nanoTime() - facts.at : Long.MAX_VALUE;
            long valid = facts != null && facts.refusal != null ? REFUSAL_VALID : VALID;
            if (age > valid / 2 && asking.compareAndSet(false, true)) {
                connection
                        .ask(Eviction.QUESTION)
                        .result()
                        .thenAcceptBoth(connection.ask("TIME").result(), this::learn);
            }
            return age <= valid ? facts : null;
        }

        private void learn(Result info, Result time) {
            Refusal refusal = Refusal.of(info);
            boolean passing = refusal != null && refusal.isTemporary();
            boolean answered = info instanceof Result.Value || info instanceof Result.ServerError;
            if (answered) {
                long seconds = time instanceof Result.Value value && value.reply() instanceof List<?> parts
                        ? Long.parseLong(Result.Value.textOf(parts.get(0)))
                        : 0;
                latest = new NodeFacts(
                        Eviction.riskIn(info), passing ? refusal : null, seconds * 1_000, System.nanoTime());
            }
            asking.set(false);
            // Waking the callers without news would have them ask again at once.
            if (answered) {
                scheduler.wake();
            }
        }
    }
}
