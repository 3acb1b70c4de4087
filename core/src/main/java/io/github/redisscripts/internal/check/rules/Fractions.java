package io.github.redisscripts.internal.check.rules;

import io.github.redisscripts.internal.check.facts.Returned;
import io.github.redisscripts.internal.lua.values.Digits;
import io.github.redisscripts.internal.lua.values.Value;
import io.github.redisscripts.internal.lua.values.ValueKind;

/** Finds a fraction that is returned where the result type needs a whole number. */
record Fractions(Rule rule, Returned returned, boolean proven) {

    /** Reports a fraction in this part, and returns whether there is one. */
    boolean report(ReplyPart part) {
        if (part.type().first(Fractions::isFraction) == null
                || part.type().isMerged()
                || !part.place().needsWholeNumber()
                || !rule.facts.contract.exactNumbers()) {
            return false;
        }
        boolean constant = part.type().certain().isConstant();
        // Where the decoder wants no number at all, its own refusal says more.
        if (!constant && rule.facts.refusalOf(returned.type()) != null) {
            return false;
        }
        rule.report(
                proven,
                part.at(),
                (constant ? "This has" : "This may have")
                        + " a fraction, and the call would then fail after the script has run."
                        + " Round it with math.floor or math.ceil, or declare a double or a BigDecimal.");
        return true;
    }

    static boolean isFraction(Value value) {
        return value.is(ValueKind.NUMBER) && value.digits() == Digits.FRACTION;
    }
}
