package io.github.redisscripts.redis;

import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.protocol.RedisCommand;
import io.lettuce.core.protocol.TracedCommand;
import io.lettuce.core.tracing.Tracing;
import io.netty.util.internal.ThreadExecutorMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the commands that arrive while the connection's event loop is busy, and dispatches them there together. They
 * then cost one task and one system call, rather than one of each for every command. Nothing waits for a batch to fill.
 */
final class Outbox {

    /** Small enough that Redis works on one batch while the next is encoded. */
    private static final int MAX_BATCH = 128;

    private final StatefulConnection<byte[], byte[]> connection;
    private final Tracing tracing;
    private final Queue<RedisCommand<byte[], byte[], ?>> queued = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean scheduled = new AtomicBoolean();
    private final Runnable drain = this::drain;
    private volatile Executor loop = Runnable::run;
    private @Nullable Thread loopThread;

    Outbox(StatefulConnection<byte[], byte[]> connection) {
        this.connection = connection;
        this.tracing = connection.getResources().tracing();
    }

    /** Lettuce does not tell a connection's event loop, so it is learned from where replies arrive. */
    void noteReply() {
        if (loopThread != Thread.currentThread()) {
            loopThread = Thread.currentThread();
            loop = Objects.requireNonNullElse(ThreadExecutorMap.currentExecutor(), loop);
        }
    }

    void add(OnceCommand command) {
        // Lettuce would look for the parent of its span on the event loop.
        queued.add(
                tracing.isEnabled()
                        ? new TracedCommand<>(
                                command, tracing.initialTraceContextProvider().getTraceContext())
                        : command);
    }

    void flush() {
        if (!scheduled.get() && scheduled.compareAndSet(false, true)) {
            try {
                loop.execute(drain);
            } catch (RejectedExecutionException shutDown) {
                drain();
            }
        }
    }

    // Two threads come here only around a reconnect, and must not reorder the commands then.
    private synchronized void drain() {
        scheduled.set(false);
        for (int left = queued.size(); left > 0; left -= MAX_BATCH) {
            dispatch(Math.min(left, MAX_BATCH));
        }
    }

    private void dispatch(int count) {
        List<RedisCommand<byte[], byte[], ?>> batch = new ArrayList<>(count);
        while (batch.size() < count) {
            batch.add(queued.remove());
        }
        try {
            connection.dispatch(batch);
        } catch (RuntimeException ex) {
            batch.forEach(command -> command.completeExceptionally(ex));
        }
    }
}
