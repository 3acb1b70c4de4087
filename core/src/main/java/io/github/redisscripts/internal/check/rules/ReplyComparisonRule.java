package io.github.redisscripts.internal.check.rules;

import io.github.redisscripts.internal.check.facts.NeverEqual;
import io.github.redisscripts.internal.check.facts.UseKind;
import io.github.redisscripts.internal.check.facts.Wording;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.values.Origin;
import io.github.redisscripts.internal.lua.values.Type;
import io.github.redisscripts.internal.lua.values.Value;
import io.github.redisscripts.internal.lua.values.ValueKind;

/** A reply compared with something that it can never equal. */
final class ReplyComparisonRule extends Rule {

    @Override
    void visitNeverEqual(NeverEqual sides) {
        Origin.Replied reply = sides.reply();
        if (reply == null || sides.isMisplacedNot()) {
            return;
        }
        if (sides.other().is(ValueKind.NIL)) {
            warning(sides.comparison(), "A reply is never nil in Lua: " + absence(sides.type(), reply));
        } else if (sides.other().is(ValueKind.FALSE) && !sides.type().mayBeFalsy() && !isYesOrNo(sides.type(), reply)) {
            warning(sides.comparison(), sides.message());
        } else if (reply.command().equals("SET")
                && sides.type().has(ValueKind.TABLE)
                && sides.other().is(ValueKind.STRING)) {
            error(
                    sides.comparison(),
                    "SET replies with the table {ok = 'OK'}, or false if it did not set, and neither equals a"
                            + " string. Test the reply itself: if reply then.");
        } else {
            error(sides.comparison(), sides.message());
        }
    }

    /** In {@code (reply or 0) == 0}, only the default can be equal. */
    @Override
    void visitEquality(Expression side, Expression other) {
        Type type = typeOf(side);
        Value constant = typeOf(other).certain();
        Double number = constant.number();
        // A default such as -1 marks a missing value, and is never stored.
        if (!type.has(ValueKind.STRING) || number == null || number < 0 || type.isMerged()) {
            return;
        }
        Type stored = type.where(value -> !value.equals(constant));
        if (stored.values().size() < type.values().size()
                && stored.all(value -> value.is(ValueKind.STRING) && value.origin() instanceof Origin.Replied)
                && !facts.guards().has(side, UseKind.TYPE)
                && !facts.guards().isComparedWithText(side, constant.toString())) {
            warning(
                    side.parent(),
                    Wording.describe(stored, "This") + " unless it is missing, and a stored '" + constant
                            + "' does not equal " + constant + ". Convert it first: tonumber(reply) or " + constant
                            + ".");
        }
    }

    /**
     * Where the reply 0 means "no", a test for false is a mistake. Elsewhere it is only a guard that is never needed.
     */
    private static boolean isYesOrNo(Type type, Origin.Replied reply) {
        return type.all(Value::isConstant) || reply.command().equals("EXISTS");
    }

    private static String absence(Type type, Origin.Replied reply) {
        if (type.has(ValueKind.FALSE)) {
            return "a missing value is false. Test the reply itself: if not reply then.";
        }
        return reply.command() + " always replies with " + Wording.kindOf(type) + ". Test "
                + (type.has(ValueKind.NUMBER) ? "its value." : "what it holds.");
    }
}
