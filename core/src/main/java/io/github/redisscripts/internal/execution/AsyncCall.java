package io.github.redisscripts.internal.execution;

import io.github.redisscripts.internal.client.timing.Scheduler;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A call that no thread waits for. A timer ends it at its timeout. */
final class AsyncCall {

    private final Call call;
    private final Scheduler scheduler;
    private final Consumer<CallResult> callback;
    private volatile @Nullable Future<?> timeout;

    AsyncCall(Dispatcher dispatcher, Request request, Consumer<CallResult> callback) {
        this.scheduler = dispatcher.scheduler();
        this.callback = callback;
        this.call = new Call(dispatcher, new CallCommand(request), System.nanoTime(), this::ended);
    }

    void start() {
        timeout = scheduler.schedule(call::expire, call.request().plan().timeoutNanos());
        call.send();
    }

    void cancel() {
        if (!call.hasEnded()) {
            call.giveUp("it was cancelled");
        }
    }

    private void ended(CallResult end) {
        Future<?> timer = timeout;
        if (timer != null) {
            timer.cancel(false);
        }
        callback.accept(end);
    }
}
