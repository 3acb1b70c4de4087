package io.github.redisscripts.internal.msgpack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A Lua table whose keys are not just 1 to n. It knows the tables to which Redis gives a meaning.
 *
 * @param pairs keys and values in turn
 * @param scriptsForms the {@link #FORMS} that the script uses. The name of any other form may come from data
 */
public record LuaTable(List<?> pairs, Set<String> scriptsForms) {

    /** The names by which Redis tells a RESP3 value from an array, in the order in which it looks for them. */
    public static final List<String> FORMS = List.of("double", "big_number", "verbatim_string", "map", "set");

    /** An array that is longer may have no more gaps than values. */
    public static final int MAX_SPARSE_LENGTH = 1_000;

    private static final byte[] ERR = bytes("err");
    private static final byte[] OK = bytes("ok");
    private static final byte[] NO_STATISTICS = bytes("ignore_error_stats_update");
    private static final Long FIRST = 1L;

    /** What {@code RESULT} makes of a code and the values that follow it by position. */
    public static LuaTable result(List<?> tuple) {
        return new LuaTable(
                Stream.concat(Stream.of(true, true), pairsOf(tuple).stream()).toList(), Set.of());
    }

    public boolean has(byte[] name) {
        return indexOf(name) >= 0;
    }

    public boolean hasNames() {
        for (int i = 0; i < pairs.size(); i += 2) {
            if (pairs.get(i) instanceof byte[]) {
                return true;
            }
        }
        return false;
    }

    /** Whether it has the key 1. */
    public boolean hasElements() {
        return indexOf(FIRST) >= 0;
    }

    /** Whether {@code RESULT} made it. Its mark is {@code [true] = true}, beside a code at 1. */
    public boolean isResult() {
        return Boolean.TRUE.equals(get(true)) && hasElements();
    }

    /** The text of {@code err}, for which Redis takes the table for an error; or null. */
    public @Nullable String error() {
        return get(ERR) instanceof byte[] text && !isResult() ? new String(text, UTF_8) : null;
    }

    /** Whether it is an error and nothing else, as a failed {@code redis.pcall} gives. */
    public boolean isOnlyError() {
        return pairs.size() <= 4 && error() != null && (pairs.size() == 2 || has(NO_STATISTICS));
    }

    /** Whether it is <code>{ok = text}</code> and nothing else. */
    public boolean isOnlyStatus() {
        return pairs.size() == 2 && get(OK) instanceof byte[];
    }

    /** The RESP3 form that the script means by it, or null if its names are ordinary. */
    public @Nullable String form() {
        return pairs.size() == 2 && !scriptsForms.isEmpty() && pairs.get(0) instanceof byte[] key
                ? scriptsForms.stream()
                        .filter(form -> Arrays.equals(key, bytes(form)) && valueOf(form, pairs.get(1)) != null)
                        .findFirst()
                        .orElse(null)
                : null;
    }

    /** The table inside <code>{map = ...}</code>, if the script means that form; otherwise this table. */
    public LuaTable withoutMapForm() {
        return "map".equals(form()) ? new LuaTable(pairsOf(pairs.get(1)), Set.of()) : this;
    }

    /**
     * What the table stands for: the text of a status, the value of a RESP3 form, or an array with gaps. Any other
     * table stands for itself.
     */
    public Object meaning() {
        String form = form();
        if (form != null) {
            return requireNonNull(valueOf(form, pairs.get(1)));
        }
        if (isOnlyStatus()) {
            return requireNonNull(pairs.get(1));
        }
        return hasOnlyPositions() && !isMostlyGaps() ? elements() : this;
    }

    /** Whether it is an array with gaps, such as <code>{1, nil, 3}</code>. */
    public boolean hasOnlyPositions() {
        for (int i = 0; i < pairs.size(); i += 2) {
            if (positionOf(pairs.get(i)) == 0) {
                return false;
            }
        }
        return true;
    }

    /** Whether its {@linkplain #elements elements} would be too many for the values that it has. */
    public boolean isMostlyGaps() {
        return lastPosition() > Math.max(MAX_SPARSE_LENGTH, pairs.size());
    }

    /** Whether the table has too many gaps to be read as an array. */
    public boolean isSparseArray() {
        return hasOnlyPositions() && isMostlyGaps();
    }

    /** The table's highest key that is a positive integer, or 0. */
    public long lastPosition() {
        long last = 0;
        for (int i = 0; i < pairs.size(); i += 2) {
            last = Math.max(last, positionOf(pairs.get(i)));
        }
        return last;
    }

    private static long positionOf(@Nullable Object key) {
        return key instanceof Long position && position > 0 ? position : 0;
    }

    /** The values at the keys 1, 2 and so on, with null for a gap. The table must not be mostly gaps. */
    public List<?> elements() {
        @Nullable Object[] elements = new Object[Math.toIntExact(lastPosition())];
        for (int i = 0; i < pairs.size(); i += 2) {
            int position = (int) positionOf(pairs.get(i));
            if (position > 0) {
                elements[position - 1] = pairs.get(i + 1);
            }
        }
        return Arrays.asList(elements);
    }

    /** Null if the value has the wrong type for the form. */
    private static @Nullable Object valueOf(String form, @Nullable Object value) {
        boolean table = value instanceof LuaTable || value instanceof List;
        return switch (form) {
            case "double" -> value instanceof Number number ? bytes(textOf(number.doubleValue())) : null;
            case "big_number" -> value instanceof byte[] digits ? digits : null;
            case "verbatim_string" ->
                value instanceof LuaTable parts
                                && parts.get(bytes("format")) instanceof byte[]
                                && parts.get(bytes("string")) instanceof byte[] text
                        ? text
                        : null;
            case "map" -> table ? pairsOf(value) : null;
            default -> table ? keysOf(pairsOf(value)) : null;
        };
    }

    private static String textOf(double number) {
        if (!Double.isFinite(number)) {
            if (Double.isNaN(number)) {
                return "nan";
            }
            return number > 0 ? "inf" : "-inf";
        }
        return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    }

    private static List<?> pairsOf(@Nullable Object table) {
        if (table instanceof LuaTable names) {
            return names.pairs;
        }
        List<@Nullable Object> pairs = new ArrayList<>();
        for (Object element : (List<?>) requireNonNull(table)) {
            pairs.add(pairs.size() / 2 + 1L);
            pairs.add(element);
        }
        return pairs;
    }

    private static List<?> keysOf(List<?> pairs) {
        return IntStream.range(0, pairs.size() / 2)
                .mapToObj(i -> pairs.get(2 * i))
                .toList();
    }

    private @Nullable Object get(Object key) {
        int index = indexOf(key);
        return index < 0 ? null : pairs.get(index + 1);
    }

    private int indexOf(Object key) {
        for (int i = 0; i < pairs.size(); i += 2) {
            if (Objects.deepEquals(key, pairs.get(i))) {
                return i;
            }
        }
        return -1;
    }

    private static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }
}
