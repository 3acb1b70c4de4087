package io.github.redisscripts.definition.numbers;

import io.github.redisscripts.contract.ResultSpec;
import io.github.redisscripts.contract.ValueType;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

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
    private final Map<Node, Precision> places = new LinkedHashMap<>();

    NumberTextRewriter(Operands operands, Types types, ResultSpec result, ArgumentNumbers arguments) {
        this.types = types;
        this.result = result;
        this.arguments = arguments;
        for (Node operand : operands.toText) {
            Precision precision = mayLoseDigits(operand) ? precisionOf(operand) : null;
            if (precision != null) {
                places.put(operand, precision);
            }
        }
    }

    void rewrite(Edits edits) {
        if (!places.isEmpty()) {
            edits.prepend(Precision.prelude(arguments.mayBeFractions()));
            places.forEach((operand, precision) -> edits.wrap(operand, precision.before(), precision.after()));
        }
    }

    private boolean mayLoseDigits(Node operand) {
        Node origin = operand.origin();
        return !origin.is(Kind.UNARY, "#")
                && !Operands.isPosition(origin)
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

    private @Nullable Precision precisionOf(Node operand) {
        Destinations destinations = isWholeText(operand) ? Destinations.of(operand.parent()) : null;
        List<ValueType> readAs = destinations == null
                ? List.of()
                : destinations.returned().stream()
                        .flatMap(place -> ReturnedTypes.at(place, result).stream())
                        .toList();
        boolean fromRedis = numbersIn(operand).all(value -> value.origin() instanceof Origin.Replied);
        if (destinations == null || readAs.isEmpty()) {
            if (fromRedis || !arguments.mayBeLong()) {
                return null;
            }
            return arguments.hasDecimal() ? Precision.STORED_DECIMAL : Precision.DEFAULT;
        }
        boolean decimal = readAs.stream().anyMatch(type -> type.is(BigDecimal.class));
        boolean stored = destinations.isUsedElsewhere();
        if (!decimal && readAs.stream().anyMatch(ValueType::isFractional)) {
            return stored ? Precision.STORED_DOUBLE : Precision.RETURNED_DOUBLE;
        }
        if (fromRedis && !stored) {
            return Precision.RETURNED_UNCHANGED;
        }
        return decimal && !stored ? Precision.RETURNED_DECIMAL : Precision.RETURNED;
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
