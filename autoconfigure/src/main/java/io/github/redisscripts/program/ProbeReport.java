package io.github.redisscripts.program;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the {@link ProbeWrapper} saw in one run of a script.
 *
 * @param counts how often the run passed each {@link CoverageCounter}, by its number
 * @param keys those that the call brought and those that its commands named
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

    /**
     * Reads the wrapper's text, which is printable so that an error can hold it. It is words with percent escapes,
     * whose first letter says what they are: nil, an integer, a string, an error, or the start (a) or end (z) of a
     * list. The keys come last, each after a k.
     */
    public static ProbeReport parse(String text) {
        Iterator<String> words = List.of(text.split(" ")).iterator();
        Map<Integer, Long> counts = new HashMap<>();
        for (Iterator<?> values = nextList(words).iterator(); values.hasNext(); ) {
            counts.put(((Long) values.next()).intValue(), (Long) values.next());
        }
        List<Command> commands = new ArrayList<>();
        for (Iterator<?> values = nextList(words).iterator(); values.hasNext(); ) {
            commands.add(new Command(
                    (Long) values.next(),
                    ((Long) values.next()).intValue(),
                    ((List<?>) values.next()).stream().map(String.class::cast).toList(),
                    values.next()));
        }
        List<ByteBuffer> keys = new ArrayList<>();
        words.forEachRemaining(word -> keys.add(ByteBuffer.wrap(contentOf(word).getBytes(ISO_8859_1))));
        return new ProbeReport(counts, commands, keys);
    }

    private static List<?> nextList(Iterator<String> words) {
        return (List<?>) requireNonNull(valueOf(words.next(), words));
    }

    private static @Nullable Object valueOf(String word, Iterator<String> following) {
        String content = contentOf(word);
        return switch (word.charAt(0)) {
            case 'i' -> Long.valueOf((long) Double.parseDouble(content));
            case 's' -> readable(content);
            case 'e' -> new ErrorReply(readable(content));
            case 'a' -> elements(following);
            default -> null;
        };
    }

    private static String contentOf(String word) {
        return URLDecoder.decode(word.substring(1), ISO_8859_1);
    }

    private static List<@Nullable Object> elements(Iterator<String> words) {
        List<@Nullable Object> elements = new ArrayList<>();
        for (String word = words.next(); !word.equals("z"); word = words.next()) {
            elements.add(valueOf(word, words));
        }
        return Collections.unmodifiableList(elements);
    }

    /** Decodes UTF-8, and writes any other byte as {@code \xff}. */
    private static String readable(String oneCharForEachByte) {
        ByteBuffer bytes = ISO_8859_1.encode(oneCharForEachByte);
        CharBuffer text = CharBuffer.allocate(4 * bytes.remaining());
        CharsetDecoder decoder = UTF_8.newDecoder();
        while (decoder.decode(bytes, text, true).isError()) {
            text.put("\\x" + HexFormat.of().toHexDigits(bytes.get()));
        }
        return text.flip().toString();
    }
}
