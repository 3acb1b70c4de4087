package io.github.redisscripts.check.rules;

import io.github.redisscripts.Reply;
import io.github.redisscripts.check.TypedScript;
import io.github.redisscripts.contract.ResultSpec;
import io.github.redisscripts.lua.Kind;
import io.github.redisscripts.lua.Node;
import io.github.redisscripts.lua.Result;
import io.github.redisscripts.lua.Uses;
import io.github.redisscripts.lua.Variable;
import io.github.redisscripts.lua.types.Type;
import java.util.ArrayList;
import java.util.List;

/**
 * An expression whose value the script may return.
 *
 * @param type what it is when it is returned
 */
record Returned(Result result, Type type) {

    /** None while the reply form is {@code AUTO}. */
    static List<Returned> in(TypedScript typed, ResultSpec spec) {
        List<Returned> all = new ArrayList<>();
        for (Result result :
                spec.reply() == Reply.AUTO ? List.<Result>of() : typed.script().results()) {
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

    Node node() {
        return result.written();
    }

    /** False in a function that branches on a parameter: this script may never pass what leads here. */
    boolean isCertain() {
        Node around = node();
        while (around.isInFunction()) {
            around = around.parent();
            if (around.is(Kind.FUNCTION)) {
                return !Uses.anyIsTested(Uses.ofParameters(around));
            }
        }
        return true;
    }

    /**
     * Whether each alternative of an expression in this return gets here on some path. For a variable that is so unless
     * a condition lies between its assignments and its use, which may let only some of its values pass.
     */
    boolean reachesWithEach(Node expression, Subject subject) {
        Type type = subject.typeOf(expression);
        if (type.single() != null) {
            return true;
        }
        Variable variable = expression.variable();
        Node declaration = variable == null ? null : variable.declaration();
        if (type.isMerged() || variable == null || declaration == null) {
            return !type.isMerged();
        }
        Node use = expression.statement();
        Node block = use.parent();
        boolean isParameter = expression.isParameter() && declaration.parent().parent() == block.parent();
        int lastAssigned = declaration.end();
        boolean besideUse = isParameter || block.contains(declaration);
        for (Node mention : variable.uses()) {
            if (mention.isAssignedTo() && mention.end() < use.start()) {
                besideUse = block.contains(mention) && (besideUse || lastAssigned == declaration.end());
                lastAssigned = mention.end();
            }
        }
        for (Node exit : subject.script().all(Kind.RETURN)) {
            if (exit.start() > lastAssigned && exit.end() <= use.start()) {
                return false;
            }
        }
        return besideUse;
    }
}
