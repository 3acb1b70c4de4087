package io.github.redisscripts.redis;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.output.CommandOutput;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Builds a reply of any shape as null, a {@code Long}, a {@code byte[]}, an {@link ErrorReply} or a {@code List} of
 * these. RESP3's other types take the form that RESP2 gives them.
 *
 * <p>Errors are hidden from Lettuce, which would send again any command whose error starts with MOVED or ASK.
 */
final class ReplyOutput extends CommandOutput<byte[], byte[], Object> {

    /** Lettuce's parser throws at this depth, and closes the connection. */
    private static final int MAX_DEPTH = 32;

    /** Lettuce reports the end of this status, and not the status. */
    private static final byte[] QUEUED = "QUEUED".getBytes(US_ASCII);

    private final OnceCommand command;
    private @Nullable Frame open;
    private @Nullable Object scalar = QUEUED;

    ReplyOutput(OnceCommand command) {
        super(ByteArrayCodec.INSTANCE, null);
        this.command = command;
    }

    @Override
    public void set(@Nullable ByteBuffer bytes) {
        if (bytes == null) {
            scalar = null;
        } else {
            byte[] copy = new byte[bytes.remaining()];
            bytes.get(copy);
            scalar = copy;
        }
    }

    @Override
    public void set(long integer) {
        scalar = integer;
    }

    @Override
    public void set(double number) {
        String text = Double.isFinite(number)
                ? BigDecimal.valueOf(number).stripTrailingZeros().toPlainString()
                : Double.isNaN(number) ? "nan" : number > 0 ? "inf" : "-inf";
        scalar = text.getBytes(US_ASCII);
    }

    @Override
    public void set(boolean value) {
        scalar = value ? 1L : 0L;
    }

    @Override
    public void setError(ByteBuffer error) {
        scalar = new ErrorReply(decodeString(error), false);
    }

    @Override
    public void setError(@Nullable String error) {
        // Lettuce's own failures reach the command as well.
    }

    @Override
    public void multi(int count) {
        open = new Frame(count < 0 ? null : new ArrayList<>(count), open, open == null ? 1 : open.depth + 1);
        if (open.depth >= MAX_DEPTH && count > 0) {
            command.arrived(
                    new ErrorReply("The reply nests arrays " + MAX_DEPTH + " deep, which Lettuce cannot read", true));
        }
    }

    /** Called as each element ends, with the number of arrays that are still open. */
    @Override
    public void complete(int depth) {
        Object ended = scalar;
        scalar = QUEUED;
        if (open != null && open.depth > depth) {
            ended = open.elements;
            open = open.parent;
        }
        if (open != null) {
            requireNonNull(open.elements).add(ended);
        } else {
            command.arrived(ended);
        }
    }

    private record Frame(
            @Nullable List<@Nullable Object> elements,
            @Nullable Frame parent,
            int depth) {}
}
