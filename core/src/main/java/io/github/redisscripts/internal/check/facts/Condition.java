package io.github.redisscripts.internal.check.facts;

import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.Parentheses;
import io.github.redisscripts.internal.lua.Operator;
import io.github.redisscripts.internal.lua.Statement.Block;
import io.github.redisscripts.internal.lua.Statement.If;
import org.jspecify.annotations.Nullable;

/**
 * An expression whose truth Lua tests, other than an {@code and}, an {@code or} or a {@code not}.
 *
 * @param negated whether it stands under a {@code not}
 * @param defaulted whether the test only picks a default, as in {@code local n = x or 0}
 */
public record Condition(Expression node, boolean negated, boolean defaulted) {
    /** A chain of operators may be of any length, so a limit keeps the time linear. */
    private static final int MAX_DEPTH = 200;

    /** Null if the expression is not a condition, or consists of other conditions. */
    public static @Nullable Condition at(Expression node) {
        if (isTransparent(node) || node.isEquality() || node.isOrdering()) {
            return null;
        }
        boolean tested = false;
        boolean negated = false;
        // In "a and b or c", a is tested and b is a value.
        boolean decides = false;
        Expression part = node;
        for (int depth = 0; depth < MAX_DEPTH; depth++) {
            tested |= part.isCondition();
            decides |= part.isCondition() && !part.parent().is(Operator.OR);
            negated ^= part.parent().is(Operator.NOT);
            if (!(part.parent() instanceof Expression outer && isTransparent(outer))) {
                return tested ? new Condition(node, negated, !decides) : null;
            }
            part = outer;
        }
        return null;
    }

    private static boolean isTransparent(Expression node) {
        return node instanceof Parentheses || node.isLogical() || node.is(Operator.NOT);
    }

    /** Whether the condition is the {@code b} of {@code a and b or c}, which the script assumes to be true. */
    public boolean isChosenValue() {
        return defaulted && !node.isCondition() && node.parent().is(Operator.AND);
    }

    /** The block that runs when the condition is true, if nothing else depends on the condition; else null. */
    public @Nullable Block onlyBlock() {
        return !negated
                        && node.statement() instanceof If choice
                        && choice.branches().size() == 1
                        && choice.otherwise() == null
                ? choice.then()
                : null;
    }
}
