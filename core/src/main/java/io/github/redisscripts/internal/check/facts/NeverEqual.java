package io.github.redisscripts.internal.check.facts;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.Binary;
import io.github.redisscripts.internal.lua.Expression.Operation;
import io.github.redisscripts.internal.lua.Operator;
import io.github.redisscripts.internal.lua.commands.ReplyType;
import io.github.redisscripts.internal.lua.values.Origin;
import io.github.redisscripts.internal.lua.values.Table;
import io.github.redisscripts.internal.lua.values.Type;
import io.github.redisscripts.internal.lua.values.Value;
import io.github.redisscripts.internal.lua.values.ValueKind;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An {@code ==} or {@code ~=} whose sides can never be equal, and that has no working test beside it.
 *
 * @param operand the side that is not a literal, or else the left side
 */
public record NeverEqual(Binary comparison, Expression operand, Type type, Type other) {

    /** The values that a cautious script may test for, because they can mean that a value is absent. */
    private static final Set<String> ABSENCE = Set.of("", "nil", "null");

    public static List<NeverEqual> in(ScriptFacts facts) {
        return facts.operations.stream()
                .filter(Operation::isEquality)
                .flatMap(equality -> Stream.ofNullable(of((Binary) equality, facts)))
                .filter(sides -> !facts.tellsCallsApartBy(sides.operand) && !sides.isHarmless(facts))
                .toList();
    }

    private static @Nullable NeverEqual of(Binary comparison, ScriptFacts facts) {
        Type left = facts.typeOf(comparison.left());
        Type right = facts.typeOf(comparison.right());
        if (left.isNever() || right.isNever() || left.mayEqual(right)) {
            return null;
        }
        boolean swap = left.all(Value::isLiteral) && !comparison.left().is(Operator.NOT);
        Type type = swap ? right : left;
        // The message is about the real values, so an initial or default literal is left out.
        Type given = type.where(value -> !value.isLiteral() || value.isFalsy());
        boolean defaulted =
                !type.isMerged() && given.first(value -> value.origin() != null && !value.isFalsy()) != null;
        Expression operand = swap ? comparison.right() : comparison.left();
        Type other = swap ? left : right;
        return new NeverEqual(comparison, operand, defaulted ? given : type, other);
    }

    /** Whether the comparison is {@code not a == b}, which Lua reads as {@code (not a) == b}. */
    public boolean isMisplacedNot() {
        return operand.is(Operator.NOT) && operand == comparison.left() && !isBoolean(other);
    }

    /** The reply that one side is, or is part of. */
    public Origin.@Nullable Replied reply() {
        Value value = type.or(other).first(any -> any.origin() instanceof Origin.Replied);
        return value == null ? null : (Origin.Replied) value.origin();
    }

    /** The argument that the operand certainly is. */
    public @Nullable InputOrigin argument() {
        return InputOrigin.of(type);
    }

    /** Whether a boolean argument is compared with a boolean of Lua. */
    public boolean takesArgumentForBoolean() {
        InputOrigin sent = argument();
        return sent != null && sent.javaClass() == Boolean.class && isBoolean(other);
    }

    /** Whether both sides are strings, and the argument is never sent as the string on the other side. */
    public boolean isNeverSent() {
        InputOrigin sent = argument();
        Value constant = other.certain();
        String text = constant.string();
        if (sent == null || text == null || !type.truthy().is(ValueKind.STRING)) {
            return false;
        }
        // An earlier test may have ruled out a value that the method does send.
        return sent.constants().isEmpty()
                ? !Value.string(sent.digits()).mayEqual(constant)
                : !sent.constants().contains(text);
    }

    private static boolean isBoolean(Type type) {
        return type.all(value -> value.is(ValueKind.TRUE) || value.is(ValueKind.FALSE));
    }

    private boolean isHarmless(ScriptFacts facts) {
        if (isMisplacedNot()) {
            return false;
        }
        if (type.all(Value::isLiteral) || type.truthy().isNever()) {
            // A script may compare two constants on purpose, to switch a feature on or off. Another rule reports a
            // value that is always nil.
            return true;
        }
        if (other.truthy().isNever()) {
            return isHarmlessTestForAbsence(facts);
        }
        Value constant = other.certain();
        if (constant.string() != null && ABSENCE.contains(constant.string())) {
            return true;
        }
        if (type.truthy().first(value -> other.has(value.kind())) != null && !isNeverSent()) {
            return true;
        }
        Guards guards = facts.guards();
        if (guards.has(operand, UseKind.TYPE) || (type.has(ValueKind.TABLE) && guards.has(operand, UseKind.STATUS))) {
            return true;
        }
        return constant.isConstant()
                ? guards.hasSynonym(operand, constant)
                : guards.hasBeside(operand, UseKind.COMPARED);
    }

    private boolean isHarmlessTestForAbsence(ScriptFacts facts) {
        boolean mayBeFalse = type.has(ValueKind.FALSE);
        if (!other.has(ValueKind.FALSE)) {
            // A needless test for nil is harmless, unless the script has no other test of that reply.
            boolean isReply = type.all(
                    value -> value.origin() instanceof Origin.Replied || value.origin() instanceof Origin.Failed);
            Origin.Replied reply = reply();
            if (!isReply || reply == null || (!mayBeFalse && reply.element() != 0)) {
                return true;
            }
            return facts.guards().has(operand, UseKind.TRUTH, UseKind.TYPE)
                    || (!mayBeFalse && facts.guards().has(operand, UseKind.COMPARED, UseKind.EMPTY, UseKind.USED));
        }
        if (!other.all(Value::isLiteral) || type.first(value -> value.origin() != null) == null) {
            return true;
        }
        Guards guards = facts.guards();
        return guards.has(operand, UseKind.TRUTH, UseKind.TYPE, UseKind.EMPTY)
                || guards.hasBeside(operand, UseKind.NIL)
                || guards.hasBeside(operand, UseKind.COMPARED);
    }

    /** The cause and the remedy, where the two sides are of different kinds. */
    public String message() {
        String cause = Wording.describeSide(type, comparison, operand)
                + ", which never equals " + (isBoolean(other) && other.single() != null ? other : Wording.kindOf(other))
                + ". ";
        Value constant = other.certain();
        if (type.truthy().is(ValueKind.STRING) && other.has(ValueKind.NUMBER)) {
            return cause + "Convert it with tonumber"
                    + (constant.isConstant() ? ", or compare it with '" + constant + "'." : ".");
        }
        if (type.has(ValueKind.NUMBER) && other.has(ValueKind.STRING)) {
            boolean spelled = constant.isConstant() && constant.digits().isNumber();
            return cause + (spelled ? "Remove the quotes." : "Convert the string with tonumber.");
        }
        if (type.has(ValueKind.TABLE)) {
            Table table = requireNonNull(type.first(value -> value.is(ValueKind.TABLE)))
                    .table();
            if (table != null && table.reply() instanceof ReplyType.Status) {
                return cause
                        + (type.has(ValueKind.FALSE)
                                ? "Test the reply itself: if reply then."
                                : "Compare its field: reply.ok.");
            }
            return cause + "Test its length with #, or compare one of its elements.";
        }
        return cause
                + (type.mayBeFalsy()
                        ? "Test the value itself: if value then."
                        : "Compare it with " + Wording.kindOf(type) + ".");
    }
}
