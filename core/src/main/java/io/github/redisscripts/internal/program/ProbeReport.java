package io.github.redisscripts.internal.program;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.github.redisscripts.internal.msgpack.LuaTable;
import io.github.redisscripts.internal.msgpack.MessagePackReader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the {@link ProbeWrapper} saw in one run of a script.
 *
 * @param counts how often the run passed each {@link CoverageCounter}, by its number
 * @param keys the keys of the call, and the keys that its commands named
 */
public record ProbeReport(Map<Integer, Long> counts, List<Command> commands, List<ByteBuffer> keys) {

    /**
     * A Redis command, or a {@code redis.log}.
     *
     * @param line in Redis's numbering
     * @param words the name, then the arguments
     * @param reply null, a {@code Long}, a {@code String}, an {@link ErrorReply} or a {@code List} of these
     */
    public record Command(
            long number,
            int line,
            List<String> words,
            @Nullable Object reply) {}

    /** The reply of a command that failed. */
    public record ErrorReply(String text) {
        @Override
        public String toString() {
            return text;
        }
    }

    /** Reads the wrapper's three arrays: the counts, the commands and the keys. */
    public static ProbeReport parse(byte[] packed) {
        MessagePackReader reader = new MessagePackReader(packed, 0);
        Map<Integer, Long> counts = new HashMap<>();
        listOf(reader.next()).stream()
                .map(ProbeReport::listOf)
                .forEach(count -> counts.put(((Long) count.get(0)).intValue(), (Long) count.get(1)));
        List<Command> commands = listOf(reader.next()).stream()
                .map(step -> listOf(replyOf(step)))
                .map(step -> new Command(
                        (Long) step.get(0),
                        ((Long) step.get(1)).intValue(),
                        listOf(step.get(2)).stream().map(String.class::cast).toList(),
                        step.get(3)))
                .toList();
        List<ByteBuffer> keys = listOf(reader.next()).stream()
                .map(key -> ByteBuffer.wrap((byte[]) key))
                .toList();
        return new ProbeReport(counts, commands, keys);
    }

    private static List<?> listOf(@Nullable Object value) {
        return (List<?>) requireNonNull(value);
    }

    private static @Nullable Object replyOf(@Nullable Object value) {
        if (value instanceof List<?> elements) {
            return elements.stream().map(ProbeReport::replyOf).toList();
        } else if (value instanceof LuaTable error) {
            return new ErrorReply(readable((byte[]) error.pairs().get(1)));
        } else if (value instanceof Number number) {
            return number.longValue();
        }
        if (value instanceof byte[] text) {
            return readable(text);
        }
        return Boolean.TRUE.equals(value) ? (Object) 1L : null;
    }

    /** Decodes UTF-8, and writes any other byte as {@code \xff}. */
    private static String readable(byte[] string) {
        ByteBuffer bytes = ByteBuffer.wrap(string);
        CharBuffer text = CharBuffer.allocate(4 * bytes.remaining());
        CharsetDecoder decoder = UTF_8.newDecoder();
        while (decoder.decode(bytes, text, true).isError()) {
            text.put("\\x" + HexFormat.of().toHexDigits(bytes.get()));
        }
        return text.flip().toString();
    }
}
