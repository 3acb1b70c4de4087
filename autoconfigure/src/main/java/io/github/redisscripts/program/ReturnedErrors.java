package io.github.redisscripts.program;

import io.github.redisscripts.lua.Input;
import io.github.redisscripts.lua.Kind;
import io.github.redisscripts.lua.LuaScript;
import io.github.redisscripts.lua.Node;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;

/**
 * Decides whether a script can return an error, so that the many that cannot are sent without a wrapper. When unsure,
 * it says that the script can.
 */
final class ReturnedErrors {

    /** A script that uses one of these can change what any expression means, so nothing can be proved about it. */
    private static final Set<String> REFLECTION =
            Set.of("setmetatable", "getmetatable", "rawset", "setfenv", "getfenv", "loadstring", "load", "_G");

    private final LuaScript script;
    private final boolean storesFields;

    ReturnedErrors(LuaScript script) {
        this.script = script;
        this.storesFields = script.all(Kind.INDEX).stream().anyMatch(Node::isAssignedTo);
    }

    boolean arePossible() {
        if (script.all(Kind.NAME).stream()
                .anyMatch(
                        name -> name.variable() == null && (name.isAssignedTo() || REFLECTION.contains(name.text())))) {
            return true;
        }
        Deque<Node> values = new ArrayDeque<>();
        script.all(Kind.RETURN).stream()
                .filter(exit -> !exit.isInFunction() && exit.size() > 0)
                .forEach(exit -> values.add(exit.child(0)));
        Set<Node> seen = new HashSet<>();
        while (!values.isEmpty()) {
            Node value = values.remove().origin();
            if (value.is(Kind.BINARY, "and") || value.is(Kind.BINARY, "or")) {
                value.children().stream().filter(seen::add).forEach(values::add);
            } else if (mayBeError(value)) {
                return true;
            }
        }
        return false;
    }

    private boolean mayBeError(Node value) {
        return switch (value.kind()) {
            case NIL, TRUE, FALSE, NUMBER, STRING, BINARY, UNARY -> false;
            case TABLE ->
                (storesFields && !value.parent().is(Kind.RETURN))
                        || value.children().stream().anyMatch(item -> item.is(Kind.FIELD));
            case CALL ->
                !value.calls("tonumber") && !value.calls("tostring") && (storesFields || !value.callsRedis("call"));
            case INDEX -> storesFields || Input.of(value.child(0)) == null;
            default -> true;
        };
    }
}
