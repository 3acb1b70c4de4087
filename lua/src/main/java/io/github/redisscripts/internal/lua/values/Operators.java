package io.github.redisscripts.internal.lua.values;

import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.Binary;
import io.github.redisscripts.internal.lua.Expression.Unary;
import io.github.redisscripts.internal.lua.Operator;
import io.github.redisscripts.internal.lua.Statement.NumericFor;
import io.github.redisscripts.internal.lua.Variable;
import org.jspecify.annotations.Nullable;

/**
 * The types that Lua's operators give. An operation that fails gives its usual type, so that one fault does not hide
 * other faults.
 */
final class Operators {

    /** A constant up to this size is taken for a margin on a time, and not for a point in time. */
    private static final double MAX_MARGIN = 1e8;

    private Operators() {}

    static Type get(Type tables, Type keys, BuiltinTypes library) {
        Type indexable = tables.where(
                table -> table.is(ValueKind.TABLE) || table.is(ValueKind.STRING) || table.is(ValueKind.UNKNOWN));
        Type found = indexable.map(table -> keys.map(key -> get(table, key, library)));
        return indexable.isNever() && !tables.isNever()
                ? Type.UNKNOWN
                : found.derivedFrom(tables).derivedFrom(keys);
    }

    private static Type get(Value container, Value key, BuiltinTypes library) {
        Table table = container.table();
        if (table != null) {
            return table.get(key);
        }
        String name = container.is(ValueKind.STRING) ? "string" : container.builtin();
        if (container.is(ValueKind.STRING) && key.is(ValueKind.NUMBER)) {
            return Type.NIL;
        } else if (name != null) {
            return library.member(name, key.identity() instanceof String member ? member : "");
        }
        // A metatable may hand the key to a function.
        key.escape();
        if (container.origin() instanceof Origin.Decoded json && json.field() == null && key.string() != null) {
            return Type.of(Value.UNKNOWN.from(new Origin.Decoded(json.text(), key.string())));
        }
        return partOf(container);
    }

    /** What a table with unknown contents holds. */
    static Type partOf(Value container) {
        return container.equals(AnyInputs.NAMED) ? Type.of(container) : Type.UNKNOWN;
    }

    static void put(Type tables, Type keys, Type values) {
        for (Value container : tables.values()) {
            if (container.identity() instanceof Table table) {
                keys.values().forEach(key -> table.put(key, values));
            } else {
                container.escape();
                keys.escape();
                values.escape();
            }
        }
    }

    static Type unary(Unary operation, Type operand, Heap heap) {
        if (operation.is(Operator.LENGTH)) {
            Value only = operand.single();
            return only != null && only.identity() instanceof String text
                    ? Type.of(Value.number(text.length()))
                    : Type.WHOLE;
        }
        if (mayCallMetamethod(operand, operand, heap)) {
            return Type.UNKNOWN;
        }
        Double number = numberOf(operand);
        return Type.of(number != null ? Value.number(-number) : Value.number(digitsOf(operand)));
    }

    static Type binary(Binary operation, Type left, Type right, Heap heap) {
        if (operation.isEquality()) {
            Type equal = equality(left, right, heap);
            if (operation.is(Operator.EQUAL) || equal.values().size() != 1) {
                return equal;
            }
            return equal.is(ValueKind.TRUE) ? Type.FALSE : Type.TRUE;
        }
        boolean overloaded = mayCallMetamethod(left, right, heap);
        if (operation.isOrdering()) {
            return ordering(operation.operator(), numberOf(left), numberOf(right));
        }
        if (overloaded) {
            return Type.UNKNOWN;
        }
        if (operation.is(Operator.CONCAT)) {
            return Type.STRING;
        }
        return Type.of(Value.number(digitsOf(operation, digitsOf(left), digitsOf(right)))
                .in(measureOf(operation.operator(), left, right)));
    }

    private static Type ordering(Operator operator, @Nullable Double left, @Nullable Double right) {
        if (left == null || right == null) {
            return Type.BOOLEAN;
        }
        boolean holds = switch (operator) {
            case LESS -> left < right;
            case AT_MOST -> left <= right;
            case GREATER -> left > right;
            default -> left >= right;
        };
        return holds ? Type.TRUE : Type.FALSE;
    }

    static Type equality(Type left, Type right, Heap heap) {
        if (left.mayBe(ValueKind.TABLE) && right.mayBe(ValueKind.TABLE)) {
            mayCallMetamethod(left, right, heap);
        }
        if (left.isNever() || right.isNever()) {
            return Type.NEVER;
        }
        if (!left.mayEqual(right)) {
            return Type.FALSE;
        }
        Value constant = right.single();
        return constant != null && left.all(constant::mustEqual) ? Type.TRUE : Type.BOOLEAN;
    }

    /**
     * When this method returns true, it also marks the operands as escaped. Only an escaped table can have a metatable.
     */
    static boolean mayCallMetamethod(Type left, Type right, Heap heap) {
        if (!heap.metatables || !(mayHaveMetatable(left) || mayHaveMetatable(right))) {
            return false;
        }
        left.escape();
        right.escape();
        return true;
    }

    private static boolean mayHaveMetatable(Type type) {
        return type.first(value -> value.is(ValueKind.UNKNOWN) || (value.is(ValueKind.TABLE) && value.table() == null))
                != null;
    }

    /** The digits of the number that arithmetic makes of an operand. */
    static Digits digitsOf(Type operand) {
        Digits digits = Digits.WHOLE;
        for (Value value : operand.values()) {
            if (value.digits() == Digits.FRACTION) {
                return Digits.FRACTION;
            }
            if (!value.isFalsy() && value.digits() != Digits.WHOLE && value.digits() != Digits.NONE) {
                digits = Digits.NUMBER;
            }
        }
        return digits;
    }

    private static Digits digitsOf(Binary operation, Digits left, Digits right) {
        boolean whole = left == Digits.WHOLE && right == Digits.WHOLE;
        boolean oneFraction = (left == Digits.FRACTION) != (right == Digits.FRACTION);
        return switch (operation.operator()) {
            case PLUS, MINUS -> digits(whole, oneFraction);
            // 1.5 * 1000 is usually meant to be whole, and n * 1.5 is not.
            case TIMES -> digits(whole, oneFraction && !isScaledUp(operation));
            case MODULO -> digits(whole, left == Digits.FRACTION);
            case DIVIDE -> dividesEvenly(operation) ? Digits.NUMBER : Digits.FRACTION;
            default -> Digits.NUMBER;
        };
    }

    private static boolean isScaledUp(Binary product) {
        return product.operands().stream()
                .map(Expression::number)
                .anyMatch(factor -> factor != null && factor >= 10 && factor == Math.rint(factor));
    }

    // #pairs / 2 and (n - n % 10) / 10 are whole, and a quotient of constants shows whether it is.
    private static boolean dividesEvenly(Binary quotient) {
        Expression dividend = quotient.left().origin();
        Double divisor = quotient.right().number();
        Double constant = dividend.number();
        if (constant != null && divisor != null) {
            return constant % divisor == 0;
        }
        if (divisor != null && stepsByMultiples(dividend, divisor)) {
            return true;
        }
        if (dividend instanceof Binary difference && difference.is(Operator.MINUS)) {
            return difference.left().origin().is(Operator.LENGTH)
                    || difference.right().origin().is(Operator.MODULO);
        }
        return dividend.is(Operator.LENGTH);
    }

    /**
     * Whether the expression is a loop's counter, maybe plus or minus a constant, and a multiple of the divisor in
     * every round.
     */
    private static boolean stepsByMultiples(Expression dividend, double divisor) {
        Expression name = dividend;
        Double offset = 0.0;
        if (dividend instanceof Binary sum && (sum.is(Operator.PLUS) || sum.is(Operator.MINUS))) {
            name = sum.left().number() == null ? sum.left() : sum.right();
            offset = sum.other(name).number();
        }
        Variable counter = name.origin().variable();
        NumericFor loop = counter == null ? null : counter.countedBy();
        Double first = loop == null ? null : loop.first().number();
        Double step = loop == null ? null : loop.step();
        return first != null
                && step != null
                && offset != null
                && step % divisor == 0
                && (dividend.is(Operator.MINUS) ? first - offset : first + offset) % divisor == 0;
    }

    private static @Nullable Measure measureOf(Operator operator, Type left, Type right) {
        Measure first = left.measure();
        Measure second = right.measure();
        Measure only = first != null ? first : second;
        if (only == null) {
            return null;
        }
        if (first != null && second != null) {
            return first.combine(operator, second);
        }
        Double constant = numberOf(first != null ? right : left);
        return switch (operator) {
            case PLUS, MINUS -> constant != null && Math.abs(constant) < MAX_MARGIN ? only : only.withEitherRole();
            case TIMES -> constant == null ? null : only.times(constant);
            case DIVIDE -> constant == null || first == null ? null : only.times(1 / constant);
            default -> null;
        };
    }

    private static @Nullable Double numberOf(Type type) {
        Value value = type.single();
        return value == null ? null : value.number();
    }

    private static Digits digits(boolean whole, boolean likelyFraction) {
        if (whole) {
            return Digits.WHOLE;
        }
        return likelyFraction ? Digits.FRACTION : Digits.NUMBER;
    }
}
