package io.github.redisscripts.lua;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds where a script reads a name in {@code KEYS} or {@code ARGV}, or a part of the table that the name stands for. */
public final class Reads {

    private Reads() {}

    /** The places that mention {@code ARGV} itself. */
    public static List<Node> ofTable(LuaScript script, Input input) {
        return script.globals().getOrDefault(input.name(), List.of());
    }

    /** The position that an element is certainly taken from, or null. */
    public static @Nullable Double positionOf(Node element) {
        return element.is(Kind.INDEX) ? element.child(1).number() : null;
    }

    /** The places that spell out {@code ARGV.name}. */
    public static List<Node> ofName(LuaScript script, Input input, String name) {
        List<Node> reads = new ArrayList<>();
        for (Node table : ofTable(script, input)) {
            if (name.equals(nameAfter(table))) {
                reads.add(table.parent());
            }
        }
        return reads;
    }

    /** The name that is spelled out after a mention of a table, or null. */
    static @Nullable String nameAfter(Node table) {
        Node key = isIndexed(table) ? table.parent().child(1) : null;
        return key != null && key.is(Kind.STRING) ? key.string() : null;
    }

    /** The places that take a field from one of these tables. */
    public static List<Node> ofField(List<Node> tables, String name) {
        return indexes(Uses.of(tables), key -> name.equals(key.string()));
    }

    /** The places that take an element from one of these arrays: by index, in a loop, or with a library function. */
    public static List<Node> ofElements(List<Node> arrays) {
        List<Node> uses = Uses.of(arrays);
        List<Node> elements = new ArrayList<>(indexes(uses, key -> key.string() == null));
        for (Node use : uses) {
            Node call = use.parent();
            if (use.index() != 1 || !call.is(Kind.CALL)) {
                continue;
            }
            Node loop = call.parent().parent();
            if (call.calls("unpack") || call.child(0).isMember("table", "remove")) {
                elements.add(call);
            } else if ((call.calls("ipairs") || call.calls("pairs"))
                    && loop.is(Kind.FOR, "in")
                    && loop.child(0).size() > 1) {
                Variable element = loop.child(0).child(1).variable();
                elements.addAll(element != null ? element.uses : List.of());
            }
        }
        return elements;
    }

    /** The places where the script depends on the positions from {@code first} on. The table's length is not one. */
    public static List<Node> byPosition(LuaScript script, Input input, int first) {
        return Uses.of(ofTable(script, input)).stream()
                .filter(use -> !use.parent().is(Kind.UNARY, "#"))
                .filter(use -> !isIndexed(use) || mayReach(use.parent().child(1), first))
                .toList();
    }

    private static boolean mayReach(Node key, int first) {
        Double position = key.number();
        return position != null ? position >= first : key.string() == null;
    }

    private static List<Node> indexes(List<Node> uses, Predicate<Node> key) {
        return uses.stream()
                .filter(use -> isIndexed(use) && key.test(use.parent().child(1)))
                .map(Node::parent)
                .toList();
    }

    private static boolean isIndexed(Node use) {
        return use.index() == 0 && use.parent().is(Kind.INDEX);
    }
}
