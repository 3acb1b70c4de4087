package io.github.redisscripts.execution;

import io.github.redisscripts.transport.Destination;
import io.github.redisscripts.transport.Lane;
import io.github.redisscripts.transport.NodeConnection;
import io.github.redisscripts.transport.Result;
import io.github.redisscripts.transport.Route;
import io.github.redisscripts.transport.TemplateBatchGuard;
import io.github.redisscripts.transport.Transport;
import io.github.redisscripts.transport.settings.Address;
import io.github.redisscripts.transport.settings.FactoryReader;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/** Runs requests on the servers of one connection factory. */
public final class ScriptClient {

    private static final long SHUTDOWN_GRACE = TimeUnit.SECONDS.toNanos(2);

    private static final CallResult.NotRun ON_EVENT_LOOP = new CallResult.NotRun(
            "a blocking call was made on an event loop, which could deadlock. Return a CompletableFuture or a Mono, "
                    + "or move to another thread first",
            null);
    private static final CallResult.NotRun IN_TEMPLATE_BATCH = new CallResult.NotRun(
            "it was called inside a MULTI or a pipeline of a RedisTemplate, and would have run ahead of it. Return a "
                    + "ScriptCall, and use RedisScripts.transaction or RedisScripts.pipeline",
            null);

    private final boolean cluster;
    private final boolean proxy;
    private final Scheduler scheduler = new Scheduler();
    private final Transport transport;
    private final TemplateBatchGuard templateBatch;
    private final PendingCalls pending;
    private final ReceiptGuard receiptGuard;
    private final PerConnection<ReplicaWait> replicaWaits = new PerConnection<>(ReplicaWait::new);

    /** Whether the servers have {@code EVALSHA_RO}; null until that is known. */
    private volatile @Nullable Boolean readOnlyScripts;

    /** @param proxy whether the factory's address is that of a proxy */
    public ScriptClient(RedisConnectionFactory factory, FactoryReader reader, boolean proxy, int maxPending) {
        this.cluster = reader.isCluster();
        this.proxy = proxy;
        this.transport = new Transport(reader, proxy, scheduler::wake);
        this.templateBatch = new TemplateBatchGuard(factory);
        this.pending = new PendingCalls(maxPending);
        this.receiptGuard = new ReceiptGuard(proxy, scheduler);
        // A proxy may close the connection on a command that it lacks, so it is not tried.
        this.readOnlyScripts = proxy ? Boolean.FALSE : null;
    }

    public Nodes nodes() {
        return new Nodes(transport, scheduler, proxy);
    }

    /** Sends the request and waits for its result. */
    public CallResult execute(Request request) {
        CallResult refusal = admit(true);
        if (refusal != null) {
            return refusal;
        }
        try {
            return new BlockingCall(this, request, System.nanoTime()).run();
        } finally {
            pending.leave();
        }
    }

    /** Sends the request without blocking. Returns the way to cancel it. */
    public Runnable submit(Request request, Consumer<CallResult> callback) {
        CallResult refusal = admit(false);
        if (refusal != null) {
            callback.accept(refusal);
            return () -> {};
        }
        AsyncCall call = new AsyncCall(this, request, callback);
        call.start();
        return call::cancel;
    }

    public void pipeline(List<Request> requests, Progress progress) {
        batch(requests, progress, () -> new Pipeline(this, progress).run(requests));
    }

    /** The requests must share a slot. */
    public void transaction(List<Request> requests, Progress progress) {
        batch(requests, progress, () -> progress.all(requests.size(), new Transaction(this, requests)::run));
    }

    /** Ends the calls that wait, gives those in flight a moment, and closes the connections. A later call opens new ones. */
    public void disconnect() {
        close();
        transport.setRefusing(false);
    }

    /** As {@link #disconnect}, for good. */
    public void close() {
        transport.setRefusing(true);
        scheduler.wake();
        pending.awaitNone(Deadline.after(SHUTDOWN_GRACE));
        transport.disconnect().join();
        scheduler.wake();
        pending.awaitNone(Deadline.after(SHUTDOWN_GRACE));
    }

    private void batch(List<Request> requests, Progress progress, Runnable run) {
        CallResult refusal = admit(true);
        if (refusal != null) {
            progress.all(requests.size(), () -> Collections.nCopies(requests.size(), refusal));
            return;
        }
        try {
            run.run();
        } finally {
            pending.leave();
        }
    }

    /** Counts a call as pending, or returns why it cannot start. */
    private @Nullable CallResult admit(boolean blocking) {
        if (blocking && Transport.isEventLoop()) {
            return ON_EVENT_LOOP;
        }
        return templateBatch.isOpen() ? IN_TEMPLATE_BATCH : pending.enter();
    }

    Route route(int slot, boolean mayUseReplica, RetryState state, Lane lane, long since) {
        return transport.route(new Destination(slot, mayUseReplica, state.redirectAddress(), lane), since);
    }

    /** Asks the retry policy, and learns from the result: what to count, what the server lacks, and what may have moved. */
    Decision decide(RetryState state, Sending sending, Result result, List<Request> requests) {
        Decision decision = RetryPolicy.after(state, sending, result);
        requests.get(0).operation().countIfReplay(result);
        if (sending.hasReceipt() && result instanceof Result.Value value && ReceiptReplies.refusalIn(value) != null) {
            requestRefresh();
        }
        if (result instanceof Result.Value || result instanceof Result.NotSent) {
            return decision;
        }
        if (decision instanceof Decision.SendAgain again && again.state().misses() > state.misses()) {
            requests.forEach(request -> request.operation().countCacheMiss());
        } else if (decision instanceof Decision.SendAgain) {
            readOnlyScripts = false;
        } else if (decision instanceof Decision.Retry) {
            requests.forEach(request -> request.operation().countRetry());
        }
        Refusal refusal = Refusal.of(result);
        if (result instanceof Result.Lost
                || refusal == Refusal.REDIRECT
                || (refusal != null && refusal.isTemporary())) {
            requestRefresh();
        }
        return decision;
    }

    /** Says that a master may have been replaced, or a slot moved. */
    void requestRefresh() {
        transport.requestRefresh();
    }

    boolean sendsAsReadOnly(Operation operation) {
        return operation.isReadOnly() && (operation.program().isFunction() || !Boolean.FALSE.equals(readOnlyScripts));
    }

    boolean knowsAboutReadOnlyScripts() {
        return readOnlyScripts != null;
    }

    void setReadOnlyScripts(boolean supported) {
        readOnlyScripts = supported;
    }

    int slotOf(Request request) {
        return cluster ? request.slot() : Request.NO_SLOT;
    }

    @Nullable Address clusterNode(NodeConnection connection) {
        return cluster ? connection.address() : null;
    }

    boolean isProxy() {
        return proxy;
    }

    Scheduler scheduler() {
        return scheduler;
    }

    ReceiptGuard receiptGuard() {
        return receiptGuard;
    }

    ReplicaWait replicaWait(NodeConnection connection) {
        return replicaWaits.of(connection);
    }

    PendingCalls pending() {
        return pending;
    }
}
