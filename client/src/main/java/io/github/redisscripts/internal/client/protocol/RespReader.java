package io.github.redisscripts.internal.client.protocol;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import java.lang.ref.SoftReference;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads replies in RESP2 or RESP3 from bytes as they arrive. A string goes straight into its own array, so a large
 * reply needs no large buffer. Once it has thrown, it must not be used again.
 *
 * <p>A reply that is over the limit, or that the heap cannot hold, is read to its end and dropped. The replies after it
 * are not disturbed.
 */
public final class RespReader {

    /** Twice the largest string that Redis stores by default, and at most half of the heap. */
    public static final long MAX_REPLY_BYTES =
            Math.min(1L << 30, Runtime.getRuntime().maxMemory() / 2);

    /** What an element of an array takes on the heap, beside its bytes. */
    private static final int ELEMENT_BYTES = 24;

    private static final String NO_ROOM = "did not fit in the free heap";
    private static final int LINE_CAPACITY = 256;

    /** The format of a verbatim string, such as {@code txt:}. */
    private static final int VERBATIM_PREFIX = 4;

    private final Consumer<Result> replies;
    private final long maxBytes;

    /** Soft, so that the JVM drops a reply that fills the heap before any thread runs out of memory. */
    private SoftReference<Deque<OpenArray>> arrays = new SoftReference<>(new ArrayDeque<>());

    /** How many elements the open arrays still lack. An array that has begun counts by its own elements. */
    private long missing;

    private long replyBytes;

    /** Why the current reply is being dropped, or null. */
    private @Nullable String dropped;

    private byte[] line = new byte[LINE_CAPACITY];
    private int lineLength;
    private byte @Nullable [] string;
    private boolean inString;
    private long stringLeft;
    private boolean verbatim;

    public RespReader(Consumer<Result> replies, long maxBytes) {
        this.maxBytes = maxBytes;
        this.replies = replies;
    }

    public void read(ByteBuf bytes) {
        while (bytes.isReadable()) {
            if (stringLeft > 0) {
                int count = (int) Math.min(bytes.readableBytes(), stringLeft);
                if (string != null) {
                    bytes.readBytes(string, string.length - (int) stringLeft, count);
                } else {
                    bytes.skipBytes(count);
                }
                stringLeft -= count;
            } else {
                readLine(bytes);
            }
        }
    }

    private void readLine(ByteBuf bytes) {
        int before = bytes.bytesBefore((byte) '\n');
        int count = before < 0 ? bytes.readableBytes() : before + 1;
        if (lineLength + count > line.length) {
            line = Arrays.copyOf(line, 2 * (lineLength + count));
        }
        bytes.readBytes(line, lineLength, count);
        lineLength += count;
        if (before >= 0) {
            int end = lineLength - 2;
            lineLength = 0;
            if (end < 0 || line[end] != '\r' || inString != (end == 0)) {
                throw notRedis();
            }
            if (inString) {
                endString();
            } else {
                interpret(end);
            }
            if (line.length > LINE_CAPACITY) {
                line = new byte[LINE_CAPACITY];
            }
        }
    }

    private void endString() {
        byte[] bytes = string;
        string = null;
        inString = false;
        add(verbatim && bytes != null ? Arrays.copyOfRange(bytes, VERBATIM_PREFIX, bytes.length) : bytes);
    }

    private void interpret(int end) {
        switch (line[0]) {
            case ':' -> add(integer(end));
            case '$', '=' -> beginString(integer(end), line[0] == '=');
            case '*', '~' -> beginArray(integer(end));
            case '%' -> beginArray(2 * integer(end));
            case '+', '(' -> add(Arrays.copyOfRange(line, 1, end));
            case '-' -> add(new Result.ServerError(new String(line, 1, end - 1, UTF_8)));
            case '_' -> add(null);
            case '#' -> add(line[1] == 't' ? 1L : 0L);
            case ',' -> add(shortest(new String(line, 1, end - 1, US_ASCII)).getBytes(US_ASCII));
            default -> throw notRedis();
        }
    }

    // Redis before 7.2 writes 3.14 as 3.1400000000000001.
    private static String shortest(String number) {
        if (number.endsWith("inf") || number.endsWith("nan")) {
            return number.endsWith("nan") ? "nan" : number;
        }
        return BigDecimal.valueOf(Double.parseDouble(number))
                .stripTrailingZeros()
                .toPlainString();
    }

    private long integer(int end) {
        boolean negative = line[1] == '-';
        // Summed below zero, where Long.MIN_VALUE fits.
        long value = 0;
        for (int i = negative ? 2 : 1; i < end; i++) {
            if (line[i] < '0' || line[i] > '9') {
                throw notRedis();
            }
            value = value * 10 - (line[i] - '0');
        }
        return negative ? value : -value;
    }

    private void beginString(long length, boolean hasFormat) {
        if (length < 0) {
            add(null);
            return;
        }
        inString = true;
        stringLeft = length;
        verbatim = hasFormat;
        if (reserve(length)) {
            try {
                string = new byte[(int) length];
            } catch (OutOfMemoryError ex) {
                drop(NO_ROOM);
            }
        }
    }

    private void beginArray(long size) {
        if (size <= 0) {
            add(size < 0 ? null : new ArrayList<>());
            return;
        }
        if (missing == 0 && arrays.get() == null) {
            arrays = new SoftReference<>(new ArrayDeque<>());
        }
        missing = Math.max(missing - 1, 0) + size;
        if (reserve(Math.multiplyExact(size, ELEMENT_BYTES))) {
            try {
                OpenArray array = new OpenArray(new ArrayList<>((int) size), (int) size);
                Deque<OpenArray> open = arrays.get();
                if (open != null) {
                    open.push(array);
                }
            } catch (OutOfMemoryError ex) {
                drop(NO_ROOM);
            }
        }
    }

    /** Counts bytes against the limit. Returns false if the reply is being dropped. */
    private boolean reserve(long bytes) {
        replyBytes += bytes;
        if (dropped == null && replyBytes > maxBytes) {
            drop("is over the limit of " + (maxBytes >> 20) + " MB (1 GB, or half of the heap if that is less)");
        }
        return dropped == null;
    }

    private void drop(String reason) {
        dropped = reason;
        arrays.clear();
    }

    private void add(@Nullable Object element) {
        Object complete = element;
        if (missing > 0) {
            Deque<OpenArray> open = arrays.get();
            if (open != null) {
                complete = addTo(open, element);
            } else if (dropped == null) {
                drop(NO_ROOM);
            }
            if (--missing > 0) {
                return;
            }
        }
        String reason = dropped;
        dropped = null;
        replyBytes = 0;
        if (reason != null) {
            replies.accept(
                    new Result.Lost("Redis answered, but its reply " + reason + ". Return less at a time", null, true));
        } else {
            replies.accept(complete instanceof Result.ServerError error ? error : new Result.Value(complete));
        }
    }

    /** Returns the outermost array once the element has completed it. */
    private static @Nullable Object addTo(Deque<OpenArray> open, @Nullable Object element) {
        Object complete = element;
        for (OpenArray array = open.peek(); array != null; array = open.peek()) {
            array.elements.add(complete);
            if (array.elements.size() < array.size) {
                return null;
            }
            complete = open.pop().elements;
        }
        return complete;
    }

    private static IllegalStateException notRedis() {
        return new IllegalStateException("The reply is not in Redis's protocol");
    }

    private record OpenArray(List<@Nullable Object> elements, int size) {}
}
