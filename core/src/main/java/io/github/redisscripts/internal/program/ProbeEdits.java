package io.github.redisscripts.internal.program;

import io.github.redisscripts.internal.lua.Edits;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.FunctionCall;
import io.github.redisscripts.internal.lua.Expression.FunctionLiteral;
import io.github.redisscripts.internal.lua.Expression.Index;
import io.github.redisscripts.internal.lua.Expression.Name;
import io.github.redisscripts.internal.lua.Expression.StringLiteral;
import io.github.redisscripts.internal.lua.Field;
import io.github.redisscripts.internal.lua.LuaNode;
import io.github.redisscripts.internal.lua.LuaScript;
import io.github.redisscripts.internal.lua.Statement;
import io.github.redisscripts.internal.lua.Statement.Block;
import io.github.redisscripts.internal.lua.Statement.If;
import io.github.redisscripts.internal.lua.Statement.Repeat;
import io.github.redisscripts.internal.lua.values.Flow;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** The edits that make a script's lines report to the {@link ProbeWrapper}. */
record ProbeEdits(LuaScript script, Edits edits, String probe, List<CoverageCounter> counters) {

    /** Makes the edits, and returns the counters in the order of their numbers. */
    static List<CoverageCounter> make(LuaScript script, Edits edits, HelperNames helpers) {
        ProbeEdits probe = new ProbeEdits(script, edits, helpers.of("probe"), new ArrayList<>());
        script.all(Block.class).forEach(probe::countStatements);
        script.all(If.class).forEach(probe::countBranches);
        script.all(Repeat.class).forEach(loop -> probe.countCondition(loop.condition()));
        probe.keepLinesOfCommands();
        return List.copyOf(probe.counters);
    }

    private void countStatements(Block block) {
        for (Statement statement : block.statements()) {
            // A block as a statement is do ... end, which runs nothing of its own.
            if (!(statement instanceof Block)) {
                edits.wrap(statement, count(statement, CoverageCounter.NO_BRANCH) + "; ", "");
            }
        }
    }

    private void countBranches(If choice) {
        int conditions = choice.branches().size();
        Block last = choice.otherwise();
        for (int i = 0; i < conditions; i++) {
            if (i > 0) {
                countCondition(choice.branches().get(i).condition());
            }
            Block block = choice.branches().get(i).body();
            String taken = count(choice, i) + "; ";
            String otherwise = i == conditions - 1 && last == null ? " else" + count(choice, conditions) + "; " : "";
            // An empty block ends where it starts, so Edits would put its two parts in the wrong order.
            if (block.statements().isEmpty()) {
                edits.wrap(block, taken + otherwise, "");
            } else {
                edits.wrap(block, taken, otherwise);
            }
        }
        if (last != null) {
            edits.wrap(last, count(choice, conditions) + "; ", "");
        }
    }

    /** For the condition of an {@code elseif} or an {@code until}, which usually has a line without a statement. */
    private void countCondition(Expression condition) {
        // Needs no parentheses: "true and a or b" is "a or b".
        edits.wrap(condition, count(condition, CoverageCounter.NO_BRANCH) + " and ", "");
    }

    /**
     * The probe's {@code redis.call} is a Lua function, so {@code return redis.call(...)} would drop its line from the
     * stack. Tail calls of the script's own functions stay, since a loop may be made of them.
     */
    private void keepLinesOfCommands() {
        Set<String> functions = script.all(FunctionLiteral.class).stream()
                .map(function -> function.parent() instanceof Field field ? field.key() : function.target())
                .filter(Objects::nonNull)
                .map(ProbeEdits::nameOf)
                .collect(Collectors.toSet());
        ReplyWrapper.tailCalls(script)
                .filter(call -> call instanceof FunctionCall && Flow.calleeOf(call) == null)
                .filter(call -> call.callsCommand()
                        || call.callsRedis("log")
                        || !functions.contains(nameOf(((FunctionCall) call).function())))
                .forEach(call -> edits.wrap(call, " " + probe + ".all(", ")"));
    }

    private static String nameOf(Expression variableOrField) {
        Expression name = variableOrField instanceof Index index ? index.key() : variableOrField;
        if (name instanceof Name variable) {
            return variable.text();
        }
        return name instanceof StringLiteral key ? key.bytes() : "";
    }

    private String count(LuaNode node, int branch) {
        counters.add(new CoverageCounter(script.locate(node), branch));
        return " " + probe + ".count(" + (counters.size() - 1) + ")";
    }
}
