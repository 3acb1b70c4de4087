package io.github.redisscripts.execution.receipts;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import io.github.redisscripts.execution.Claim;
import io.github.redisscripts.execution.Dispatcher;
import io.github.redisscripts.execution.PerConnection;
import io.github.redisscripts.execution.Refusal;
import io.github.redisscripts.execution.ReplyFormat;
import io.github.redisscripts.execution.RetryState;
import io.github.redisscripts.program.ReceiptWrapper;
import io.github.redisscripts.transport.NodeConnection;
import io.github.redisscripts.transport.Obstacle;
import io.github.redisscripts.transport.Result;
import io.github.redisscripts.transport.WaitQueue;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Makes sure that a missing receipt is believed only where it proves that the script has not run: on a node that does not
 * evict, and before the receipt could have expired. The server checks the time itself, because a retry may wait in a frozen
 * server's socket for longer than any margin.
 */
public final class ReceiptGuard {

    /** A node's policy can be changed at any time, so its answer is used only for this long. */
    private static final long VALID = TimeUnit.SECONDS.toNanos(1);

    private static final long REFUSAL_VALID = TimeUnit.MILLISECONDS.toNanos(100);

    private static final long NO_TIME = 0;
    private static final ReplyFormat REPLIES = new ReceiptReplies();
    private static final Result.NotSent ASKING =
            new Result.NotSent(Obstacle.PREPARING, "Redis had not said whether it evicts keys");

    private final boolean proxy;
    private final WaitQueue waiting;
    private final PerConnection<NodeWatch> watches = new PerConnection<>(NodeWatch::new);

    public ReceiptGuard(Dispatcher dispatcher) {
        this.proxy = dispatcher.isProxy();
        this.waiting = dispatcher.waiting();
    }

    public Claim claim(Receipts receipts, ReceiptId receipt) {
        return new ReceiptClaim(receipts, receipt);
    }

    private Result.@Nullable NotSent obstacle(Receipts receipts, RetryState state, NodeConnection connection) {
        if (!state.mayHaveRun() && !receipts.needsNoEviction()) {
            return null;
        }
        NodeFacts facts = proxy
                ? new NodeFacts(Eviction.BEHIND_PROXY, null, NO_TIME, 0)
                : watches.of(connection).recent();
        if (facts == null) {
            return ASKING.until(watches.of(connection).answered);
        }
        if (facts.refusal != null) {
            return new Result.NotSent(
                    state.waitedForRedis() ? Obstacle.UNAVAILABLE : Obstacle.REFUSED, facts.refusal.reason());
        }
        // A retry is sent all the same, to look for its receipt.
        return facts.evictionRisk != null && !state.mayHaveRun()
                ? new Result.NotSent(Obstacle.REFUSED, facts.evictionRisk)
                : null;
    }

    /**
     * What a retry adds to its claim: what to do if there is no receipt, and until when by the server's clock.
     *
     * @param trustedUntil by {@code System.nanoTime()}
     */
    private byte[] retryTerms(NodeConnection connection, Claim.IfNoReceipt action, long trustedUntil) {
        NodeFacts facts = proxy ? null : watches.of(connection).latest;
        boolean trusted = action != Claim.IfNoReceipt.GIVE_UP
                && facts != null
                && facts.evictionRisk == null
                && facts.serverMillis != NO_TIME;
        long deadline = trusted
                ? requireNonNull(facts).serverMillis + TimeUnit.NANOSECONDS.toMillis(trustedUntil - facts.at)
                : NO_TIME;
        return ((action == Claim.IfNoReceipt.CANCEL ? ReceiptWrapper.CANCEL : ReceiptWrapper.RUN)
                        + Long.toString(deadline))
                .getBytes(US_ASCII);
    }

    private final class ReceiptClaim implements Claim {

        private final Receipts receipts;
        private final ReceiptId receipt;

        ReceiptClaim(Receipts receipts, ReceiptId receipt) {
            this.receipts = receipts;
            this.receipt = receipt;
        }

        @Override
        public byte[] key() {
            return receipt.key();
        }

        @Override
        public Result.@Nullable NotSent obstacle(NodeConnection connection, RetryState state) {
            return ReceiptGuard.this.obstacle(receipts, state, connection);
        }

        @Override
        public byte[] argument(NodeConnection connection, RetryState state, IfNoReceipt action, long trustedUntil) {
            if (!state.mayHaveRun()) {
                return receipt.head();
            }
            byte[] terms = retryTerms(connection, action, trustedUntil);
            return ByteBuffer.allocate(receipt.head().length + terms.length)
                    .put(receipt.head())
                    .put(terms)
                    .array();
        }

        @Override
        public long trustedNanos() {
            return receipts.trustedNanos();
        }

        @Override
        public boolean isGenerated() {
            return receipts.isGenerated();
        }

        @Override
        public ReplyFormat replies() {
            return REPLIES;
        }
    }

    /** @param refusal set when the node could not answer for a passing reason */
    private record NodeFacts(
            @Nullable String evictionRisk, @Nullable Refusal refusal, long serverMillis, long at) {}

    private final class NodeWatch {

        private final NodeConnection connection;
        private final AtomicBoolean asking = new AtomicBoolean();
        private final WaitQueue.Signal answered = waiting.newSignal();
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
            if (info instanceof Result.Value || info instanceof Result.ServerError) {
                long seconds = time instanceof Result.Value value && value.reply() instanceof List<?> parts
                        ? Long.parseLong(Result.Value.textOf(parts.get(0)))
                        : 0;
                latest = new NodeFacts(
                        Eviction.riskIn(info), passing ? refusal : null, seconds * 1_000, System.nanoTime());
            }
            asking.set(false);
            // Without an answer the connection is closed, and its callers will get another.
            answered.fire();
        }
    }
}
