package io.github.redisscripts.redis;

import io.lettuce.core.ClientOptions;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/**
 * Runs requests through one connection factory. A result is the script's reply (null, a {@code Long}, a {@code byte[]}
 * or a {@code List} of these), an {@link ErrorReply} or an {@link Undelivered}.
 */
public final class ScriptClient implements AutoCloseable {

    private static final Undelivered ON_EVENT_LOOP = new Undelivered(
            false,
            "a blocking call was made on an event loop, which could deadlock. Return a CompletableFuture or a Mono, "
                    + "or move to another thread first",
            null);

    private static final Undelivered IN_CALLERS_BATCH = new Undelivered(
            false,
            "it was called inside a MULTI or a pipeline of a RedisTemplate, and would have run ahead of it. Return a "
                    + "ScriptCall, and use RedisScripts.transaction or RedisScripts.pipeline",
            null);

    private final LettuceConnectionFactory factory;
    private final boolean cluster;
    private final Scheduler scheduler = new Scheduler();
    private final Disconnects disconnects = new Disconnects();
    private final Connector connector;
    private final CallersBatch callersBatch;
    private volatile boolean readOnlyScripts = true;

    public ScriptClient(LettuceConnectionFactory factory) {
        this.factory = factory;
        this.cluster = factory.isClusterAware();
        this.connector = new Connector(factory, scheduler, disconnects);
        this.callersBatch = new CallersBatch(factory);
    }

    public boolean isCluster() {
        return cluster;
    }

    /** The connection's command timeout; zero means none. */
    public Duration defaultTimeout() {
        return factory.getClientConfiguration().getCommandTimeout();
    }

    public Nodes nodes() {
        return new Nodes(
                connector,
                !cluster && factory.getClientConfiguration().getReadFrom().isPresent());
    }

    /** Sends the request and waits for its result. */
    public @Nullable Object execute(Request request) {
        Undelivered barred = barredFromBlocking();
        if (barred != null) {
            return barred;
        }
        long now = System.nanoTime();
        Call call = new Call(this, request, now);
        if (!Thread.currentThread().isInterrupted()) {
            call.advance(now);
        }
        if (!call.deadline().await(call.result())) {
            call.expire();
        }
        return call.result().join();
    }

    /** Sends the request without blocking. */
    public Call submit(Request request) {
        long now = System.nanoTime();
        Call call = new Call(this, request, now);
        if (callersBatch.isOpen()) {
            call.giveUp(IN_CALLERS_BATCH.reason(), null);
            return call;
        }
        Future<?> timeout = scheduler.schedule(call::expire, request.timeoutNanos());
        call.result().thenRun(() -> timeout.cancel(false));
        call.advance(now);
        return call;
    }

    public void pipeline(List<Request> requests, Progress progress) {
        Undelivered barred = barredFromBlocking();
        if (barred != null) {
            progress.all(requests.size(), () -> Collections.nCopies(requests.size(), barred));
        } else {
            new Pipeline(this).run(requests, progress);
        }
    }

    /** The requests must share a slot. */
    public void transaction(List<Request> requests, Progress progress) {
        Undelivered barred = barredFromBlocking();
        progress.all(
                requests.size(),
                () -> barred != null
                        ? Collections.nCopies(requests.size(), barred)
                        : new Transaction(this, requests).run());
    }

    @Override
    public void close() {
        connector.close();
        disconnects.close();
    }

    private @Nullable Undelivered barredFromBlocking() {
        return Scheduler.deliversResults() ? ON_EVENT_LOOP : callersBatch.isOpen() ? IN_CALLERS_BATCH : null;
    }

    Connector connector() {
        return connector;
    }

    Scheduler scheduler() {
        return scheduler;
    }

    Disconnects disconnects() {
        return disconnects;
    }

    int requestQueueSize() {
        return factory.getClientConfiguration()
                .getClientOptions()
                .map(ClientOptions::getRequestQueueSize)
                .orElse(Integer.MAX_VALUE);
    }

    boolean supportsReadOnly(Program program) {
        return readOnlyScripts || program.isFunction();
    }

    /** Redis 6.2 has no {@code EVALSHA_RO}. */
    void readOnlyIsUnsupported() {
        readOnlyScripts = false;
    }
}
