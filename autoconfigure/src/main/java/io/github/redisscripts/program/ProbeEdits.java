package io.github.redisscripts.program;

import io.github.redisscripts.lua.Edits;
import io.github.redisscripts.lua.Kind;
import io.github.redisscripts.lua.LuaScript;
import io.github.redisscripts.lua.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** The edits that make a script's lines report to the {@link ProbeWrapper}. */
final class ProbeEdits {

    private final LuaScript script;
    private final Edits edits;
    private final List<CoverageCounter> counters = new ArrayList<>();

    private ProbeEdits(LuaScript script, Edits edits) {
        this.script = script;
        this.edits = edits;
    }

    /** Makes the edits, and returns the counters in the order of their numbers. */
    static List<CoverageCounter> make(LuaScript script, Edits edits) {
        ProbeEdits probe = new ProbeEdits(script, edits);
        script.all(Kind.BLOCK).forEach(probe::countStatements);
        script.all(Kind.IF).forEach(probe::countBranches);
        script.all(Kind.REPEAT).forEach(loop -> probe.countCondition(loop.child(1)));
        probe.keepLinesOfCommands();
        return List.copyOf(probe.counters);
    }

    private void countStatements(Node block) {
        for (Node statement : block.children()) {
            // A block as a statement is do ... end, which runs nothing of its own.
            if (!statement.is(Kind.BLOCK)) {
                edits.wrap(statement, count(statement, CoverageCounter.NO_BRANCH) + "; ", "");
            }
        }
    }

    private void countBranches(Node choice) {
        int conditions = choice.size() / 2;
        boolean hasElse = choice.size() % 2 == 1;
        for (int i = 0; i < conditions; i++) {
            if (i > 0) {
                countCondition(choice.child(2 * i));
            }
            Node block = choice.child(2 * i + 1);
            String taken = count(choice, i) + "; ";
            String otherwise = i == conditions - 1 && !hasElse ? " else" + count(choice, conditions) + "; " : "";
            // An empty block ends where it starts, so Edits would put its two parts in the wrong order.
            edits.wrap(block, block.size() == 0 ? taken + otherwise : taken, block.size() == 0 ? "" : otherwise);
        }
        if (hasElse) {
            edits.wrap(choice.child(choice.size() - 1), count(choice, conditions) + "; ", "");
        }
    }

    /** For the condition of an {@code elseif} or an {@code until}, which usually has a line without a statement. */
    private void countCondition(Node condition) {
        // Needs no parentheses: "true and a or b" is "a or b".
        edits.wrap(condition, count(condition, CoverageCounter.NO_BRANCH) + " and ", "");
    }

    /**
     * The probe's {@code redis.call} is a Lua function, so {@code return redis.call(...)} would drop its line from the
     * stack. Tail calls of the script's own functions stay, since a loop may be made of them.
     */
    private void keepLinesOfCommands() {
        Set<String> functions = script.all(Kind.FUNCTION).stream()
                .map(function ->
                        function.parent().is(Kind.FIELD) ? function.parent().child(0) : function.target())
                .filter(Objects::nonNull)
                .map(ProbeEdits::nameOf)
                .collect(Collectors.toSet());
        CallStacks.tailCalls(script)
                .filter(call -> call.is(Kind.CALL) && !call.child(0).origin().is(Kind.FUNCTION))
                .filter(call ->
                        call.callsCommand() || call.callsRedis("log") || !functions.contains(nameOf(call.child(0))))
                .forEach(call -> edits.wrap(call, " __probe.all(", ")"));
    }

    private static String nameOf(Node variableOrField) {
        return (variableOrField.is(Kind.INDEX) ? variableOrField.child(1) : variableOrField).text();
    }

    private String count(Node node, int branch) {
        counters.add(new CoverageCounter(script.locate(node), branch));
        return " __probe.count(" + (counters.size() - 1) + ")";
    }
}
