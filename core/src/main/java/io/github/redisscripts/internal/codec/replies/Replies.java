package io.github.redisscripts.internal.codec.replies;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.github.redisscripts.internal.codec.ConversionFailure;
import io.github.redisscripts.internal.msgpack.LuaTable;
import io.github.redisscripts.internal.msgpack.MessagePackReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Inspects and describes a Lua value, as a {@link MessagePackReader} gives it. */
final class Replies {

    private static final byte[] OK = "OK".getBytes(US_ASCII);

    private Replies() {}

    static boolean isOk(@Nullable Object reply) {
        return reply instanceof byte[] bytes && Arrays.equals(bytes, OK);
    }

    static boolean isScalar(@Nullable Object reply) {
        return reply instanceof byte[] || reply instanceof Number;
    }

    static boolean isEmptyArray(@Nullable Object reply) {
        return reply instanceof List<?> elements && elements.isEmpty();
    }

    /** The text, or null when the bytes are not UTF-8. */
    static @Nullable String text(byte[] bytes) {
        String text = new String(bytes, UTF_8);
        // The constructor is much faster than a decoder, and marks what it cannot read.
        return text.indexOf('\uFFFD') < 0 || Arrays.equals(text.getBytes(UTF_8), bytes) ? text : null;
    }

    /**
     * Refuses a reply with a {@code RESULT} inside it, or with an error in one of its arrays. It looks at the whole
     * reply, since the result type may ignore a part.
     *
     * @param named whether the value lies within a table with names
     */
    static void requireOnlyData(@Nullable Object reply, boolean named) {
        if (reply instanceof List<?> elements) {
            for (int i = 0; i < elements.size(); i++) {
                if (elements.get(i) instanceof LuaTable table) {
                    requireNoFailure(table, named);
                }
                if (!isScalar(elements.get(i))) {
                    requireOnlyData(elements.get(i), named);
                }
            }
        } else if (reply instanceof LuaTable table) {
            boolean byPosition = table.hasOnlyPositions() || (table.isResult() && !table.hasNames());
            Object contents = table.form() != null ? table.meaning() : table.pairs();
            requireOnlyData(contents, named || !(byPosition || table.form() != null));
        }
    }

    private static void requireNoFailure(LuaTable table, boolean named) {
        if (table.isResult()) {
            throw new ConversionFailure(
                    "a RESULT stands inside it, and is understood only as the whole reply. Return it as it is");
        }
        String error = named ? null : table.error();
        if (error != null) {
            throw new ErrorInReply(error, null);
        }
    }

    /** The value for a caller to look at, with nothing dropped. */
    static @Nullable Object natural(@Nullable Object reply) {
        if (reply instanceof LuaTable table) {
            Object meaning = table.form() == null ? table.meaning() : table;
            if (!(meaning instanceof LuaTable)) {
                return natural(meaning);
            }
            if (table.isOnlyError()) {
                return Map.of("err", requireNonNull(table.error()));
            }
            List<?> pairs = natural(table.withoutMapForm().pairs());
            Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
            for (int i = 0; i < pairs.size(); i += 2) {
                entries.put(pairs.get(i), pairs.get(i + 1));
            }
            if (table.isResult()) {
                entries.remove(true);
            }
            return Collections.unmodifiableMap(entries);
        }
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
            if (isOk(bytes)) {
                return "'OK'";
            }
            return Sample.isOfUnknownSize(bytes) ? "a string" : "a string of " + count(bytes.length, "byte");
        }
        if (reply instanceof List<?> elements) {
            if (Sample.isOfUnknownSize(elements)) {
                return "an array";
            }
            return elements.isEmpty() ? "an empty array" : "an array of " + count(elements.size(), "element");
        }
        if (reply instanceof LuaTable table) {
            return describe(table);
        }
        if (reply instanceof Double number) {
            return Double.isFinite(number) && number % 1 != 0 ? "a number with a fraction" : "a number";
        }
        if (reply instanceof Boolean) {
            return "a boolean";
        }
        return reply == null ? "nil" : "an integer";
    }

    private static String describe(LuaTable table) {
        if (table.isSparseArray()) {
            return "an array of more than " + LuaTable.MAX_SPARSE_LENGTH + " elements that is mostly gaps";
        }
        if (table.hasNames()) {
            return table.lastPosition() > 0 ? "a table with both names and positions" : "a table with names";
        }
        return "a table that is no array";
    }

    static List<?> array(@Nullable Object reply, Object type) {
        if (reply instanceof List<?> elements) {
            return elements;
        }
        String remedy = "Return a table, or give this value a meaning with @OnStatus";
        if (reply instanceof LuaTable table) {
            remedy = table.lastPosition() > 0
                    ? "Declare a Map, or return only the positions 1 to n"
                    : "Declare a record or a Map";
        }
        throw unexpected("an array for " + type, reply, remedy);
    }

    static void requirePairs(List<?> elements, Object type) {
        if (elements.size() % 2 != 0) {
            throw unexpected("the pairs of " + type, elements, "Return an even number");
        }
    }

    static ConversionFailure wrongLength(Object type, int expected, int given, boolean afterCode) {
        String place = afterCode ? " after the code" : "";
        String hint = given < expected ? ". Lua keeps no nil at the end of a table: return false in its place" : "";
        return new ConversionFailure("expected " + count(expected, "element") + place + " for " + type + ", got "
                + given + ". Change one to match the other" + hint);
    }

    static ConversionFailure unexpected(Object expected, @Nullable Object reply, String remedy) {
        return new ConversionFailure("expected " + expected + ", got " + describe(reply) + ". " + remedy);
    }

    static String count(int number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
