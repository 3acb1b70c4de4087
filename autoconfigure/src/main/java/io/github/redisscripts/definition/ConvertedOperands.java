package io.github.redisscripts.definition;

import io.github.redisscripts.check.RedisCall;
import io.github.redisscripts.check.TypedScript;
import io.github.redisscripts.lua.Formats;
import io.github.redisscripts.lua.Kind;
import io.github.redisscripts.lua.LuaScript;
import io.github.redisscripts.lua.Node;
import io.github.redisscripts.lua.Uses;
import io.github.redisscripts.lua.commands.Invocation;
import io.github.redisscripts.lua.commands.Operand;
import io.github.redisscripts.lua.types.Types;
import io.github.redisscripts.lua.types.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The expressions of a script that Lua or Redis converts between text and number. */
final class ConvertedOperands {

    private static final Set<String> ARITHMETIC = Set.of("+", "-", "*", "/", "%", "^");

    /** Made into a Lua number, or into a score. */
    final List<Node> toNumber = new ArrayList<>();

    /** Tables of scores and members, which are unpacked into {@code ZADD}. */
    final List<Node> scoresAndMembers = new ArrayList<>();

    /** Made into text, with every number inside. */
    final List<Node> toText = new ArrayList<>();

    /** Given to {@code cjson.decode}. */
    final List<Node> decoded = new ArrayList<>();

    private final Types types;

    ConvertedOperands(TypedScript typed) {
        LuaScript script = typed.script();
        this.types = typed.types();
        typed.calls().forEach(this::addScores);
        for (Kind kind : List.of(Kind.BINARY, Kind.UNARY)) {
            for (Node operation : script.all(kind)) {
                if (ARITHMETIC.contains(operation.text())) {
                    toNumber.addAll(operation.children());
                } else if (operation.text().equals("..")) {
                    toText.addAll(operation.children());
                }
            }
        }
        for (Node loop : script.all(Kind.FOR)) {
            if (loop.text().equals("=")) {
                toNumber.addAll(loop.child(1).children());
            }
        }
        for (Node call : script.all(Kind.METHOD_CALL)) {
            if (call.text().equals("format")) {
                addFormatted(call.children());
            }
        }
        for (Node call : script.all(Kind.CALL)) {
            if (call.size() > 1) {
                add(call);
            }
        }
    }

    private void add(Node call) {
        String function = functionOf(call);
        Node first = call.child(1);
        switch (function) {
            case "tonumber" -> {
                if (!onlyTestsForNumber(call)) {
                    toNumber.add(first);
                }
            }
            case "tostring", "cjson.encode", "table.concat" -> toText.add(first);
            case "string.format" -> addFormatted(argumentsOf(call));
            case "cjson.decode" -> decoded.add(first);

            default -> {
                if (function.startsWith("math.")) {
                    toNumber.addAll(argumentsOf(call));
                }
            }
        }
    }

    private static List<Node> argumentsOf(Node call) {
        return call.children().subList(1, call.size());
    }

    private String functionOf(Node call) {
        Value function = types.of(call.child(0)).truthy().single();
        String builtin = function == null ? null : function.builtin();
        if (builtin != null) {
            return builtin;
        }
        // Where the inference has given up, the script's text still names the function.
        Node callee = call.child(0).origin();
        return callee.is(Kind.INDEX)
                ? globalOf(callee.child(0)) + "." + callee.child(1).string()
                : globalOf(callee);
    }

    private static String globalOf(Node expression) {
        Node origin = expression.origin();
        return origin.isGlobal(origin.text()) ? origin.text() : "";
    }

    private static boolean onlyTestsForNumber(Node call) {
        Node other = Uses.comparedWith(call);
        return (Uses.isCondition(call) && !call.parent().is(Kind.BINARY, "or"))
                || (other != null && other.is(Kind.NIL));
    }

    /** @param arguments the format, and then its values */
    private void addFormatted(List<Node> arguments) {
        String format = arguments.get(0).string();
        List<Boolean> takesText = Formats.takesText(format == null ? "" : format);
        for (int i = 0; i < takesText.size() && i + 1 < arguments.size(); i++) {
            (takesText.get(i) ? toText : toNumber).add(arguments.get(i + 1));
        }
    }

    private void addScores(RedisCall call) {
        Invocation invocation = call.invocation();
        for (int position = 1; invocation != null && position < call.size(); position++) {
            if (invocation.mayBe(position, Operand.SCORE) && !invocation.mayBe(position, Operand.TEXT)) {
                toNumber.add(call.argument(position));
            }
        }
        Node last = call.argument(call.size() - 1);
        if (call.name().equals("ZADD") && last.calls("unpack") && last.size() > 1) {
            scoresAndMembers.add(last.child(1));
        }
    }
}
