package io.github.redisscripts.internal.client.protocol;

import java.util.List;
import java.util.function.ObjIntConsumer;

/** Writes commands in Redis's protocol, and hands the bytes on in chunks. */
public final class RespWriter {

    /** Small enough that Redis works on one chunk while the next is written. */
    public static final int CHUNK = 16 * 1024;

    /** A marker, the digits of an {@code int} and a line end, twice over. */
    private static final int MAX_HEADER = 32;

    private final ObjIntConsumer<byte[]> chunks;
    private final byte[] buffer = new byte[CHUNK];
    private int length;
    private long flushed;

    /**
     * Starts with an empty buffer.
     *
     * @param chunks takes an array and the number of bytes in it. The array is the writer's buffer, which is used
     *     again, or an argument that is larger than the buffer
     */
    public RespWriter(ObjIntConsumer<byte[]> chunks) {
        this.chunks = chunks;
    }

    public void command(List<byte[]> words) {
        begin(words.size());
        arguments(words);
    }

    /** Starts a command of this many words, its name included. */
    public void begin(int words) {
        makeRoom();
        buffer[length++] = '*';
        digitsAndLineEnd(words);
    }

    public void arguments(List<byte[]> values) {
        arguments(values, 0, values.size());
    }

    public void arguments(List<byte[]> values, int from, int to) {
        for (int i = from; i < to; i++) {
            argument(values.get(i));
        }
    }

    public void argument(byte[] value) {
        makeRoom();
        buffer[length++] = '$';
        digitsAndLineEnd(value.length);
        if (value.length > CHUNK) {
            flush();
            flushed += value.length;
            chunks.accept(value, value.length);
            lineEnd();
            return;
        }
        for (int copied = 0; copied < value.length; ) {
            int count = Math.min(value.length - copied, CHUNK - length);
            System.arraycopy(value, copied, buffer, length, count);
            copied += count;
            length += count;
            makeRoom();
        }
        lineEnd();
    }

    /** Writes a number that is not negative. */
    public void argument(int number) {
        makeRoom();
        buffer[length++] = '$';
        digitsAndLineEnd(digitCount(number));
        digitsAndLineEnd(number);
    }

    /** The bytes so far. */
    public long total() {
        return flushed + length;
    }

    public void flush() {
        if (length > 0) {
            int filled = length;
            flushed += filled;
            length = 0;
            chunks.accept(buffer, filled);
        }
    }

    private void makeRoom() {
        if (length > CHUNK - MAX_HEADER) {
            flush();
        }
    }

    private void digitsAndLineEnd(int number) {
        int start = length;
        length += digitCount(number);
        for (int i = length - 1, rest = number; i >= start; i--, rest /= 10) {
            buffer[i] = (byte) ('0' + rest % 10);
        }
        lineEnd();
    }

    private void lineEnd() {
        buffer[length++] = '\r';
        buffer[length++] = '\n';
    }

    private static int digitCount(int number) {
        int digits = 1;
        for (int rest = number; rest > 9; rest /= 10) {
            digits++;
        }
        return digits;
    }
}
