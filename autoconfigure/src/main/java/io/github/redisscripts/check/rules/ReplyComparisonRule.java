package io.github.redisscripts.check.rules;

import io.github.redisscripts.check.Findings;
import io.github.redisscripts.check.Rule;
import io.github.redisscripts.check.facts.Mismatched;
import io.github.redisscripts.check.facts.Subject;
import io.github.redisscripts.check.facts.Wording;
import io.github.redisscripts.lua.values.Origin;
import io.github.redisscripts.lua.values.Type;
import io.github.redisscripts.lua.values.ValueKind;

/** A reply compared with something that it can never equal. */
public final class ReplyComparisonRule extends Rule {

    public ReplyComparisonRule(Subject subject, Findings findings) {
        super(subject, findings);
    }

    @Override
    protected void visitMismatch(Mismatched sides) {
        Origin.Replied reply = sides.reply();
        if (reply == null || sides.isMisplacedNot()) {
            return;
        }
        if (sides.other().is(ValueKind.NIL)) {
            findings.warning(sides.comparison(), "A reply is never nil in Lua: " + absence(sides.type(), reply));
        } else if (reply.command().equals("SET")
                && sides.type().has(ValueKind.TABLE)
                && sides.other().is(ValueKind.STRING)) {
            findings.error(
                    sides.comparison(),
                    "SET replies with the table {ok = 'OK'}, or false if it did not set, and neither equals a"
                            + " string. Test the reply itself: if reply then.");
        } else {
            findings.error(sides.comparison(), sides.message());
        }
    }

    private static String absence(Type type, Origin.Replied reply) {
        if (type.has(ValueKind.FALSE)) {
            return "a missing value is false. Test the reply itself: if not reply then.";
        }
        return reply.command() + " always replies with " + Wording.kindOf(type) + ". Test "
                + (type.has(ValueKind.NUMBER) ? "its value." : "what it holds.");
    }
}
