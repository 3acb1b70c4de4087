package io.github.redisscripts.internal.msgpack;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Counts the heap that one reply takes while it is decoded: its bytes, its Lua values, and the Java objects made of
 * them. The reply is refused before the heap is full, since an {@code OutOfMemoryError} could hit any thread.
 */
public final class ReplyBudget {

    private static final long LIMIT = Runtime.getRuntime().maxMemory() / 2;

    /** A boxed value or the headers of a string, and its share of a list or a map, as Lua's value and as Java's. */
    private static final int VALUE_BYTES = 64;

    private static final int TABLE_BYTES = 128;
    private static final int GAP_BYTES = 8;

    /** The bytes, and the {@code String}. */
    private static final int COPIES_OF_ASCII = 2;

    /** To decode other text, Java also fills a buffer of two bytes for each byte, and then copies that. */
    private static final int COPIES_OF_OTHER_TEXT = 5;

    private long spent;

    /** Counts a reply that has come unpacked: a scalar, or a flat array. */
    public void addUnpacked(@Nullable Object reply) {
        if (reply instanceof List<?> elements) {
            addTable(elements.size());
            elements.forEach(this::addUnpacked);
        } else if (reply instanceof byte[] string) {
            addString(string, 0, string.length);
        }
    }

    void addTable(long values) {
        add(TABLE_BYTES + values * VALUE_BYTES);
    }

    void addGaps(long gaps) {
        add(gaps * GAP_BYTES);
    }

    void addString(byte[] bytes, int offset, int length) {
        // The buffer is garbage at once, so it matters only for a string that is near the limit by itself.
        boolean nearLimit = spent + (long) length * COPIES_OF_OTHER_TEXT > LIMIT;
        add((long) length * (nearLimit && !isAscii(bytes, offset, length) ? COPIES_OF_OTHER_TEXT : COPIES_OF_ASCII));
    }

    void add(long bytes) {
        spent += bytes;
        if (spent > LIMIT) {
            throw new UnreadableReply("would take more than " + (LIMIT >> 20)
                    + " MB when it is decoded, which is half of the heap. Return less at a time");
        }
    }

    private static boolean isAscii(byte[] bytes, int offset, int length) {
        return IntStream.range(offset, offset + length).allMatch(i -> bytes[i] >= 0);
    }
}
