package io.github.redisscripts.internal.check.facts;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.Reply;
import io.github.redisscripts.internal.contract.ResultSpec;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.FunctionLiteral;
import io.github.redisscripts.internal.lua.Statement;
import io.github.redisscripts.internal.lua.Statement.Block;
import io.github.redisscripts.internal.lua.Statement.Return;
import io.github.redisscripts.internal.lua.Variable;
import io.github.redisscripts.internal.lua.values.Flow;
import io.github.redisscripts.internal.lua.values.ReturnSite;
import io.github.redisscripts.internal.lua.values.Type;
import java.util.ArrayList;
import java.util.List;

/**
 * A return site that can be reached, with its type.
 *
 * @param type what it is when it is returned
 */
public record Returned(ReturnSite result, Type type) {

    /** The list is empty while the reply form is {@code AUTO}. */
    public static List<Returned> in(TypedScript typed, ResultSpec spec) {
        List<Returned> all = new ArrayList<>();
        for (ReturnSite result : spec.reply() == Reply.AUTO ? List.<ReturnSite>of() : Flow.returnsOf(typed.script())) {
            Type type = typed.types().of(result.written());
            // A function may give other values to other callers.
            Type leaving = typed.types().of(result.exit());
            type = result.written().isInFunction() ? type.where(value -> leaving.mayEqual(Type.of(value))) : type;
            type = result.onlyIfTrue() ? type.truthy() : type;
            if (!type.isNever() && !leaving.isNever()) {
                all.add(new Returned(result, type));
            }
        }
        return all;
    }

    public Expression node() {
        return result.written();
    }

    /** False in a function that branches on a parameter: this script may never pass what leads here. */
    public boolean isCertain() {
        FunctionLiteral function = node().enclosingFunction();
        return function == null
                || function.parameters().stream()
                        .noneMatch(parameter -> Flow.isTested(
                                requireNonNull(parameter.variable()).uses()));
    }

    /**
     * Whether each alternative of an expression in this return gets here on some path. This holds for a variable unless
     * a condition lies between its assignments and its use. Such a condition may let only some values pass.
     */
    public boolean reachesWithEach(Expression expression, ScriptFacts facts) {
        Type type = facts.typeOf(expression);
        if (type.single() != null) {
            return true;
        }
        Variable variable = expression.variable();
        Expression declaration = variable == null ? null : variable.declaration();
        if (type.isMerged() || variable == null || declaration == null) {
            return !type.isMerged();
        }
        Statement use = expression.statement();
        Block block = use.block();
        boolean isParameter = expression.isParameter() && declaration.parent() == block.parent();
        int lastAssigned = declaration.end();
        boolean besideUse = isParameter || block.contains(declaration);
        for (Expression mention : variable.uses()) {
            if (mention.isAssignedTo() && mention.end() < use.start()) {
                besideUse = block.contains(mention) && (besideUse || lastAssigned == declaration.end());
                lastAssigned = mention.end();
            }
        }
        int assigned = lastAssigned;
        return besideUse
                && facts.script().all(Return.class).stream()
                        .noneMatch(exit -> exit.start() > assigned && exit.end() <= use.start());
    }
}
