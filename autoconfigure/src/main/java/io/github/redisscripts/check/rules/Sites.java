package io.github.redisscripts.check.rules;

import io.github.redisscripts.lua.Kind;
import io.github.redisscripts.lua.LuaScript;
import io.github.redisscripts.lua.NamedResult;
import io.github.redisscripts.lua.Node;
import io.github.redisscripts.lua.types.Type;
import io.github.redisscripts.lua.types.Types;
import io.github.redisscripts.lua.types.ValueKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The expressions that can run, sorted once by what they do, so that no rule has to search all of them. */
final class Sites {

    final List<Node> equalities = new ArrayList<>();
    final List<Node> orderings = new ArrayList<>();
    final List<Node> calculations = new ArrayList<>();
    final List<Node> concatenations = new ArrayList<>();
    final List<Node> lengths = new ArrayList<>();
    /** The indexes that may give nil, or that index something other than a table. */
    final List<Node> doubtfulLookups = new ArrayList<>();
    /** The calls and method calls that are no commands. */
    final List<Node> calls = new ArrayList<>();

    private final Types types;
    private final Set<Node> commands;

    Sites(LuaScript script, Types types, Set<Node> commands) {
        this.types = types;
        this.commands = commands;
        for (Kind kind : List.of(Kind.BINARY, Kind.UNARY, Kind.INDEX, Kind.CALL, Kind.METHOD_CALL)) {
            script.all(kind).forEach(this::add);
        }
    }

    private static boolean isResult(Node start) {
        return (start.is(Kind.INDEX) ? start.child(0) : start).isGlobal(NamedResult.GLOBAL);
    }

    private void add(Node node) {
        Type type = types.of(node);
        // The parts of RESULT.Name{...} never run.
        if (type.isNever() || (!node.is(Kind.BINARY) && isResult(node.child(0)))) {
            return;
        }
        if (node.is(Kind.INDEX)) {
            if (type.mayBe(ValueKind.NIL) || !types.of(node.child(0)).has(ValueKind.TABLE)) {
                doubtfulLookups.add(node);
            }
        } else if (node.is(Kind.CALL) || node.is(Kind.METHOD_CALL)) {
            if (!commands.contains(node)) {
                calls.add(node);
            }
        } else {
            switch (node.text()) {
                case "==", "~=" -> equalities.add(node);
                case "<", "<=", ">", ">=" -> orderings.add(node);
                case "+", "-", "*", "/", "%", "^" -> calculations.add(node);
                case ".." -> concatenations.add(node);
                case "#" -> lengths.add(node);
                default -> {}
            }
        }
    }
}
