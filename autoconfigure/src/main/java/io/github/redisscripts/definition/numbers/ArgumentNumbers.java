package io.github.redisscripts.definition.numbers;

import io.github.redisscripts.check.Sent;
import io.github.redisscripts.codec.arguments.NumberUse;
import io.github.redisscripts.contract.ArgumentShape;
import io.github.redisscripts.contract.MethodContract;
import io.github.redisscripts.contract.types.ValueType;
import io.github.redisscripts.lua.Kind;
import io.github.redisscripts.lua.Node;
import io.github.redisscripts.lua.Uses;
import io.github.redisscripts.lua.types.Table;
import io.github.redisscripts.lua.types.Type;
import io.github.redisscripts.lua.types.Types;
import io.github.redisscripts.lua.types.Value;
import io.github.redisscripts.lua.types.ValueKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds the arguments that a script makes numbers of. */
final class ArgumentNumbers {

    private static final List<Class<?>> SHORT_TYPES =
            List.of(Integer.class, Short.class, Byte.class, Float.class, Boolean.class);

    private final Types types;
    private final Set<ArgumentShape.Value> mapKeys = identitySet();
    private final Set<ArgumentShape.Value> converted = identitySet();
    private final Set<ArgumentShape.Value> decoded = identitySet();

    /** @param reads gives the expressions that spell out an argument */
    ArgumentNumbers(
            MethodContract contract,
            ConvertedOperands operands,
            Types types,
            Function<ArgumentShape.Value, List<Node>> reads) {
        this.types = types;
        contract.arguments().forEach(argument -> addMapKeys(argument.shape()));
        Set<Node> untracked = new HashSet<>();
        for (Node operand : operands.toNumber) {
            converted.addAll(argumentsAt(operand));
            if (types.of(operand).has(ValueKind.UNKNOWN)) {
                untracked.add(operand);
            }
        }
        operands.scoresAndMembers.forEach(this::addScore);
        operands.decoded.forEach(operand -> decoded.addAll(argumentsAt(operand)));

        // Where the type of an operand is unknown, look in the script's text for a direct use of the argument.
        if (!untracked.isEmpty()) {
            contract.arguments().stream()
                    .flatMap(argument -> argument.shape().values())
                    .filter(this::isNumber)
                    .filter(value -> Uses.of(reads.apply(value)).stream().anyMatch(untracked::contains))
                    .forEach(converted::add);
        }
    }

    // A contract has one object for each value, and a record's own hash would walk all its parts.
    private static Set<ArgumentShape.Value> identitySet() {
        return Collections.newSetFromMap(new IdentityHashMap<>());
    }

    NumberUse useOf(ArgumentShape.Value argument, PrintedNumbers printed) {
        return new NumberUse(
                converted.contains(argument),
                printed.includes(argument),
                decoded.contains(argument) ? printed.documentOf(argument) : null);
    }

    /** Whether the script may get a number of more than 14 digits from its caller. */
    boolean mayBeLong() {
        return asNumbers().anyMatch(type -> !isShort(type));
    }

    /** Whether it may get such a number that has a fraction. */
    boolean mayBeFractions() {
        return asNumbers()
                .anyMatch(
                        type -> !isShort(type) && !type.is(Long.class) && !type.is(BigInteger.class) && !type.isTime());
    }

    boolean hasDecimal() {
        return asNumbers().anyMatch(type -> type.is(BigDecimal.class));
    }

    /** Whether the value is an argument whose type has at most 14 digits. */
    static boolean isShort(Value value) {
        ArgumentShape.Value argument = value.origin() instanceof Sent sent ? sent.argument() : null;
        return argument != null && isShort(argument.type());
    }

    private static boolean isShort(ValueType type) {
        return SHORT_TYPES.stream().anyMatch(type::is);
    }

    private Stream<ValueType> asNumbers() {
        return Stream.concat(converted.stream(), decoded.stream()).map(ArgumentShape.Value::type);
    }

    private void addMapKeys(ArgumentShape shape) {
        if (shape instanceof ArgumentShape.Pairs pairs) {
            mapKeys.add(pairs.key());
        }
        shape.parts().forEach(this::addMapKeys);
    }

    /**
     * The arguments that an expression stands for. With a computed index, as in {@code ARGV[i]}, it may be any of
     * several. Only those with a number type count then, because refusing a long id that merely stands next to a number
     * would break a working script.
     */
    private List<ArgumentShape.Value> argumentsAt(Node expression) {
        Type type = types.of(expression);
        List<Sent> candidates = new ArrayList<>();
        boolean spread = false;
        for (Value value : type.values()) {
            if (value.origin() instanceof Sent sent && !candidates.contains(sent)) {
                candidates.add(sent);
                spread |= sent.isSpread();
            }
        }
        if (type.isMerged() && spread) {
            // If the method has a spread, a loop over ARGV is taken to read only that.
            candidates.removeIf(sent -> !sent.isSpread());
        }
        boolean certain = (!type.isMerged() || candidates.size() == 1) && !(spread && picksSomeElements(expression));
        List<ArgumentShape.Value> arguments = new ArrayList<>();
        for (Sent sent : candidates) {
            ArgumentShape.Value argument = sent.argument();
            if (argument != null && (certain || isNumber(argument))) {
                arguments.add(argument);
            }
        }
        return arguments;
    }

    /**
     * Finds the score among the values that are unpacked into {@code ZADD}. A member may be a number too, so the score
     * is known only if exactly one of several arguments is a number.
     */
    private void addScore(Node scoresAndMembers) {
        Set<ArgumentShape.Value> candidates = new HashSet<>();
        for (Value container : types.of(scoresAndMembers).values()) {
            Table table = container.table();
            for (Value value :
                    table == null ? List.<Value>of() : table.numbered().values()) {
                if (value.origin() instanceof Sent sent && sent.argument() != null) {
                    candidates.add(sent.argument());
                }
            }
        }
        List<ArgumentShape.Value> numbers = candidates.stream()
                .filter(argument -> hasNumberType(argument) || isShort(argument.type()))
                .toList();
        if (numbers.size() == 1 && candidates.size() > 1) {
            converted.addAll(numbers);
        }
    }

    /** Whether it is like {@code ARGV[i + 1]}, as opposed to a field or to each element in turn. */
    private static boolean picksSomeElements(Node expression) {
        Node origin = expression.origin();
        return origin.is(Kind.INDEX)
                && origin.child(1).string() == null
                && !ConvertedOperands.isPosition(origin.child(1));
    }

    // The key of a map is more likely an id than an amount.
    private boolean isNumber(ArgumentShape.Value argument) {
        return hasNumberType(argument) && !mapKeys.contains(argument);
    }

    private static boolean hasNumberType(ArgumentShape.Value argument) {
        ValueType type = argument.type();
        return argument.unit() != null || type.is(Long.class) || type.is(BigInteger.class) || type.isFractional();
    }
}
