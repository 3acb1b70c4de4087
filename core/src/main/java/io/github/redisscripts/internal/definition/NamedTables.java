package io.github.redisscripts.internal.definition;

import io.github.redisscripts.internal.contract.ArgumentShape;
import io.github.redisscripts.internal.contract.ArgumentShape.Component;
import io.github.redisscripts.internal.contract.ArgumentShape.Components;
import io.github.redisscripts.internal.contract.ArgumentShape.Elements;
import io.github.redisscripts.internal.contract.ArgumentShape.Value;
import io.github.redisscripts.internal.contract.ArgumentSpec;
import io.github.redisscripts.internal.contract.Entry;
import io.github.redisscripts.internal.contract.EntryLayout;
import io.github.redisscripts.internal.contract.KeySpec;
import io.github.redisscripts.internal.contract.MethodContract;
import io.github.redisscripts.internal.lua.Bytes;
import io.github.redisscripts.internal.lua.Edits;
import io.github.redisscripts.internal.lua.Input;
import io.github.redisscripts.internal.lua.LuaFragment;
import io.github.redisscripts.internal.lua.LuaScript;
import io.github.redisscripts.internal.lua.NameRewriter;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Writes the Lua that turns the flat {@code KEYS} and {@code ARGV} back into the tables that a script reads by name. It
 * is made from declarations alone, and runs before the script's first line.
 */
final class NamedTables {

    private static final LuaFragment SIZES = LuaFragment.read(NamedTables.class, "spread-sizes.lua");
    private static final LuaFragment STRINGS = LuaFragment.read(NamedTables.class, "spread-strings.lua");
    private static final LuaFragment RANGE = LuaFragment.read(NamedTables.class, "spread-range.lua");
    private static final LuaFragment LIST = LuaFragment.read(NamedTables.class, "spread-list.lua");

    private static final LuaFragment MAP = LuaFragment.read(NamedTables.class, "spread-map.lua");

    private final Input input;
    private final EntryLayout<?> layout;
    private final NameRewriter names;

    /** The functions that the Lua written so far calls. */
    private final Set<String> readers = new TreeSet<>();

    /** The position of the last fixed entry that Lua has been written for. */
    private int position;

    private NamedTables(Input input, EntryLayout<?> layout, NameRewriter names) {
        this.names = names;
        this.input = input;
        this.layout = layout;
    }

    /** Makes the contract's names work in the script. A script that uses none gets no edit. */
    static void rewrite(MethodContract contract, LuaScript script, Edits edits) {
        NameRewriter names = new NameRewriter(script, edits);
        NamedTables keys = new NamedTables(Input.KEYS, contract.keyLayout(), names);
        NamedTables arguments = new NamedTables(Input.ARGV, contract.argumentLayout(), names);
        Map<String, String> locals = new LinkedHashMap<>();
        keys.rewrite(keys.keyFields(contract.keyLayout().spreads()), locals);
        arguments.rewrite(arguments.argumentFields(contract.argumentLayout().declared()), locals);
        if (!locals.isEmpty()) {
            boolean sized = keys.layout.needsSizes() || arguments.layout.needsSizes();
            edits.prepend("local " + String.join(", ", locals.keySet()) + " do " + (sized ? SIZES.oneLine() : "")
                    + String.join("", locals.values()) + "end;");
        }
    }

    /** Adds the statements that fill this input's local, if the script reads one of its fields. */
    private void rewrite(Map<String, String> fields, Map<String, String> locals) {
        if (!names.rewrite(input, layout.positions(), fields.keySet())) {
            return;
        }
        String start =
                layout.spreads().isEmpty() ? "" : "local at = " + layout.fixedCount() + " " + String.join("", readers);
        String given = layout.optionalAfterSpread() == 0 ? "" : "local given = at - size() ";
        locals.put(names.localOf(input), start + given + names.localOf(input) + " = " + table(fields) + " ");
    }

    private Map<String, String> keyFields(List<KeySpec> spreads) {
        Map<String, String> fields = new LinkedHashMap<>();
        spreads.forEach(key -> fields.put(nameOf(key), rangeOrStrings(nameOf(key))));
        return fields;
    }

    private Map<String, String> argumentFields(List<ArgumentSpec> declared) {
        Map<String, String> fields = new LinkedHashMap<>();
        Set<Integer> parameters = new HashSet<>();
        for (ArgumentSpec argument : declared) {
            // A record has an entry for each component.
            if (parameters.add(argument.input().index())) {
                boolean flat = argument.root() instanceof Elements elements
                        ? elements.element() instanceof Value
                        : !(argument.root() instanceof Value
                                || argument.root() instanceof Components
                                || argument.root().keyed());
                String lua = flat ? rangeOrStrings(nameOf(argument)) : outsideSpread(argument.root());
                if (!(argument.root() instanceof Value) || mayBeLeftOut()) {
                    fields.put(nameOf(argument), lua);
                }
            }
        }
        return fields;
    }

    // Only the last spread may lack a name. That spread is listed too, since its size comes before the sizes for ARGV.
    private static String nameOf(Entry entry) {
        return Objects.requireNonNullElse(entry.rootName(), "");
    }

    private boolean mayBeLeftOut() {
        return position > layout.fixedCount() - layout.optionalAfterSpread();
    }

    private String outsideSpread(ArgumentShape shape) {
        if (shape instanceof Value) {
            String entry = input + "[" + ++position + "]";
            return mayBeLeftOut() ? position + " <= given and " + entry + " or nil" : entry;
        }
        return shape instanceof Components record && !record.optional()
                ? table(record.components(), this::outsideSpread)
                : inSpread(shape);
    }

    private String inSpread(ArgumentShape shape) {
        if (shape instanceof Value) {
            return "value()";
        }
        if (shape instanceof Components record) {
            String table = table(record.components(), this::inSpread);
            return record.optional() ? list(record.widthWhenPresent(), table) + "[1]" : table;
        }
        if (shape.keyed()) {
            readers.add(MAP.with("INPUT", input).oneLine());
            return "map(" + count(1) + ")";
        }
        return shape instanceof Elements elements && !(elements.element() instanceof Value)
                ? list(elements.element().width(), inSpread(elements.element()))
                : strings();
    }

    /** A spread that the script only unpacks and counts needs no copy. */
    private String rangeOrStrings(String name) {
        if (!names.readAsRange(input, name)) {
            return strings();
        }
        readers.add(RANGE.oneLine());
        return "range(" + count(1) + ")";
    }

    private String strings() {
        readers.add(STRINGS.with("INPUT", input).oneLine());
        return "strings(" + count(1) + ")";
    }

    private String list(int width, String element) {
        readers.add(LIST.with("INPUT", input).oneLine());
        return "list(" + count(width) + ", function() return " + element + " end)";
    }

    /** The number of elements that the spread has, given the number of entries that each element fills. */
    private String count(int width) {
        return layout.needsSizes() ? "size()" : "(#" + input + " - at) / " + width;
    }

    private static String table(List<Component> components, Function<ArgumentShape, String> value) {
        Map<String, String> fields = new LinkedHashMap<>();
        components.forEach(component -> fields.put(component.name(), value.apply(component.shape())));
        return table(fields);
    }

    // Lua evaluates the fields in order, which is the order in which the spreads are sent.
    private static String table(Map<String, String> fields) {
        return fields.entrySet().stream()
                .map(field -> "[" + Bytes.quoted(field.getKey()) + "] = " + field.getValue())
                .collect(Collectors.joining(", ", "{", "}"));
    }
}
