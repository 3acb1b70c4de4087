package io.github.redisscripts.internal.check.facts;

import io.github.redisscripts.internal.contract.ArgumentShape;
import io.github.redisscripts.internal.contract.KeySpec;
import io.github.redisscripts.internal.lua.values.Digits;
import io.github.redisscripts.internal.lua.values.Measure;
import io.github.redisscripts.internal.lua.values.Origin;
import io.github.redisscripts.internal.lua.values.Type;
import io.github.redisscripts.internal.lua.values.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The origin of a value that the method sends: a key, an argument, or the same part of each element of a spread. Two
 * origins are equal only if they are the same object.
 */
public final class InputOrigin implements Origin {

    private static final Set<Class<?>> WHOLE =
            Set.of(Long.class, Integer.class, Short.class, Byte.class, BigInteger.class);
    private static final Set<Class<?>> NEVER_NUMBERS =
            Set.of(UUID.class, LocalDate.class, LocalDateTime.class, OffsetDateTime.class, ZonedDateTime.class);

    /** All the characters that Lua may read as part of a number, as in 0x1p-3 and infinity. */
    private static final Pattern IN_NUMBER = Pattern.compile("(?i)[-+.0-9a-fxpinty\\s]*");

    private final String label;
    private final ArgumentShape.@Nullable Value argument;
    private final boolean spread;
    private final boolean neverNumber;

    InputOrigin(String label, ArgumentShape.Value argument, boolean spread) {
        this.label = label;
        this.argument = argument;
        this.spread = spread;
        this.neverNumber = NEVER_NUMBERS.contains(argument.type().raw())
                && !argument.type().isDocument()
                && argument.unit() == null;
    }

    InputOrigin(String label, KeySpec key) {
        this.label = label;
        this.argument = null;
        this.spread = key.spreads();
        this.neverNumber = key.serializer() == null
                && key.segments().stream()
                        .anyMatch(segment -> segment instanceof KeySpec.Literal literal
                                && !IN_NUMBER.matcher(literal.text()).matches());
    }

    /** The key or argument that all of a type comes from, or null. */
    public static @Nullable InputOrigin of(Type type) {
        Origin first = type.isNever() ? null : type.values().get(0).origin();
        return first instanceof InputOrigin input && type.all(value -> input.equals(value.origin())) ? input : null;
    }

    public boolean isKey() {
        return argument == null;
    }

    /** Such as {@code ARGV[2] (quantity)} or {@code ARGV.lines[i].sku}. */
    public String label() {
        return label;
    }

    /** Null for a key. */
    public ArgumentShape.@Nullable Value argument() {
        return argument;
    }

    /** Whether this origin stands for any number of values. */
    public boolean isSpread() {
        return spread;
    }

    /**
     * The boxed Java class of the value that is sent as text; {@code String} for a key, and {@code Object} for a
     * document.
     */
    public Class<?> javaClass() {
        if (argument == null) {
            return String.class;
        }
        return argument.type().isDocument() ? Object.class : argument.type().boxed();
    }

    /** All the texts that a boolean or an enum is sent as; empty for any other type. */
    public List<String> constants() {
        if (javaClass() == Boolean.class) {
            return List.of("1", "0");
        }
        return argument != null && javaClass().isEnum() ? argument.type().constantNames() : List.of();
    }

    /** What Lua gets when the value is present. */
    public Type type() {
        List<String> constants = constants();
        // The margin leaves room in the type for an absent value and for the script's own defaults.
        if (constants.isEmpty() || constants.size() > Type.MAX_VALUES - 8) {
            return Type.of(Value.string(digits()).from(this).in(measure()));
        }
        return constants.stream()
                .map(text -> Type.of(Value.string(text).from(this)))
                .reduce(Type.NEVER, Type::or);
    }

    public Digits digits() {
        Class<?> type = javaClass();
        if (WHOLE.contains(type) || measure() != null) {
            return Digits.WHOLE;
        }
        if (type == Double.class || type == Float.class || type == BigDecimal.class) {
            return Digits.FRACTION;
        }
        return neverNumber ? Digits.NONE : Digits.UNKNOWN;
    }

    private @Nullable Measure measure() {
        ChronoUnit unit = argument == null ? null : argument.unit();
        Measure.Role role = javaClass() == Duration.class ? Measure.Role.DURATION : Measure.Role.INSTANT;
        return unit == null ? null : new Measure(unit, role);
    }
}
