package io.github.redisscripts.check.rules;

import io.github.redisscripts.check.Prose;
import io.github.redisscripts.check.Sent;
import io.github.redisscripts.check.Spelling;
import io.github.redisscripts.check.rules.Guards.Look;
import io.github.redisscripts.lua.Kind;
import io.github.redisscripts.lua.Node;
import io.github.redisscripts.lua.types.Measure;
import io.github.redisscripts.lua.types.Origin;
import io.github.redisscripts.lua.types.Type;
import io.github.redisscripts.lua.types.Value;
import io.github.redisscripts.lua.types.ValueKind;
import java.util.List;

/** An equality that can never hold, and an ordering that fails or that orders numbers as text. */
final class ComparisonRule implements Rule {

    @Override
    public String id() {
        return "comparison";
    }

    @Override
    public void check(Subject subject, Findings findings) {
        for (Mismatched sides : subject.mismatched()) {
            Sent argument = sides.argument();
            if (sides.isMisplacedNot()) {
                findings.error(
                        sides.comparison(),
                        "Lua reads 'not a == b' as '(not a) == b', and a boolean never equals "
                                + Wording.kindOf(sides.other()) + ". Write a ~= b, or not (a == b).");
            } else if (argument != null && sides.isNeverSent()) {
                findings.error(sides.comparison(), neverSent(argument, sides.other()));
            } else if (sides.reply() == null && !sides.takesArgumentForBoolean()) {
                findings.error(sides.comparison(), sides.message());
            }
        }
        for (Node comparison : subject.sites().orderings) {
            checkOrdering(comparison, subject, findings);
        }
        for (Node comparison : subject.sites().equalities) {
            if (comparison.child(0).is(Kind.TABLE) || comparison.child(1).is(Kind.TABLE)) {
                // Beside a test that works, it does no harm.
                Node other = comparison.child(comparison.child(0).is(Kind.TABLE) ? 1 : 0);
                findings.add(
                        !subject.guards().hasBeside(other, Look.EMPTY),
                        comparison,
                        "Lua compares tables by identity, so a new table equals nothing. Test for an empty one with"
                                + " next(t) == nil.");
            }
        }
    }

    private static String neverSent(Sent argument, Type constant) {
        List<String> sent =
                argument.constants().stream().map(text -> "'" + text + "'").toList();
        String cause = argument.label() + " is never " + constant + ": ";
        if (argument.javaClass() == Boolean.class) {
            return cause + "a boolean arrives as '1' or '0'. Compare it with one of those.";
        }
        String type = argument.javaClass().getSimpleName();
        return sent.isEmpty()
                ? cause + "it is the text of a Java " + type + ". Compare it with such a text."
                : cause + type + " arrives as the name of a constant."
                        + Spelling.suggest(constant.toString(), sent, " It has " + Prose.list(sent) + ".");
    }

    private static void checkOrdering(Node comparison, Subject subject, Findings findings) {
        Type left = ordered(comparison.child(0), subject);
        Type right = ordered(comparison.child(1), subject);
        if (left.isNever() || right.isNever() || left.has(ValueKind.UNKNOWN) || right.has(ValueKind.UNKNOWN)) {
            return;
        }
        if (left.is(ValueKind.STRING) && right.is(ValueKind.STRING)) {
            checkTextOrder(comparison, left, right, subject, findings);
        } else if (!(left.has(ValueKind.NUMBER) && right.has(ValueKind.NUMBER))
                && !(left.has(ValueKind.STRING) && right.has(ValueKind.STRING))) {
            boolean blameLeft = !left.has(ValueKind.NUMBER);
            Type blamed = blameLeft ? left : right;
            findings.error(
                    comparison,
                    Wording.describe(
                                    blamed,
                                    Wording.nameOf(
                                            comparison.child(blameLeft ? 0 : 1),
                                            blameLeft ? "The left side" : "The right side"))
                            + ", and Lua raises an error when it orders that against "
                            + Wording.kindOf(blameLeft ? right : left) + ". "
                            + (blamed.has(ValueKind.STRING) ? "Convert it with tonumber." : "Compare two numbers."));
        }
    }

    /** What an operand is when all goes well: not missing, not an error, and not the default that stands in for it. */
    private static Type ordered(Node operand, Subject subject) {
        Type type = subject.typeOf(operand).truthy();
        if (type.values().size() < 2) {
            return type;
        }
        type = type.where(value -> !(value.origin() instanceof Origin.Failed));
        Type sent = type.where(value -> !value.isLiteral());
        boolean defaulted = !type.isMerged()
                && sent.values().size() < type.values().size()
                && sent.all(value -> value.is(ValueKind.STRING) && value.origin() != null);
        return defaulted && !subject.guards().has(operand, Look.TYPE) ? sent : type;
    }

    private static void checkTextOrder(Node comparison, Type left, Type right, Subject subject, Findings findings) {
        // Against '0' or '', the order of text is also the order of whole numbers.
        if (isZeroOrEmpty(left) || isZeroOrEmpty(right)) {
            return;
        }
        boolean proven = isComputedNumber(left) || isComputedNumber(right);
        boolean likely = (isReply(left) && isNumber(right)) || (isReply(right) && isNumber(left));
        // Numbers beyond 2^53 are rightly compared by their lengths, and then as text.
        if ((proven || likely)
                && !(hasLengthTest(comparison.child(0), subject) && hasLengthTest(comparison.child(1), subject))) {
            findings.add(
                    proven && !isInstant(left) && !isInstant(right),
                    comparison,
                    "Both sides are strings, and Lua orders those as text: '10' comes before '9'."
                            + " Convert both with tonumber.");
        }
    }

    private static boolean hasLengthTest(Node operand, Subject subject) {
        return subject.guards().has(operand, Look.LENGTH);
    }

    private static boolean isZeroOrEmpty(Type type) {
        return type.all(value -> "0".equals(value.string()) || "".equals(value.string()));
    }

    private static boolean isNumber(Type type) {
        return type.all(value -> value.digits().isNumber() || "".equals(value.string()));
    }

    private static boolean isComputedNumber(Type type) {
        return isNumber(type) && !type.all(Value::isConstant);
    }

    private static boolean isReply(Type type) {
        return type.all(value -> value.origin() instanceof Origin.Replied);
    }

    // Today's timestamps all have the same number of digits, so their text is in the right order.
    private static boolean isInstant(Type type) {
        Measure measure = type.measure();
        return measure != null && measure.role() == Measure.Role.INSTANT;
    }
}
