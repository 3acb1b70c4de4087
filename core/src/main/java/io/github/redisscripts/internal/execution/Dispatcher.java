package io.github.redisscripts.internal.execution;

import static java.util.Objects.requireNonNullElse;

import io.github.redisscripts.internal.client.Transport;
import io.github.redisscripts.internal.client.connection.NodeConnection;
import io.github.redisscripts.internal.client.protocol.HashSlots;
import io.github.redisscripts.internal.client.protocol.Obstacle;
import io.github.redisscripts.internal.client.protocol.Result;
import io.github.redisscripts.internal.client.protocol.Route;
import io.github.redisscripts.internal.client.settings.Address;
import io.github.redisscripts.internal.client.settings.FactoryReader;
import io.github.redisscripts.internal.client.timing.Scheduler;
import io.github.redisscripts.internal.client.timing.WaitQueue;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What all calls of one connection factory share: its transport, and what their results have shown about the servers.
 */
public final class Dispatcher {

    private final Transport transport;
    private final Scheduler scheduler;
    private final boolean cluster;
    private final boolean proxy;
    private final PerConnection<ReplicaWait> replicaWaits =
            new PerConnection<>(connection -> new ReplicaWait(connection, waiting()));

    /** Whether the servers have {@code EVALSHA_RO}; null until that is known. */
    private volatile @Nullable Boolean readOnlyScripts;

    private volatile boolean loadDenied;

    /** Whether a server has shown that it aborts a transaction after it has refused a command. */
    private volatile boolean abortsTransactions;

    /**
     * Opens nothing yet.
     *
     * @param proxy whether the factory's address is that of a proxy
     * @param poolSize how many connections to one master transactions may use
     */
    public Dispatcher(FactoryReader reader, boolean proxy, int poolSize, Scheduler scheduler) {
        this.transport = new Transport(reader, proxy, poolSize, scheduler);
        this.scheduler = scheduler;
        this.cluster = reader.isCluster();
        this.proxy = proxy;
        // A proxy may close the connection on a command that it lacks, so EVALSHA_RO is never tried there.
        this.readOnlyScripts = proxy ? Boolean.FALSE : null;
    }

    public Transport transport() {
        return transport;
    }

    public WaitQueue waiting() {
        return transport.waiting();
    }

    public Scheduler scheduler() {
        return scheduler;
    }

    public boolean isProxy() {
        return proxy;
    }

    /** Whether the keys of one command must share a slot. */
    public boolean hasSlots() {
        return cluster || proxy;
    }

    /** Blocks the thread of a batch until one of the signals has fired after the mark, or the deadline has passed. */
    public void await(Collection<WaitQueue.Signal> signals, long mark, long started, Deadline deadline) {
        CompletableFuture<Boolean> woken = new CompletableFuture<>();
        List<WaitQueue.Waiter> waiters = signals.stream()
                .map(signal -> waiting().add(signal, mark, started, () -> woken.complete(true)))
                .toList();
        deadline.await(woken);
        waiters.forEach(WaitQueue.Waiter::leave);
    }

    /**
     * Asks the retry policy, and learns from the result: what to count, what the server lacks, and what may have moved.
     */
    public Decision decide(
            RetryState state,
            RetryPolicy.AttemptFacts sent,
            Result result,
            NodeConnection from,
            List<Request> requests) {
        Decision decision = RetryPolicy.after(state, sent, result);
        CallResult end = decision instanceof Decision.Done done ? done.result() : null;
        noteReply(requests.isEmpty() ? null : requests.get(0), sent.replies(), result, end, from);
        if (result instanceof Result.Value || result instanceof Result.NotSent) {
            return decision;
        }
        if (decision instanceof Decision.SendAgain again && again.state().misses() > state.misses()) {
            requests.forEach(request -> request.plan().counts().cacheMisses().increment());
        } else if (decision instanceof Decision.SendAgain) {
            readOnlyScripts = false;
        } else if (decision instanceof Decision.Retry) {
            requests.forEach(request -> request.plan().counts().retries().increment());
        }
        Refusal refusal = Refusal.of(result);
        if (result instanceof Result.Lost
                || refusal == Refusal.REDIRECT
                || (refusal != null && refusal.isTemporary())) {
            transport.requestRefresh();
        }
        return decision;
    }

    /**
     * Counts a replay, or notices that a master has become a replica. The parameter {@code end} is null if the call has
     * not ended.
     */
    public void noteReply(
            @Nullable Request request,
            ReplyFormat replies,
            Result reply,
            @Nullable CallResult end,
            NodeConnection from) {
        String error = reply instanceof Result.ServerError refusal ? refusal.text() : null;
        if (reply instanceof Result.Value value) {
            if (!replies.isReplay(value)) {
                error = end instanceof CallResult.Failed failed ? failed.error() : replies.refusalIn(value);
            } else if (request != null
                    && !(end instanceof CallResult.IdReused || end instanceof CallResult.Unanswered)) {
                request.plan().counts().replays().increment();
            }
        }
        // A replica refuses a call, its receipt or its first write. Redis 6.2 has the code in the middle of the error.
        if (error != null && error.contains("READONLY")) {
            from.suspectDemotion();
            transport.requestRefresh();
        }
    }

    /** Whether the ACL has ever denied {@code FUNCTION LOAD} in a transaction. */
    public boolean isLoadDenied() {
        return loadDenied;
    }

    public void noteLoadDenied() {
        loadDenied = true;
    }

    public boolean abortsTransactions() {
        return abortsTransactions;
    }

    public void noteAbortsTransactions() {
        abortsTransactions = true;
    }

    public boolean sendsAsReadOnly(CallPlan plan) {
        return plan.isReadOnly() && (plan.program().isFunction() || !Boolean.FALSE.equals(readOnlyScripts));
    }

    public boolean knowsAboutReadOnlyScripts() {
        return readOnlyScripts != null;
    }

    public void setReadOnlyScripts(boolean supported) {
        readOnlyScripts = supported;
    }

    public int slotOf(Request request) {
        return cluster ? request.slot() : Request.NO_SLOT;
    }

    public int slotOf(byte[] key) {
        return cluster ? HashSlots.of(key) : Request.NO_SLOT;
    }

    public @Nullable Address clusterNode(NodeConnection connection) {
        return cluster ? connection.address() : null;
    }

    /**
     * The route, or a refusal if its server has been down for the caller's whole timeout, so that waiting is futile.
     */
    public static Route unlessLongOutage(Route route, long timeoutNanos) {
        if (route instanceof NodeConnection connection) {
            return connection.silence().stalledNanos() < timeoutNanos
                    ? route
                    : Result.NotSent.refused(withoutWaiting("Redis was not answering", timeoutNanos));
        }
        Result.NotSent held = (Result.NotSent) route;
        if (held.outageNanos() < timeoutNanos || held.obstacle() == Obstacle.REFUSED) {
            return route;
        }
        return new Result.NotSent(Obstacle.REFUSED, withoutWaiting(held.reason(), timeoutNanos), held.cause())
                .until(held.signal());
    }

    private static String withoutWaiting(String reason, long timeoutNanos) {
        return reason + ". The outage is older than the timeout of " + TimeUnit.NANOSECONDS.toMillis(timeoutNanos)
                + " ms, so the call did not wait";
    }

    /**
     * Returns the route, or a refusal if the call waits for replicas and the server refuses {@code WAIT}. The call
     * would otherwise write, and then fail.
     */
    public Route admitWait(Route route, int replicas) {
        return replicas > 0 && route instanceof NodeConnection connection
                ? requireNonNullElse(replicaWait(connection).obstacle(), route)
                : route;
    }

    public ReplicaWait replicaWait(NodeConnection connection) {
        return replicaWaits.of(connection);
    }

    /** A cache of one value for each connection, until the connection closes. */
    public static final class PerConnection<T> {

        private final Map<NodeConnection, T> values = new ConcurrentHashMap<>();
        private final Function<NodeConnection, T> creation;

        public PerConnection(Function<NodeConnection, T> creation) {
            this.creation = creation;
        }

        public T of(NodeConnection connection) {
            T value = values.get(connection);
            if (value == null) {
                value = values.computeIfAbsent(connection, creation);
                connection.whenClosed().thenRun(() -> values.remove(connection));
            }
            return value;
        }
    }
}
