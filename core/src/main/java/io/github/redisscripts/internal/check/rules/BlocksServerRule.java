package io.github.redisscripts.internal.check.rules;

import io.github.redisscripts.internal.check.facts.Paths;
import io.github.redisscripts.internal.check.facts.RedisCall;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.Binary;
import io.github.redisscripts.internal.lua.Expression.Parentheses;
import io.github.redisscripts.internal.lua.Operator;
import io.github.redisscripts.internal.lua.Statement;
import io.github.redisscripts.internal.lua.Statement.Block;
import io.github.redisscripts.internal.lua.Statement.ConditionalLoop;
import io.github.redisscripts.internal.lua.Statement.While;
import io.github.redisscripts.internal.lua.Variable;
import io.github.redisscripts.internal.lua.values.Flow;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Finds code that keeps every other client waiting, since Redis runs nothing else during a script. */
final class BlocksServerRule extends Rule {

    @Override
    void visitCommand(RedisCall call) {
        if (call.name().equals("KEYS")) {
            warning(
                    call.argument(0),
                    "KEYS walks the whole database while every other client waits."
                            + " Keep the names in a set, or SCAN from the application.");
        } else if (call.name().equals("FLUSHALL") || call.name().equals("FLUSHDB")) {
            warning(
                    call.argument(0),
                    call.name() + " deletes every key, and other clients may wait for that."
                            + " UNLINK the keys that you mean.");
        }
    }

    @Override
    void visitStatement(Statement statement) {
        if (!(statement instanceof ConditionalLoop loop)) {
            return;
        }
        Expression condition = loop.condition();
        Block body = loop.body();
        boolean endsAtOnce = condition.isConstant() && condition.isFalsy() == loop instanceof While;
        // A function of the script's own may also leave the loop, by raising an error.
        if (!endsAtOnce
                && isFixed(condition, body)
                && !Paths.mayLeave(body)
                && !Paths.anyPart(body, part -> Flow.calleeOf(part) != null)) {
            warning(
                    condition,
                    "Nothing in this loop changes its condition or leaves it, so the server would hang."
                            + " Add a break, or a bound.");
        }
    }

    private static boolean isFixed(Expression condition, Block body) {
        Deque<Expression> pending = new ArrayDeque<>(List.of(condition));
        while (!pending.isEmpty()) {
            Expression node = pending.remove();
            Variable variable = node.variable();
            if (variable != null) {
                if (!variable.isFixedDuring(body)) {
                    return false;
                }
            } else if (node instanceof Binary || node instanceof Parentheses || node.is(Operator.NOT)) {
                node.children().forEach(part -> pending.add((Expression) part));
            } else if (!node.isConstant()) {
                return false;
            }
        }
        return true;
    }
}
