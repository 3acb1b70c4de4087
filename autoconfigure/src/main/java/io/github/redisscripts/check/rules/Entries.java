package io.github.redisscripts.check.rules;

import io.github.redisscripts.contract.Entry;
import io.github.redisscripts.lua.Access;
import io.github.redisscripts.lua.Input;
import io.github.redisscripts.lua.Kind;
import io.github.redisscripts.lua.LuaScript;
import io.github.redisscripts.lua.Node;
import io.github.redisscripts.lua.Reads;
import io.github.redisscripts.lua.Uses;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.springframework.util.LinkedMultiValueMap;
import org.springframework.util.MultiValueMap;

/** {@code KEYS} or {@code ARGV}: what the method puts in it, and what the script does with it. */
final class Entries {

    private final Input input;
    private final List<? extends Entry> declared;
    private final Map<String, Integer> positions;
    private final Set<String> tables;
    private final Set<String> tablesRead = new HashSet<>();
    private final MultiValueMap<Double, Node> byPosition = new LinkedMultiValueMap<>();
    private final MultiValueMap<String, Node> unresolved = new LinkedMultiValueMap<>();
    private boolean counted;
    private boolean readAsWhole;
    private boolean changed;

    Entries(
            Input input,
            List<? extends Entry> declared,
            Map<String, Integer> positions,
            Set<String> tables,
            LuaScript script) {
        this.input = input;
        this.declared = declared;
        this.positions = positions;
        this.tables = tables;
        List<Node> mentions = new ArrayList<>();
        for (Node name : Reads.ofTable(script, input)) {
            if (name.index() == 0 && name.parent().is(Kind.INDEX)) {
                indexed(name.parent());
            } else {
                mentions.add(name);
            }
        }
        for (Node use : Uses.of(mentions)) {
            if (use.parent().is(Kind.INDEX) && use.index() == 0) {
                indexed(use.parent());
            } else if (use.parent().is(Kind.UNARY, "#")) {
                counted = true;
            } else {
                Node call = use.parent();
                readAsWhole = true;
                changed |= !call.calls("unpack") && !call.calls("ipairs") && !call.calls("pairs");
            }
        }
    }

    private void indexed(Node index) {
        Access access = Access.of(index);
        String name = index.child(1).string();
        changed |= index.isAssignedTo();
        if (access != null && access.position() != null) {
            byPosition.add(access.position(), index);
        } else if (access != null && name != null) {
            Integer position = access.isLiteral() ? positions.get(name) : null;
            if (position != null) {
                byPosition.add(position.doubleValue(), index);
            } else if (access.isLiteral() && tables.contains(name)) {
                tablesRead.add(name);
            } else {
                unresolved.add(name, index);
            }
        } else if (name != null && names().contains(name) && isParameter(index.child(0))) {
            unresolved.add(name, index);
        } else {
            readAsWhole = true;
        }
    }

    // Whether each call of a function passes this very table, so that the parameter is an alias of it.
    private boolean isParameter(Node table) {
        List<Node> arguments =
                table.variable() == null ? List.of() : table.variable().arguments();
        for (Node argument : arguments) {
            if (Input.of(argument) != input) {
                return false;
            }
        }
        return !arguments.isEmpty();
    }

    Input input() {
        return input;
    }

    /** {@code key} or {@code argument}. */
    String noun() {
        return input == Input.KEYS ? "key" : "argument";
    }

    List<? extends Entry> declared() {
        return declared;
    }

    /** The names that Lua can use. */
    List<String> names() {
        return declared.stream()
                .map(Entry::rootName)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }

    /** Whether the script reads the record or spread that an entry belongs to, by its name. */
    boolean isReadAsTable(Entry entry) {
        return tablesRead.contains(entry.rootName());
    }

    boolean spreads() {
        return !declared.isEmpty() && declared.get(declared.size() - 1).spreads();
    }

    /** The places that certainly mean one position, by that position. A declared name counts as its position. */
    Map<Double, List<Node>> byPosition() {
        return byPosition;
    }

    List<Node> at(int position) {
        return byPosition.getOrDefault((double) position, List.of());
    }

    /** The places that use a name which will not be turned into a position, by that name. */
    Map<String, List<Node>> unresolved() {
        return unresolved;
    }

    /** Whether the script asks how many there are. */
    boolean isCounted() {
        return counted;
    }

    /** Whether the script may read any entry, by a computed index or by handing on the table. */
    boolean isReadAsWhole() {
        return readAsWhole;
    }

    /** Whether the script may add or move entries. */
    boolean mayChange() {
        return changed;
    }

    /** Such as {@code ARGV[2] (quantity)}. */
    String label(int position) {
        String name = declared.get(position - 1).name();
        return input + "[" + position + "]" + (name == null ? "" : " (" + name + ")");
    }
}
