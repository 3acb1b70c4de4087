package io.github.redisscripts.lua;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites the names in {@code KEYS} and {@code ARGV}. {@code KEYS.stock} becomes {@code KEYS[1]}. A name that stands
 * for a table is moved to a local: {@code ARGV.lines} becomes {@code ARGV_.lines}, so {@code ARGV} stays as it was sent.
 */
public final class NameRewriter {

    private final LuaScript script;
    private final Edits edits;
    private @Nullable String suffix;

    public NameRewriter(LuaScript script, Edits edits) {
        this.script = script;
        this.edits = edits;
    }

    /** The local that must hold the named tables. The script has no variable of this name. */
    public String localOf(Input input) {
        if (suffix == null) {
            suffix = freeSuffix();
        }
        return input + suffix;
    }

    private String freeSuffix() {
        Set<String> taken = new HashSet<>(script.globals().keySet());
        script.all(Kind.DECLARATION).forEach(declaration -> taken.add(declaration.text()));
        String free = "_";
        while (taken.contains(Input.KEYS + free) || taken.contains(Input.ARGV + free)) {
            free += "_";
        }
        return free;
    }

    /**
     * Rewrites these names; others stay. Positions count from 1.
     *
     * @return whether the script reads one of the tables
     */
    public boolean rewrite(Input input, Map<String, Integer> positions, Set<String> tables) {
        boolean readsTable = false;
        for (Node table : Reads.ofTable(script, input)) {
            readsTable |= rewrite(table, input, positions, tables);
        }
        return readsTable;
    }

    private boolean rewrite(Node table, Input input, Map<String, Integer> positions, Set<String> tables) {
        String name = Reads.nameAfter(table);
        if (name == null) {
            return false;
        }
        if (tables.contains(name)) {
            edits.replace(table.start(), table.end(), localOf(input));
            return true;
        }
        Integer position = positions.get(name);
        Node index = table.parent();
        if (position != null && !namesFunction(index)) {
            edits.replace(table.end(), index.end(), "[" + position + "]");
        }
        return false;
    }

    // The name in "function ARGV.x()" cannot have brackets.
    private static boolean namesFunction(Node index) {
        Node name = index;
        while (name.parent().is(Kind.INDEX)) {
            name = name.parent();
        }
        return name.isAssignedTo() && name.parent().parent().is(Kind.ASSIGNMENT, "function");
    }
}
