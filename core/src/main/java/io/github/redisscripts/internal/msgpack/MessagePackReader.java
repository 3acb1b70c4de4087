package io.github.redisscripts.internal.msgpack;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads what {@code cmsgpack.pack} writes. A value is null, a {@code Boolean}, a {@code Long} below 2^53 in size, a
 * {@code Double} for any other number, a {@code byte[]}, a {@code List} for a table with the keys 1 to n, or a
 * {@link LuaTable}.
 */
public final class MessagePackReader {

    /** {@code cmsgpack} writes a table below the 16th level as nil, so a 16th level may have lost its contents. */
    public static final int MAX_DEPTH = 15;

    /** Continues "the reply". */
    public static final String TOO_DEEP =
            "has tables nested more than " + MAX_DEPTH + " deep. The likely cause is a cycle, such as"
                    + " a row that refers to its own list: remove that link. If the data really is so deep, return it with cjson.encode";

    private static final long FIRST_INEXACT = 1L << 53;

    private final ByteBuffer bytes;
    private final ReplyBudget budget = new ReplyBudget();

    public MessagePackReader(byte[] bytes, int offset) {
        budget.add(bytes.length);
        this.bytes = ByteBuffer.wrap(bytes, offset, bytes.length - offset);
    }

    /** Reads a value that others follow. */
    public @Nullable Object next() {
        return read(Set.of());
    }

    /**
     * Reads the last value.
     *
     * @param forms the RESP3 forms, such as {@code map}, that the script uses
     */
    public @Nullable Object last(Set<String> forms) {
        Object value = read(forms);
        if (bytes.hasRemaining()) {
            throw new UnreadableReply("is not valid MessagePack: more bytes follow its end");
        }
        return value;
    }

    private @Nullable Object read(Set<String> forms) {
        try {
            return value(1, forms);
        } catch (BufferUnderflowException ex) {
            throw new UnreadableReply("is not valid MessagePack: it is cut short");
        }
    }

    private @Nullable Object value(int depth, Set<String> forms) {
        byte first = bytes.get();
        if (first >= -32) {
            return (long) first;
        }
        int type = first & 0xFF;
        return switch (familyOf(type)) {
            case 0xA0 -> string(type & 0x1F);
            case 0x90 -> array(type & 0x0F, depth, forms);
            case 0x80 -> table(type & 0x0F, depth, forms);
            case 0xC0 -> null;
            case 0xC2, 0xC3 -> type == 0xC3;
            case 0xCA -> number(bytes.getFloat());
            case 0xCB -> number(bytes.getDouble());
            case 0xCC, 0xCD, 0xCE -> unsigned(type - 0xCC);
            case 0xCF -> number(size(bytes.getLong(), Long.MAX_VALUE));
            case 0xD0 -> (long) bytes.get();
            case 0xD1 -> (long) bytes.getShort();
            case 0xD2 -> (long) bytes.getInt();
            case 0xD3 -> number(bytes.getLong());
            case 0xD9, 0xDA, 0xDB -> string(unsigned(type - 0xD9));
            case 0xDC, 0xDD -> array(unsigned(type - 0xDB), depth, forms);
            case 0xDE, 0xDF -> table(unsigned(type - 0xDD), depth, forms);
            default -> throw new UnreadableReply("is not valid MessagePack: it has a type that Lua does not write");
        };
    }

    /** Reads an integer of 2^width bytes. */
    private long unsigned(int width) {
        return switch (width) {
            case 0 -> bytes.get() & 0xFFL;
            case 1 -> bytes.getShort() & 0xFFFFL;
            default -> bytes.getInt() & 0xFFFFFFFFL;
        };
    }

    // Arm writes 2^63 as the largest long, which this turns back into 2^63.
    private static Object number(long value) {
        return value < FIRST_INEXACT && value > -FIRST_INEXACT ? (Object) value : (Object) (double) value;
    }

    // Lua 5.4 writes a whole number as a float if it came from a division.
    private static Object number(double value) {
        return value % 1 == 0 && Math.abs(value) < FIRST_INEXACT ? (Object) (long) value : (Object) value;
    }

    /** Checks a size before anything is allocated for it. */
    private static long size(long size, long limit) {
        if (size < 0 || size > limit) {
            throw new BufferUnderflowException();
        }
        return size;
    }

    private byte[] string(long length) {
        budget.addString(bytes.array(), bytes.position(), (int) size(length, bytes.remaining()));
        byte[] string = new byte[(int) length];
        bytes.get(string);
        return string;
    }

    private List<@Nullable Object> array(long count, int depth, Set<String> forms) {
        if (depth > MAX_DEPTH) {
            throw new UnreadableReply(TOO_DEEP);
        }
        budget.addTable(size(count, bytes.remaining()));
        @Nullable Object[] elements = new Object[(int) count];
        for (int i = 0; i < elements.length; i++) {
            elements[i] = value(depth + 1, forms);
        }
        return Arrays.asList(elements);
    }

    private LuaTable table(long count, int depth, Set<String> forms) {
        LuaTable table = new LuaTable(array(2 * count, depth, forms), forms);
        if (table.hasOnlyPositions() && !table.isMostlyGaps()) {
            budget.addGaps(table.lastPosition() - count);
        }
        return table;
    }

    /** The type byte without the length that a short map, array or string keeps in its low bits. */
    private static int familyOf(int type) {
        if (type < 0xA0) {
            return type & 0xF0;
        }
        return type < 0xC0 ? 0xA0 : type;
    }
}
