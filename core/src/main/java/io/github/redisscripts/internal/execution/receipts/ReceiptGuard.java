package io.github.redisscripts.internal.execution.receipts;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.internal.client.connection.NodeConnection;
import io.github.redisscripts.internal.client.protocol.Obstacle;
import io.github.redisscripts.internal.client.protocol.Result;
import io.github.redisscripts.internal.client.protocol.Result.NotSent;
import io.github.redisscripts.internal.client.timing.WaitQueue;
import io.github.redisscripts.internal.execution.Dispatcher;
import io.github.redisscripts.internal.execution.Refusal;
import io.github.redisscripts.internal.execution.RetryState;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a missing receipt proves that a script has not run. That is proved if no node that the call has
 * reached evicts keys, and the receipt cannot have expired yet. The server checks that time itself, because a retry may
 * wait in the socket of a frozen server for longer than any margin.
 */
public final class ReceiptGuard {

    /** A node's policy can be changed at any time, so the node's answer is used only for this long. */
    private static final long VALID = TimeUnit.SECONDS.toNanos(1);

    private static final long REFUSAL_VALID = TimeUnit.MILLISECONDS.toNanos(100);

    static final long NO_TIME = 0;
    private static final NotSent ASKING = NotSent.preparing("Redis had not said whether it evicts keys");

    private final Dispatcher dispatcher;

    private final Dispatcher.PerConnection<NodeWatch> watches = new Dispatcher.PerConnection<>(NodeWatch::new);

    public ReceiptGuard(Dispatcher dispatcher) {
        this.dispatcher = dispatcher;
    }

    /** The nodes that one call has been sent to. Any of them may have evicted its receipt. */
    final class Trail {

        private final List<NodeWatch> reached = new ArrayList<>(1);

        /**
         * The node that {@link #obstacle} last looked at. It is kept here because the cache drops a node when the
         * connection closes.
         */
        private @Nullable NodeWatch next;

        private boolean safe = !dispatcher.isProxy();

        /** Why a call cannot be sent on this connection, for now or for good; or null. */
        @Nullable NotSent obstacle(NodeConnection connection, RetryState state, boolean needsNoEviction) {
            // A retry is sent even to a node that may evict, to look for its receipt.
            boolean refusesRisk = needsNoEviction && !state.mayHaveRun();
            if (dispatcher.isProxy()) {
                return refusesRisk ? NotSent.refused(Eviction.BEHIND_PROXY) : null;
            }
            NodeWatch watch = watches.of(connection);
            next = watch;
            NodeFacts facts = watch.recent();
            if (facts == null) {
                // A first attempt with a generated id needs the policy only after a loss, so an old answer will do.
                NodeFacts older = watch.latest;
                boolean mayGo = older != null && older.refusal == null && !needsNoEviction && !state.mayHaveRun();
                return mayGo ? null : ASKING.until(watch.answered);
            }
            if (facts.refusal != null) {
                return new NotSent(
                        state.waitedForRedis() ? Obstacle.UNAVAILABLE : Obstacle.REFUSED, facts.refusal.reason(), null);
            }
            return refusesRisk && facts.evictionRisk != null ? NotSent.refused(facts.evictionRisk) : null;
        }

        /** Says that the call is sent on the connection that it was last admitted to. */
        void noteSending() {
            if (safe) {
                reached.add(requireNonNull(next));
                safe = reached.stream().noneMatch(node -> node.mayEvict);
            }
        }

        /**
         * The time, by the clock of the last node, until which a missing receipt shows that the script has not run; or
         * {@link #NO_TIME}.
         *
         * @param trustedUntil when the receipt could first expire, by {@code System.nanoTime()}
         */
        long serverDeadline(long trustedUntil) {
            NodeFacts facts = safe ? reached.get(reached.size() - 1).latest : null;
            return facts != null && facts.serverMillis != NO_TIME
                    ? facts.serverMillis + TimeUnit.NANOSECONDS.toMillis(trustedUntil - facts.at)
                    : NO_TIME;
        }
    }

    /** @param refusal the temporary error that the node gave instead of an answer, or null */
    private record NodeFacts(
            @Nullable String evictionRisk, @Nullable Refusal refusal, long serverMillis, long at) {}

    private final class NodeWatch {

        private final NodeConnection connection;
        private final AtomicBoolean asking = new AtomicBoolean();
        private final WaitQueue.Signal answered = dispatcher.waiting().newSignal();
        private volatile @Nullable NodeFacts latest;

        /** Whether the node's last reported eviction policy evicts. A temporary error does not reset it. */
        private volatile boolean mayEvict;

        NodeWatch(NodeConnection connection) {
            this.connection = connection;
        }

        /**
         * The cached answer, or null if it has expired. It is refreshed early, so that steady calls never wait for it.
         */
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
            boolean temporary = refusal != null && refusal.isTemporary();
            // TIME is asked last, so if it was answered, both were.
            if (time instanceof Result.Value || time instanceof Result.ServerError) {
                long seconds = time instanceof Result.Value value && value.reply() instanceof List<?> parts
                        ? Long.parseLong(Result.Value.textOf(parts.get(0)))
                        : 0;
                String risk = Eviction.riskIn(info);
                mayEvict = temporary ? mayEvict : risk != null;
                latest = new NodeFacts(risk, temporary ? refusal : null, seconds * 1_000, System.nanoTime());
            }
            asking.set(false);
            // Without an answer the connection is closed, and its callers will get another connection.
            answered.fire();
        }
    }
}
