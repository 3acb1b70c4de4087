package io.github.redisscripts.internal.execution;

import static java.util.Objects.requireNonNullElse;

import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.internal.client.TemplateBatchGuard;
import io.github.redisscripts.internal.client.Transport;
import io.github.redisscripts.internal.client.protocol.Result.NotSent;
import io.github.redisscripts.internal.client.settings.Address;
import io.github.redisscripts.internal.client.timing.ThreadScheduler;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/**
 * Admits calls to the servers of one connection factory, and refuses those that cannot start on this thread or at this
 * time.
 */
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

    private static final NotSent NO_MASTERS =
            NotSent.unavailable("some keys had no master, or Redis did not answer in time");

    private final Dispatcher dispatcher;
    private final TemplateBatchGuard templateBatch;
    private final PendingCalls pending;

    private final CallbackThreads callbacks = new CallbackThreads();

    public ScriptClient(RedisConnectionFactory factory, Dispatcher dispatcher, int maxPending) {
        this.dispatcher = dispatcher;
        this.templateBatch = new TemplateBatchGuard(factory);
        this.pending = new PendingCalls(maxPending);
    }

    public Dispatcher dispatcher() {
        return dispatcher;
    }

    /** How many calls and batches have started and not ended. */
    public int pending() {
        return pending.count();
    }

    /** Sends the request and waits for its result. */
    public CallResult execute(Request request) {
        CallResult refusal = admit(true);
        if (refusal != null) {
            return refusal;
        }
        try {
            return new BlockingCall(dispatcher, new CallCommand(request), System.nanoTime()).run();
        } finally {
            pending.leave();
        }
    }

    /**
     * Sends the request without blocking. Returns an action that cancels the call.
     *
     * @param mayBlock whether the callback may block, and so must not run on an event loop
     */
    public Runnable submit(Request request, boolean mayBlock, Consumer<CallResult> callback) {
        CallResult refusal = admit(false);
        if (refusal != null) {
            callback.accept(refusal);
            return () -> {};
        }
        AsyncCall call = new AsyncCall(dispatcher, request, result -> {
            pending.leave();
            if (mayBlock || ThreadScheduler.ownsCurrentThread()) {
                callbacks.execute(() -> callback.accept(result));
            } else {
                callback.accept(result);
            }
        });
        call.start();
        return call::cancel;
    }

    /** Runs a batch, which counts as one call. Returns why the batch could not start, or null. */
    public @Nullable CallResult runBatch(Runnable batch) {
        CallResult refusal = admit(true);
        if (refusal == null) {
            try {
                batch.run();
            } finally {
                pending.leave();
            }
        }
        return refusal;
    }

    /**
     * The masters that have keys now.
     *
     * @throws ScriptNotRunException if they cannot be listed
     */
    public List<PinnedMaster> masters(long timeoutNanos) {
        List<Address> masters = new ArrayList<>();
        CompletableFuture<@Nullable NotSent> failure = new CompletableFuture<>();
        CallResult refusal = runBatch(() -> {
            dispatcher.transport().refresh().thenAccept(failure::complete);
            if (Deadline.after(timeoutNanos).await(failure) && failure.join() == null) {
                masters.addAll(dispatcher.transport().masters());
            }
        });
        if (masters.isEmpty()) {
            NotSent unlisted = requireNonNullElse(failure.getNow(null), NO_MASTERS);
            String reason = refusal instanceof CallResult.NotRun notRun ? notRun.reason() : unlisted.reason();
            throw new ScriptNotRunException("The masters could not be listed: " + reason + ".", unlisted.cause());
        }
        return masters.stream()
                .map(master -> new PinnedMaster(master, dispatcher.waiting()))
                .toList();
    }

    /** Takes calls again after {@link #stop}. */
    public void start() {
        callbacks.start();
        dispatcher.transport().setRefusing(false);
    }

    /**
     * Ends the waiting calls, gives the calls in flight and the clean-up two seconds, and closes the connections. Later
     * calls are refused.
     */
    public void stop(Consumer<Deadline> cleanUp) {
        Deadline grace = Deadline.after(SHUTDOWN_GRACE);
        dispatcher.transport().setRefusing(true);
        pending.awaitNone(grace);
        cleanUp.accept(grace);
        dispatcher.transport().disconnect().join();
        pending.awaitNone(Deadline.after(SHUTDOWN_GRACE));
        callbacks.stop();
    }

    /** Counts a call as pending, or returns why it cannot start. */
    private @Nullable CallResult admit(boolean blocking) {
        if (blocking && Transport.isEventLoop()) {
            return ON_EVENT_LOOP;
        }
        return templateBatch.isOpen() ? IN_TEMPLATE_BATCH : pending.enter();
    }
}
