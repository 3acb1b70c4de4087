package io.github.redisscripts.codec.arguments;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.redisscripts.codec.TextForms;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The bytes by which two values are compared. They are stored data: see docs/exactly-once.md before changing them. */
final class CanonicalBytes {

    private static final int ABSENT = -1;

    private CanonicalBytes() {}

    /** Null for a class that is not built in. */
    static @Nullable Function<Object, byte[]> ofScalar(Class<?> type) {
        if (type == byte[].class) {
            return byte[].class::cast;
        }
        Function<Object, String> text = TextForms.writer(type);
        if (text == null) {
            return null;
        }
        return value -> {
            // A document may hold a NaN, which has no text as an argument.
            boolean nan =
                    (value instanceof Double || value instanceof Float) && Double.isNaN(((Number) value).doubleValue());
            return (nan
                            ? "NaN"
                            : text.apply(value instanceof BigDecimal decimal ? decimal.stripTrailingZeros() : value))
                    .getBytes(UTF_8);
        };
    }

    /** Each part after its length. */
    static byte[] ofList(List<byte @Nullable []> parts) {
        int size = 0;
        for (byte[] part : parts) {
            size += Integer.BYTES + (part != null ? part.length : 0);
        }
        ByteBuffer bytes = ByteBuffer.allocate(size);
        for (byte[] part : parts) {
            if (part != null) {
                bytes.putInt(part.length).put(part);
            } else {
                bytes.putInt(ABSENT);
            }
        }
        return bytes.array();
    }

    /** Sorts the parts. */
    static byte[] ofSet(List<byte @Nullable []> parts) {
        parts.sort(Arrays::compareUnsigned);
        return ofList(parts);
    }

    static byte[] ofEntry(byte @Nullable [] key, byte @Nullable [] value) {
        return ofList(Arrays.asList(key, value));
    }
}
