package io.github.redisscripts.program;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.lua.Edits;
import io.github.redisscripts.lua.Formats;
import io.github.redisscripts.lua.Input;
import io.github.redisscripts.lua.Kind;
import io.github.redisscripts.lua.LuaScript;
import io.github.redisscripts.lua.NamedResult;
import io.github.redisscripts.lua.Node;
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
        for (Node operation : script.all(Kind.BINARY)) {
            if (operation.text().equals("..")) {
                operation.children().forEach(this::operand);
            }
        }
        script.globals().getOrDefault("tostring", List.of()).forEach(name -> mention(name, Set.of("tostring")));
        for (Node index : script.all(Kind.INDEX)) {
            mention(index, functionsAt(index));
        }
        for (Node call : script.all(Kind.METHOD_CALL)) {
            if (call.text().equals(FORMAT) && !formatted(call.children())) {
                writers.add(FORMAT);
                edits.wrap(call.child(0), " __writer(", ", true)");
            }
        }
        // A tail call would take the script's line off the stack, where a writer's error looks for it.
        CallStacks.tailCalls(script)
                .filter(call -> writers.stream().anyMatch(name -> call.child(0).isMember(libraryOf(name), name)))
                .forEach(call -> edits.wrap(call, "(", ")"));
    }

    private static String libraryOf(String function) {
        return requireNonNull(LIBRARIES.get(function));
    }

    /** The functions that an index may stand for: by its name, or by its library if the name is computed. */
    private static Set<String> functionsAt(Node index) {
        Node table = index.child(0).origin();
        String name = index.child(1).string();
        return table.isGlobal(NamedResult.GLOBAL) || Input.of(table) != null
                ? Set.of()
                : LIBRARIES.keySet().stream()
                        .filter(function -> name != null ? function.equals(name) : table.isGlobal(libraryOf(function)))
                        .collect(Collectors.toSet());
    }

    private void mention(Node function, Set<String> candidates) {
        Node parent = function.parent();
        boolean first = function.index() == 0;
        if (candidates.isEmpty() || function.isAssignedTo() || (first && parent.is(Kind.INDEX))) {
            return;
        }
        List<Node> arguments = first && parent.is(Kind.CALL) ? parent.children().subList(1, parent.size()) : List.of();
        if (function.isGlobal("tostring") && !arguments.isEmpty()) {
            operand(arguments.get(0));
        } else if (!function.isMember("string", FORMAT) || !formatted(arguments)) {
            writers.addAll(candidates);
            // The space is for a keyword that touches the expression.
            edits.wrap(function, " __writer(", ")");
        }
    }

    /** Rewrites the values of a format, if it and they are spelled out. Returns whether they are. */
    private boolean formatted(List<Node> formatAndValues) {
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

    private void operand(Node value) {
        Node origin = value.origin();
        if (!origin.is(Kind.STRING) && !origin.is(Kind.BINARY, "..") && !origin.calls("tostring")) {
            wrapsOperands = true;
            edits.wrap(value, " __text(", ")");
        }
    }
}
