package io.github.redisscripts.calls;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** A random Lua value with cycles, shared tables, gaps, odd keys and long numbers, and a script that returns it. */
final class LuaGraph {

    private static final List<Object> SCALARS = List.of(
            true,
            false,
            0L,
            1L,
            -7L,
            202612310000001L,
            (1L << 53) - 1,
            0x1p53,
            1e300,
            9.99,
            0.5,
            "",
            "a",
            "42",
            "é".repeat(150));

    private static final List<Object> NAMES = List.of("a", "b", "id");
    private static final List<Object> ODD_KEYS =
            List.of(0L, -1L, 0.5, 999L, 1001L, 202612310000001L, "202612310000001", "1", true);

    /** A table. It equals only itself, as in Lua. */
    static final class Table {
        final Map<Object, Object> entries = new LinkedHashMap<>();
    }

    private final Random random;
    private final List<Table> tables = new ArrayList<>();

    /** Whether a table may be in several places. */
    private final boolean tangled;

    final Object value;

    LuaGraph(Random random) {
        this.random = random;
        this.tangled = random.nextInt(3) == 0;
        Object root = random.nextInt(6) == 0 ? pick(SCALARS) : newTable(3);
        if (tangled && root instanceof Table table) {
            root = random.nextBoolean() ? addLinks(table) : shareInLayers(table);
        }
        this.value = root;
    }

    boolean isTangled() {
        return tangled;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private Table newTable(int depth) {
        Table table = new Table();
        tables.add(table);
        int kind = random.nextInt(6);
        boolean numbers = random.nextInt(4) == 0;
        long position = 0;
        for (int left = random.nextInt(5); left > 0; left--) {
            position += kind == 2 ? 1 + random.nextInt(2) : 1;
            Object key = switch (kind) {
                case 3 -> pick(NAMES);
                case 4 -> random.nextBoolean() ? position : pick(NAMES);
                case 5 -> random.nextBoolean() ? position : pick(ODD_KEYS);
                default -> position;
            };
            boolean nests = depth > 0 && random.nextInt(3) == 0;
            table.entries.put(
                    key, numbers ? (Object) (long) random.nextInt(9) : nests ? newTable(depth - 1) : pick(SCALARS));
        }
        return table;
    }

    private Table addLinks(Table root) {
        for (int links = 1 + random.nextInt(12); links > 0; links--) {
            Table from = pick(tables);
            Object key = random.nextInt(8) == 0
                    ? pick(tables)
                    : random.nextBoolean() ? "link" + links : (Object) (long) links;
            from.entries.put(key, pick(tables));
        }
        return root;
    }

    /** Up to 11 layers that each hold the next up to 9 times: either few copies of the last, or billions. */
    private Table shareInLayers(Table last) {
        Table layer = last;
        boolean few = random.nextBoolean();
        for (int layers = few ? 2 : 11; layers > 0; layers--) {
            Table above = new Table();
            tables.add(above);
            for (int i = 0; i < (few ? 3 : 9); i++) {
                above.entries.put("copy" + i, layer);
            }
            layer = above;
        }
        return layer;
    }

    /** A tree is written as one expression, which needs no walk. Any other value is built by assignments. */
    String script() {
        if (!tangled) {
            return "pcall(cjson.encode, " + expressionOf(value) + ") return " + expressionOf(value);
        }
        StringBuilder lua = new StringBuilder("local t = {} for i = 0, " + tables.size() + " do t[i] = {} end\n");
        for (Table table : tables) {
            table.entries.forEach((key, entry) ->
                    lua.append(referenceTo(table) + "[" + referenceTo(key) + "] = " + referenceTo(entry) + "\n"));
        }
        // The first table is below any layers, which cjson itself would write in full.
        return lua + "pcall(cjson.encode, t[0]) return " + referenceTo(value);
    }

    private String referenceTo(Object any) {
        return any instanceof Table ? "t[" + tables.indexOf(any) + "]" : expressionOf(any);
    }

    private static String expressionOf(Object any) {
        if (any instanceof Table table) {
            return table.entries.entrySet().stream()
                    .map(entry -> "[" + expressionOf(entry.getKey()) + "] = " + expressionOf(entry.getValue()))
                    .collect(joining(", ", "{", "}"));
        }
        return any instanceof String ? "'" + any + "'" : any.toString();
    }
}
