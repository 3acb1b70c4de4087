package io.github.redisscripts.redis;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.lettuce.core.protocol.ProtocolKeyword;
import io.netty.buffer.ByteBuf;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A command of fixed words. Its future gives the reply, or an {@link Undelivered}. */
class PlainCommand extends OnceCommand {

    /** Unknown to Lettuce, which therefore sends it to the master and keeps no MULTI state for it. */
    static final ProtocolKeyword TO_MASTER = new Keyword();

    final CompletableFuture<@Nullable Object> reply = new CompletableFuture<>();

    private final List<byte[]> words;

    PlainCommand(Link link, String... words) {
        this(link, TO_MASTER, Resp.words(words));
    }

    PlainCommand(Link link, ProtocolKeyword type, List<byte[]> words) {
        super(link, type);
        this.words = words;
    }

    /** The reply, or an {@link Undelivered} when none comes in time. */
    final @Nullable Object await(Deadline deadline) {
        if (!deadline.await(reply)) {
            abandon();
        }
        return reply.join();
    }

    @Override
    boolean write(ByteBuf buffer) {
        Resp.writeCommand(buffer, words);
        return true;
    }

    @Override
    final void replied(@Nullable Object value) {
        reply.complete(value);
    }

    @Override
    final void failed(boolean written, Throwable cause) {
        reply.complete(new Undelivered(
                written,
                cause instanceof CancellationException ? "no reply came in time" : Link.explain(cause),
                cause));
    }

    private static final class Keyword implements ProtocolKeyword {

        @Override
        public byte[] getBytes() {
            return toString().getBytes(US_ASCII);
        }

        @Override
        public String toString() {
            return "REDIS_SCRIPTS";
        }
    }
}
