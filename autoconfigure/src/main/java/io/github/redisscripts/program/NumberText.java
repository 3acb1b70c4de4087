package io.github.redisscripts.program;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.lua.Edits;
import io.github.redisscripts.lua.Expression;
import io.github.redisscripts.lua.Expression.Binary;
import io.github.redisscripts.lua.Expression.FunctionCall;
import io.github.redisscripts.lua.Expression.Index;
import io.github.redisscripts.lua.Expression.MethodCall;
import io.github.redisscripts.lua.Expression.StringLiteral;
import io.github.redisscripts.lua.Formats;
import io.github.redisscripts.lua.Input;
import io.github.redisscripts.lua.LuaScript;
import io.github.redisscripts.lua.NamedResult;
import io.github.redisscripts.lua.Operator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Makes a script write its numbers by the rule of docs/numbers.md. The edits follow from the script's syntax alone, and
 * what a value is, is left to the run.
 *
 * <p>Where the syntax shows that a value becomes text, it goes through {@code __text}. Any other mention of a function
 * that may write numbers goes through {@code __writer}, which knows Lua's own functions by identity. So an alias is
 * covered, and a function of the script's own is left alone.
 */
final class NumberText {

    private static final String FORMAT = "format";

    /** The library of each function that writes numbers. */
    private static final Map<String, String> LIBRARIES =
            Map.of("tostring", "_G", FORMAT, "string", "concat", "table", "encode", "cjson");

    private final LuaScript script;
    private final Edits edits;
    private final Set<String> writers = new TreeSet<>();
    private boolean wrapsOperands;

    private NumberText(LuaScript script, Edits edits) {
        this.script = script;
        this.edits = edits;
    }

    /** Makes the edits. Returns the Lua that must define {@code __writer}; empty if they do not call it. */
    static String rewrite(LuaScript script, Edits edits) {
        NumberText text = new NumberText(script, edits);
        text.rewrite();
        if (text.wrapsOperands) {
            edits.prepend(NumberPrelude.TEXT);
        }
        return text.writers.isEmpty() ? "" : NumberPrelude.writers(text.writers);
    }

    private void rewrite() {
        for (Binary operation : script.all(Binary.class)) {
            if (operation.is(Operator.CONCAT)) {
                operation.operands().forEach(this::operand);
            }
        }
        script.mentionsOf("tostring").forEach(name -> mention(name, Set.of("tostring")));
        for (Index index : script.all(Index.class)) {
            mention(index, functionsAt(index));
        }
        for (MethodCall call : script.all(MethodCall.class)) {
            if (call.method().equals(FORMAT) && !formatted(call.receiverAndArguments())) {
                writers.add(FORMAT);
                edits.wrap(call.receiver(), " __writer(", ", true)");
            }
        }
        // A tail call would take the script's line off the stack, where a writer's error looks for it.
        CallStacks.tailCalls(script)
                .filter(call -> writers.stream().anyMatch(name -> call.calls(libraryOf(name), name)))
                .forEach(call -> edits.wrap(call, "(", ")"));
    }

    private static String libraryOf(String function) {
        return requireNonNull(LIBRARIES.get(function));
    }

    /** The functions that an index may stand for: by its name, or by its library if the name is computed. */
    private static Set<String> functionsAt(Index index) {
        Expression table = index.table().origin();
        String name = index.key().string();
        return table.isGlobal(NamedResult.GLOBAL) || Input.of(table) != null
                ? Set.of()
                : LIBRARIES.keySet().stream()
                        .filter(function -> name != null ? function.equals(name) : table.isGlobal(libraryOf(function)))
                        .collect(Collectors.toSet());
    }

    private void mention(Expression function, Set<String> candidates) {

        if (candidates.isEmpty() || function.isAssignedTo() || function.indexedBy() != null) {
            return;
        }
        FunctionCall call = function.calledBy();
        List<Expression> arguments = call == null ? List.of() : call.arguments();
        if (function.isGlobal("tostring") && !arguments.isEmpty()) {
            operand(arguments.get(0));
        } else if (!function.isMember("string", FORMAT) || !formatted(arguments)) {
            writers.addAll(candidates);
            // The space is for a keyword that touches the expression.
            edits.wrap(function, " __writer(", ")");
        }
    }

    /** Rewrites the values of a format, if it and they are spelled out. Returns whether they are. */
    private boolean formatted(List<Expression> formatAndValues) {
        String format =
                formatAndValues.isEmpty() ? null : formatAndValues.get(0).string();
        List<Boolean> takesText = format == null ? null : Formats.takesText(format);
        if (takesText == null || takesText.size() >= formatAndValues.size()) {
            return takesText != null && !takesText.contains(true);
        }
        for (int i = 0; i < takesText.size(); i++) {
            if (takesText.get(i)) {
                operand(formatAndValues.get(i + 1));
            }
        }
        return true;
    }

    private void operand(Expression value) {
        Expression origin = value.origin();
        if (!(origin instanceof StringLiteral) && !origin.is(Operator.CONCAT) && !origin.calls("tostring")) {
            wrapsOperands = true;
            edits.wrap(value, " __text(", ")");
        }
    }
}
