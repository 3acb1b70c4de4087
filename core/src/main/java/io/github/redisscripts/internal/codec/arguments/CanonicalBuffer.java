package io.github.redisscripts.internal.codec.arguments;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Writes nested values as {@link CanonicalBytes} does, into one array. Each value follows its length, so the values
 * inside another value are already its {@linkplain CanonicalBytes#list list}.
 */
final class CanonicalBuffer {

    /** The length and the kind. */
    private static final int HEADER = Integer.BYTES + 1;

    private static final VarHandle LENGTH = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

    private byte[] bytes = new byte[1024];
    private int size;

    /** Where the next value starts. */
    int size() {
        return size;
    }

    /** Drops all that starts at the position or later. */
    void truncate(int position) {
        size = position;
    }

    /** Adds a value that is tagged already. */
    void add(byte[] tagged) {
        add((char) tagged[0], tagged, 1, tagged.length);
    }

    void add(char kind, byte[] content, int from, int to) {
        if (to - from > CanonicalBytes.MAX_INLINE) {
            add(CanonicalBytes.tagged(kind, content, from, to));
            return;
        }
        int start = open();
        append(content, from, to);
        close(start, kind);
    }

    /** Starts a value whose content is the values that follow. Returns its position. */
    int open() {
        reserve(HEADER);
        size += HEADER;
        return size - HEADER;
    }

    void close(int start, char kind) {
        if (size - start - HEADER > CanonicalBytes.MAX_INLINE) {
            byte[] hash = CanonicalBytes.tagged(kind, bytes, start + HEADER, size);
            size = start;
            add(hash);
        } else {
            LENGTH.set(bytes, start, size - start - Integer.BYTES);
            bytes[start + Integer.BYTES] = (byte) kind;
        }
    }

    /** Where the value at this position ends. */
    int endOf(int position) {
        return position + Integer.BYTES + (int) LENGTH.get(bytes, position);
    }

    /** Compares the values at two positions by their unsigned bytes. */
    int compare(int one, int other) {
        return Arrays.compareUnsigned(
                bytes, one + Integer.BYTES, endOf(one), bytes, other + Integer.BYTES, endOf(other));
    }

    /**
     * The first eight bytes of the value at a position, padded with zeros. If two prefixes differ, their unsigned order
     * is the order of their values.
     */
    long prefixAt(int position) {
        int from = position + Integer.BYTES;
        int end = endOf(position);
        long prefix = 0;
        for (int i = from; i < from + Long.BYTES; i++) {
            prefix = (prefix << Byte.SIZE) | (i < end ? Byte.toUnsignedInt(bytes[i]) : 0);
        }
        return prefix;
    }

    /** The tagged value at a position. */
    byte[] valueAt(int position) {
        return Arrays.copyOfRange(bytes, position + Integer.BYTES, endOf(position));
    }

    /** Adds a copy of the values between two positions. */
    void copy(int from, int to) {
        reserve(to - from);
        append(bytes, from, to);
    }

    /** Removes the values between two positions. */
    void remove(int from, int to) {
        System.arraycopy(bytes, to, bytes, from, size - to);
        size -= to - from;
    }

    private void append(byte[] content, int from, int to) {
        reserve(to - from);
        System.arraycopy(content, from, bytes, size, to - from);
        size += to - from;
    }

    private void reserve(int more) {
        if (more > bytes.length - size) {
            bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, more), 2 * bytes.length));
        }
    }
}
