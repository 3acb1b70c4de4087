package io.github.redisscripts.definition.numbers;

import io.github.redisscripts.contract.ResultSpec;
import io.github.redisscripts.contract.types.ValueType;
import io.github.redisscripts.definition.numbers.NumberTextPrelude.Precision;
import io.github.redisscripts.lua.Destinations;
import io.github.redisscripts.lua.Edits;
import io.github.redisscripts.lua.Kind;
import io.github.redisscripts.lua.Node;
import io.github.redisscripts.lua.types.Digits;
import io.github.redisscripts.lua.types.Origin;
import io.github.redisscripts.lua.types.Type;
import io.github.redisscripts.lua.types.Types;
import io.github.redisscripts.lua.types.Value;
import io.github.redisscripts.lua.types.ValueKind;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * Rewrites the places where Lua would cut a number to 14 digits: those whose text is returned, and those that a long
 * number of the caller's may reach. A script with neither stays as it is.
 */
final class NumberTextRewriter {

    /** The commands whose integer reply can have more than 14 digits. */
    private static final Set<String> COUNTERS =
            Set.of("INCR", "INCRBY", "DECR", "DECRBY", "HINCRBY", "BITFIELD", "BITFIELD_RO");

    private final Types types;
    private final ResultSpec result;
    private final ArgumentNumbers arguments;
    private final List<Node> operands;

    NumberTextRewriter(ConvertedOperands operands, Types types, ResultSpec result, ArgumentNumbers arguments) {
        this.types = types;
        this.result = result;
        this.arguments = arguments;
        this.operands = operands.toText;
    }

    void rewrite(Edits edits) {
        NumberTextPrelude prelude = new NumberTextPrelude(edits);
        Function<Node, Destinations> finder = Destinations.finder();
        boolean changed = false;
        for (Node operand : operands) {
            changed |= mayLoseDigits(operand) && rewrite(operand, finder, prelude);
        }
        if (changed) {
            prelude.define(arguments.mayBeFractions());
        }
    }

    /** Returns whether the operand needed it. */
    private boolean rewrite(Node operand, Function<Node, Destinations> finder, NumberTextPrelude prelude) {
        boolean fromRedis = numbersIn(operand).all(value -> value.origin() instanceof Origin.Replied);
        Precision stored = arguments.hasDecimal() ? Precision.STORED_DECIMAL : Precision.DEFAULT;
        if (isWholeText(operand)) {
            Destinations destinations = finder.apply(operand.parent());
            List<ValueType> readAs = destinations.returned().stream()
                    .flatMap(place -> ReturnedTypes.at(place, result).stream())
                    .toList();
            if (!readAs.isEmpty()) {
                Precision returned = precisionOf(readAs, fromRedis);
                if (destinations.isUsedElsewhere()) {
                    prelude.write(operand, stored, returned, destinations.returned());
                } else {
                    prelude.write(operand, returned);
                }
                return true;
            }
        }
        if (fromRedis || !arguments.mayBeLong()) {
            return false;
        }
        prelude.write(operand, stored);
        return true;
    }

    private static Precision precisionOf(List<ValueType> readAs, boolean fromRedis) {
        if (readAs.stream().anyMatch(ValueType::isFractional)
                && readAs.stream().noneMatch(type -> type.is(BigDecimal.class))) {
            return Precision.RETURNED_DOUBLE;
        }
        return fromRedis ? Precision.RETURNED_UNCHANGED : Precision.RETURNED_DECIMAL;
    }

    private boolean mayLoseDigits(Node operand) {
        Node origin = operand.origin();
        return !origin.is(Kind.UNARY, "#")
                && !ConvertedOperands.isPosition(origin)
                && !numbersIn(operand).isNever();
    }

    /** The alternatives of an expression that may be numbers of more than 14 digits. */
    private Type numbersIn(Node expression) {
        return types.of(expression)
                .where(value -> (value.is(ValueKind.NUMBER) || value.is(ValueKind.UNKNOWN)) && !isShort(value));
    }

    private boolean isShort(Value value) {
        Double constant = value.number();
        if (constant != null) {
            return Math.abs(constant) < 1e14 && constant == Math.rint(constant);
        }
        if (value.origin() instanceof Origin.Replied reply) {
            return value.digits() == Digits.WHOLE && !COUNTERS.contains(reply.command());
        }
        return ArgumentNumbers.isShort(value);
    }

    /** Whether the operand's parent gives the number's text and nothing else, as {@code n .. ''} does. */
    private static boolean isWholeText(Node operand) {
        Node parent = operand.parent();
        if (parent.is(Kind.BINARY)) {
            return "".equals(parent.child(1 - operand.index()).string());
        }
        return parent.calls("tostring")
                || "%s".equals(parent.child(operand.index() - 1).string());
    }
}
