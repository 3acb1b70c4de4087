package io.github.redisscripts.internal.check.rules;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.internal.check.facts.InputOrigin;
import io.github.redisscripts.internal.check.facts.UseKind;
import io.github.redisscripts.internal.contract.ArgumentShape;
import io.github.redisscripts.internal.contract.types.ValueType;
import io.github.redisscripts.internal.lua.Expression.Binary;
import io.github.redisscripts.internal.lua.values.Measure;
import io.github.redisscripts.internal.lua.values.Origin;
import io.github.redisscripts.internal.lua.values.Type;
import io.github.redisscripts.internal.lua.values.Value;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a comparison that orders two strings as text, although the order of their values is different. */
record TextOrder(Rule rule) {

    /** An offset, a missing fraction or a unit in the text makes these types sort wrongly. */
    private static final Set<Class<?>> UNSORTED = Set.of(
            OffsetDateTime.class,
            ZonedDateTime.class,
            OffsetTime.class,
            Instant.class,
            Duration.class,
            Period.class,
            ZoneOffset.class);

    void check(Binary comparison, Type left, Type right) {
        InputOrigin unsorted = Stream.of(left, right)
                .map(InputOrigin::of)
                .filter(sent -> sent != null && textDoesNotSort(sent.argument()))
                .findFirst()
                .orElse(null);
        if (unsorted != null) {
            rule.error(
                    comparison,
                    unsorted.label() + " arrives as text, and the order of that text is not the order of its values. "
                            + howToSendInOrder(
                                    requireNonNull(unsorted.argument()).type()));
            return;
        }
        // Against '0' or '', the order of text is also the order of whole numbers.
        if (isZeroOrEmpty(left) || isZeroOrEmpty(right)) {
            return;
        }
        boolean proven = isComputedNumber(left) || isComputedNumber(right);
        boolean likely = (isReply(left) && isNumber(right)) || (isReply(right) && isNumber(left));
        // Numbers beyond 2^53 are rightly compared by their lengths, and then as text.
        if ((proven || likely)
                && !comparison.operands().stream()
                        .allMatch(side -> rule.facts.guards().has(side, UseKind.LENGTH))) {
            rule.report(
                    proven && !isInstant(left) && !isInstant(right),
                    comparison,
                    "Both sides are strings, and Lua orders those as text: '10' comes before '9'."
                            + " Convert both with tonumber.");
        }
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

    private static boolean textDoesNotSort(ArgumentShape.@Nullable Value argument) {
        if (argument == null || argument.unit() != null) {
            return false;
        }
        Class<?> type = argument.type().boxed();
        return UNSORTED.contains(type)
                || type.isEnum()
                || (argument.type().isDocument() && Number.class.isAssignableFrom(type));
    }

    private static String howToSendInOrder(ValueType type) {
        return "Send it as a number, and compare with tonumber: "
                + (type.takesUnit() ? "@Arg(unit = ChronoUnit.MILLIS) " + type : "@Arg long") + ".";
    }
}
