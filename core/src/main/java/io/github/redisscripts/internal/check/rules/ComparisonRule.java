package io.github.redisscripts.internal.check.rules;

import io.github.redisscripts.internal.check.facts.InputOrigin;
import io.github.redisscripts.internal.check.facts.NeverEqual;
import io.github.redisscripts.internal.check.facts.SerializedScalar;
import io.github.redisscripts.internal.check.facts.Spelling;
import io.github.redisscripts.internal.check.facts.UseKind;
import io.github.redisscripts.internal.check.facts.Wording;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.Binary;
import io.github.redisscripts.internal.lua.Expression.TableConstructor;
import io.github.redisscripts.internal.lua.values.Origin;
import io.github.redisscripts.internal.lua.values.Type;
import io.github.redisscripts.internal.lua.values.ValueKind;
import java.util.List;

/** An equality that can never hold, and an ordering that fails or that orders numbers as text. */
final class ComparisonRule extends Rule {

    @Override
    void visitNeverEqual(NeverEqual sides) {
        InputOrigin argument = sides.argument();
        if (sides.isMisplacedNot()) {
            error(
                    sides.comparison(),
                    "Lua reads 'not a == b' as '(not a) == b', and a boolean never equals "
                            + Wording.kindOf(sides.other()) + ". Write a ~= b, or not (a == b).");
        } else if (argument != null && sides.isNeverSent()) {
            error(sides.comparison(), neverSent(argument, sides.other()));
        } else if (sides.reply() == null && !sides.takesArgumentForBoolean()) {
            error(sides.comparison(), sides.message());
        }
    }

    @Override
    void visitEquality(Expression side, Expression other) {
        String text = typeOf(other).certain().string();
        SerializedScalar serialized = text != null ? SerializedScalar.of(typeOf(side), facts) : null;
        if (text != null && serialized != null && !serialized.mayBe(text)) {
            // A second comparison may have the written form.
            boolean covered = facts.operations.stream()
                    .filter(operation ->
                            operation.isEquality() && side.statement().contains(operation))
                    .flatMap(operation -> operation.operands().stream())
                    .map(Expression::string)
                    .anyMatch(spelled -> spelled != null && !spelled.isEmpty() && serialized.mayBe(spelled));
            report(!covered, side.parent(), serialized.message("is never '" + text + "'"));
        }
        if (other instanceof TableConstructor) {
            // Beside a test that works, this comparison does no harm.
            report(
                    !facts.guards().hasBeside(side, UseKind.EMPTY),
                    side.parent(),
                    "Lua compares tables by identity, so a new table equals nothing. Test for an empty table with next(t) == nil.");
        }
    }

    private static String neverSent(InputOrigin argument, Type constant) {
        List<String> sent =
                argument.constants().stream().map(text -> "'" + text + "'").toList();
        String cause = argument.label() + " is never " + constant + ": ";
        if (argument.javaClass() == Boolean.class) {
            return cause + "a boolean arrives as '1' or '0'. Compare it with '1' or '0'.";
        }
        String type = argument.javaClass().getSimpleName();
        return sent.isEmpty()
                ? cause + "it is the text of a Java " + type + ". Compare it with such a text."
                : cause + type + " arrives as the name of a constant."
                        + Spelling.suggest(constant.toString(), sent, " It has " + Wording.list(sent) + ".");
    }

    @Override
    void visitBinary(Binary comparison) {
        if (!comparison.isOrdering()) {
            return;
        }
        Type left = ordered(comparison.left());
        Type right = ordered(comparison.right());
        if (left.isNever() || right.isNever() || left.has(ValueKind.UNKNOWN) || right.has(ValueKind.UNKNOWN)) {
            return;
        }
        if (left.is(ValueKind.STRING) && right.is(ValueKind.STRING)) {
            new TextOrder(this).check(comparison, left, right);
        } else if (!(left.has(ValueKind.NUMBER) && right.has(ValueKind.NUMBER))
                && !(left.has(ValueKind.STRING) && right.has(ValueKind.STRING))) {
            boolean blameLeft = !left.has(ValueKind.NUMBER);
            Type blamed = blameLeft ? left : right;
            Type other = blameLeft ? right : left;
            Expression side = blameLeft ? comparison.left() : comparison.right();
            String remedy = blamed.has(ValueKind.STRING) ? "Convert it with tonumber." : "Compare two numbers.";
            error(
                    comparison,
                    Wording.describeSide(blamed, comparison, side)
                            + ", and Lua raises an error when it orders that against " + Wording.kindOf(other) + ". "
                            + remedy);
        }
    }

    /** What an operand is when all goes well: not missing, not an error, and not the default that stands in for it. */
    private Type ordered(Expression operand) {
        Type type = typeOf(operand).truthy();
        if (type.values().size() < 2) {
            return type;
        }
        type = type.where(value -> !(value.origin() instanceof Origin.Failed));
        Type sent = type.where(value -> !value.isLiteral());
        boolean defaulted = !type.isMerged()
                && sent.values().size() < type.values().size()
                && sent.all(value -> value.is(ValueKind.STRING) && value.origin() != null);
        return defaulted && !facts.guards().has(operand, UseKind.TYPE) ? sent : type;
    }
}
