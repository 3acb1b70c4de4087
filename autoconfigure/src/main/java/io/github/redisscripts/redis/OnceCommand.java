package io.github.redisscripts.redis;

import io.lettuce.core.RedisCommandTimeoutException;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.output.CommandOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CompleteableCommand;
import io.lettuce.core.protocol.ProtocolKeyword;
import io.lettuce.core.protocol.RedisCommand;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * A command whose bytes are written at most once.
 *
 * <p>After a reconnect Lettuce encodes again whatever had no reply. By then the command is on the reply stack, so one
 * reply must come back for it: it writes {@code PING}, and fails when the answer arrives. Throwing from
 * {@link #encode}, or ending the command inside it, would hand replies to the wrong callers.
 */
abstract class OnceCommand implements RedisCommand<byte[], byte[], Object>, CompleteableCommand<Object> {

    private static final Log logger = LogFactory.getLog(OnceCommand.class);

    private static final int NEW = 0;
    private static final int WRITTEN = 1;
    private static final int DECLINED = 2;
    private static final int REPLAYED = 3;
    private static final int ENDED = 4;

    private static final AtomicIntegerFieldUpdater<OnceCommand> STATE =
            AtomicIntegerFieldUpdater.newUpdater(OnceCommand.class, "state");

    final Link link;

    private final ProtocolKeyword type;
    private volatile int state = NEW;
    private CommandOutput<byte[], byte[], Object> output = new ReplyOutput(this);

    /** Lettuce's timer and span, which it attaches one after the other. */
    private volatile @Nullable BiConsumer<? super @Nullable Object, @Nullable Throwable> observer;

    /** @param type what Lettuce routes and measures the command by; it need not be what is written */
    OnceCommand(Link link, ProtocolKeyword type) {
        this.link = link;
        this.type = type;
    }

    /** Writes the command; or writes nothing, and returns false, when it must no longer be sent. */
    abstract boolean write(ByteBuf buffer);

    abstract void replied(@Nullable Object reply);

    /** @param written false only when the command never reached a socket, and never will */
    abstract void failed(boolean written, Throwable cause);

    /** The key that Lettuce routes by, where it routes. */
    byte @Nullable [] routingKey() {
        return null;
    }

    /** Whether its sender ends it at a deadline, in place of the connection's timeout. */
    boolean hasOwnDeadline() {
        return false;
    }

    @Override
    public final void encode(ByteBuf buffer) {
        if (STATE.compareAndSet(this, NEW, WRITTEN)) {
            if (write(buffer)) {
                return;
            }
            STATE.compareAndSet(this, WRITTEN, DECLINED);
        } else {
            STATE.compareAndSet(this, WRITTEN, REPLAYED);
            // The old output may hold half a reply.
            output = new ReplyOutput(this);
        }
        buffer.writeBytes(Resp.PING);
    }

    /**
     * The end of the reply, from the output. {@link #complete} would not do: Lettuce's wrappers withhold it from a
     * command that has outlived the connection's timeout.
     */
    final void arrived(@Nullable Object reply) {
        link.heard();
        int before = STATE.getAndSet(this, ENDED);
        if (before == WRITTEN) {
            end(null);
            replied(reply);
        } else if (before != ENDED) {
            fail(before, Link.connectionLost());
        }
    }

    /** Ends the command for a sender that has stopped waiting. Lettuce may hold on to it for longer. */
    final void abandon() {
        if (!isDone() && fail(new CancellationException())) {
            link.countAbandoned();
        }
    }

    final boolean fail(Throwable cause) {
        int before = STATE.getAndSet(this, ENDED);
        if (before != ENDED) {
            fail(before, cause);
        }
        return before != ENDED;
    }

    private void fail(int before, Throwable cause) {
        end(cause);
        failed(before == WRITTEN || before == REPLAYED, cause);
    }

    private void end(@Nullable Throwable cause) {
        link.forget(this);
        notifyObserver(cause);
    }

    private void notifyObserver(@Nullable Throwable cause) {
        BiConsumer<? super @Nullable Object, @Nullable Throwable> attached = takeObserver();
        if (attached != null) {
            try {
                attached.accept(null, cause);
            } catch (RuntimeException | LinkageError ex) {
                // It runs the application's observation handlers, and the reply must still reach its caller.
                logger.warn("Could not end Lettuce's observation of " + type, ex);
            }
        }
    }

    private synchronized @Nullable BiConsumer<? super @Nullable Object, @Nullable Throwable> takeObserver() {
        BiConsumer<? super @Nullable Object, @Nullable Throwable> attached = observer;
        observer = null;
        return attached;
    }

    @Override
    public final void onComplete(BiConsumer<? super Object, Throwable> action) {
        synchronized (this) {
            BiConsumer<? super @Nullable Object, @Nullable Throwable> first = observer;
            observer = first == null
                    ? action
                    : (result, cause) -> {
                        first.accept(result, cause);
                        action.accept(result, cause);
                    };
        }
        if (isDone()) {
            notifyObserver(null);
        }
    }

    @Override
    public final void onComplete(Consumer<? super Object> action) {
        onComplete((result, cause) -> action.accept(result));
    }

    @Override
    public final void complete() {}

    @Override
    public final boolean completeExceptionally(Throwable cause) {
        if (cause instanceof IOException && state == WRITTEN) {
            link.broken();
        }
        return !(cause instanceof RedisCommandTimeoutException && hasOwnDeadline()) && fail(cause);
    }

    @Override
    public final void cancel() {
        fail(Link.connectionLost());
    }

    @Override
    public final boolean isDone() {
        return state == ENDED;
    }

    @Override
    public final boolean isCancelled() {
        return isDone();
    }

    @Override
    public final ProtocolKeyword getType() {
        return type;
    }

    /** Lettuce can put these into spans, so the key is there only where routing needs it. */
    @Override
    public final @Nullable CommandArgs<byte[], byte[]> getArgs() {
        byte[] key = routingKey();
        return key != null && link.routesByKey() ? new RoutingArgs().addKey(key) : null;
    }

    @Override
    public final CommandOutput<byte[], byte[], Object> getOutput() {
        return output;
    }

    @Override
    public final void setOutput(CommandOutput<byte[], byte[], Object> output) {
        throw new UnsupportedOperationException("The output of " + type + " is fixed");
    }

    @Override
    public final String toString() {
        return "OnceCommand [type=" + type + "]";
    }

    private static final class RoutingArgs extends CommandArgs<byte[], byte[]> {

        RoutingArgs() {
            super(ByteArrayCodec.INSTANCE);
        }

        @Override
        public String toCommandString() {
            return "";
        }
    }
}
