package io.github.redisscripts.lua;

import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Rewrites the names in {@code KEYS} and {@code ARGV}. {@code KEYS.stock} becomes {@code KEYS[1]}. A name that stands
 * for a table is moved to a local: {@code ARGV.lines} becomes {@code ARGV_.lines}, so {@code ARGV} stays as it was sent.
 */
public final class NameRewriter {

    private final LuaScript script;
    private final Edits edits;
    private final String suffix;

    public NameRewriter(LuaScript script, Edits edits) {
        Set<String> taken = Stream.concat(script.all(Kind.NAME).stream(), script.all(Kind.DECLARATION).stream())
                .map(Node::text)
                .collect(Collectors.toSet());
        String free = "_";
        while (taken.contains(Input.KEYS + free) || taken.contains(Input.ARGV + free)) {
            free += "_";
        }
        this.script = script;
        this.edits = edits;
        this.suffix = free;
    }

    /** The local that must hold the named tables. The script has no variable of this name. */
    public String localOf(Input input) {
        return input + suffix;
    }

    /** Rewrites these names; others stay. Positions count from 1. */
    public void rewrite(Input input, Map<String, Integer> positions, Set<String> tables) {
        for (Node index : script.all(Kind.INDEX)) {
            String name = Reads.nameAt(index, input);
            if (name == null) {
                continue;
            }
            Node table = index.child(0);
            Integer position = positions.get(name);
            if (tables.contains(name)) {
                edits.replace(table.start(), table.end(), localOf(input));
            } else if (position != null && !namesFunction(index)) {
                edits.replace(table.end(), index.end(), "[" + position + "]");
            }
        }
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
