package io.github.redisscripts.internal.codec.arguments;

import io.github.redisscripts.internal.codec.TextForms;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.ThrowingSupplier;

/**
 * The bytes by which two values are compared. They are stored data: see docs/internals/receipt-format.md before
 * changing them.
 */
final class CanonicalBytes {

    /** A longer value is replaced by its hash, so that nesting does not copy it again on each level. */
    static final int MAX_INLINE = 256;

    private static final int TEXT_SLICE = 8192;
    private static final int ABSENT = -1;

    private CanonicalBytes() {}

    /** Each part after its length. */
    static byte[] list(List<byte @Nullable []> parts) {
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
    static byte[] set(List<byte @Nullable []> parts) {
        parts.sort(Arrays::compareUnsigned);
        return list(parts);
    }

    static byte[] pair(byte @Nullable [] key, byte @Nullable [] value) {
        return list(Arrays.asList(key, value));
    }

    static byte[] tagged(char kind, byte[] content) {
        return tagged(kind, content, 0, content.length);
    }

    /** The kind and the content; or for long content, {@code #} and the hash of both. */
    static byte[] tagged(char kind, byte[] content, int from, int to) {
        if (to - from > MAX_INLINE) {
            MessageDigest hash = sha256();
            hash.update((byte) kind);
            hash.update(content, from, to - from);
            return tagged('#', hash.digest());
        }
        byte[] bytes = new byte[1 + to - from];
        bytes[0] = (byte) kind;
        System.arraycopy(content, from, bytes, 1, to - from);
        return bytes;
    }

    /**
     * The text in UTF-8, {@linkplain #tagged tagged}. Long text is encoded in slices, so that it is never copied whole.
     */
    static byte[] text(char kind, String text) {
        if (text.length() <= TEXT_SLICE) {
            return tagged(kind, Encoders.utf8(text));
        }
        MessageDigest hash = sha256();
        hash.update((byte) kind);
        for (int from = 0, to; from < text.length(); from = to) {
            to = Math.min(text.length(), from + TEXT_SLICE);
            if (to < text.length() && Character.isLowSurrogate(text.charAt(to))) {
                to++;
            }
            hash.update(Encoders.utf8(text.substring(from, to)));
        }
        return tagged('#', hash.digest());
    }

    /**
     * A numeral without its scale: 10.50, 10.5 and 1.05E+1 all give {@code 105e-1}.
     * {@code BigDecimal.stripTrailingZeros} would take quadratic time.
     */
    static String withoutScale(String numeral) {
        int e = Math.max(numeral.indexOf('e'), numeral.indexOf('E'));
        int end = e < 0 ? numeral.length() : e;
        int point = numeral.indexOf('.');
        int first = 0;
        while (first < end && "-0.".indexOf(numeral.charAt(first)) >= 0) {
            first++;
        }
        String sign = numeral.startsWith("-") ? "-" : "";
        if (first == end) {
            return sign + "0";
        }
        int last = end;
        while ("0.".indexOf(numeral.charAt(last - 1)) >= 0) {
            last--;
        }
        long exponent = e < 0 ? 0 : Long.parseLong(numeral, e + 1, numeral.length(), 10);
        if (point < 0) {
            exponent += end - last;
        } else {
            exponent += point < last ? point + 1 - last : point - last;
        }
        TextForms.checkScale(exponent);
        return sign + numeral.substring(first, last).replace(".", "") + (exponent == 0 ? "" : "e" + exponent);
    }

    static MessageDigest sha256() {
        return ThrowingSupplier.of(() -> MessageDigest.getInstance("SHA-256")).get();
    }
}
