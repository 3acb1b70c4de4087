package io.github.redisscripts.codec.replies;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.redisscripts.codec.ConversionFailure;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Inspects a raw reply, which is null, a {@code Long}, a {@code byte[]} or a {@code List} of these. */
final class Replies {

    static final String NIL_ENDS_ARRAY =
            "A nil in a Lua table ends the array that Redis sends: return false in its place";

    private static final byte[] OK = "OK".getBytes(US_ASCII);

    private Replies() {}

    static boolean isOk(@Nullable Object reply) {
        return reply instanceof byte[] bytes && Arrays.equals(bytes, OK);
    }

    static boolean isScalar(@Nullable Object reply) {
        return reply instanceof Long || reply instanceof byte[];
    }

    static boolean isEmptyArray(@Nullable Object reply) {
        return reply instanceof List<?> elements && elements.isEmpty();
    }

    /** The text, or null when the bytes are not UTF-8. */
    static @Nullable String text(byte[] bytes) {
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException ex) {
            return null;
        }
    }

    /** The reply with its strings as {@code String}s. */
    static @Nullable Object natural(@Nullable Object reply) {
        if (reply instanceof byte[] bytes) {
            return Objects.<Object>requireNonNullElse(text(bytes), bytes);
        }
        return reply instanceof List<?> elements ? natural(elements) : reply;
    }

    static List<@Nullable Object> natural(List<?> elements) {
        List<@Nullable Object> natural = new ArrayList<>(elements.size());
        elements.forEach(element -> natural.add(natural(element)));
        return Collections.unmodifiableList(natural);
    }

    /** The reply's shape. Its content may be users' data, so that is left out. */
    static String describe(@Nullable Object reply) {
        if (reply instanceof byte[] bytes) {
            return isOk(bytes) ? "'OK'" : "a string of " + count(bytes.length, "byte");
        }
        if (reply instanceof List<?> elements) {
            return elements.isEmpty() ? "an empty array" : "an array of " + count(elements.size(), "element");
        }
        return reply == null ? "nil" : "an integer";
    }

    static ConversionFailure unexpected(Object expected, @Nullable Object reply) {
        return new ConversionFailure("expected " + expected + ", got " + describe(reply));
    }

    static String count(int number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
