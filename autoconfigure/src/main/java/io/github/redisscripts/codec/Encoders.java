package io.github.redisscripts.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.redisscripts.contract.ArgumentSpec;
import io.github.redisscripts.contract.ValueType;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/** Chooses the encoder of a type. What these write is stored in users' keys, so it must never change. */
final class Encoders {

    private static final long MAX_EXACT_IN_LUA = 1L << 53;

    private final Conversions conversions;
    private final Consumer<String> problems;

    Encoders(Conversions conversions, Consumer<String> problems) {
        this.conversions = conversions;
        this.problems = problems;
    }

    Encoder of(ResolvableType type, String label) {
        Class<?> raw = ClassUtils.resolvePrimitiveIfNecessary(type.toClass());
        if (raw == byte[].class) {
            // Copied, because the call may be sent after the caller has reused the array.
            return value -> ((byte[]) value).clone();
        }
        if (raw == Integer.class || raw == Long.class) {
            return value -> digits(((Number) value).longValue());
        }
        Function<Object, String> builtIn = TextForms.writer(raw);
        if (builtIn != null) {
            return value -> utf8(builtIn.apply(value));
        }
        Function<Object, @Nullable String> converter = conversions.writer(type);
        if (converter == null) {
            String name = ValueType.nameOf(type);
            return unusable("Type " + name + " of " + label + " has no text form. Declare a Converter<" + name
                    + ", String> bean, or put @Json on an argument.");
        }
        return value -> utf8(convert(converter, value));
    }

    /** @param toNumber whether the script makes a Lua number of the argument */
    Encoder of(ArgumentSpec argument, boolean toNumber) {
        String label = argument.input().label();
        if (argument.json()) {
            JsonFormat json = conversions.json();
            return json != null
                    ? json.encoder(argument.valueType())
                    : unusable("@Json on " + label + " needs Jackson. Add spring-boot-starter-jackson.");
        }
        ChronoUnit unit = argument.unit();
        if (unit != null) {
            Encoder count = value -> digits((Long) value);
            Encoder checked = toNumber ? exactInLua(count) : count;
            return value -> checked.encode(count(value, unit));
        }
        Encoder encoder = of(argument.valueType(), label);
        return toNumber ? exactInLua(encoder) : encoder;
    }

    private Encoder unusable(String problem) {
        problems.accept(problem);
        return value -> {
            throw new IllegalStateException(problem);
        };
    }

    private static Encoder exactInLua(Encoder encoder) {
        return value -> {
            boolean rounded = value instanceof Long number
                    ? number > MAX_EXACT_IN_LUA || number < -MAX_EXACT_IN_LUA
                    : value instanceof BigInteger big && big.abs().compareTo(BigInteger.valueOf(MAX_EXACT_IN_LUA)) > 0;
            if (rounded) {
                throw new Misfit("is beyond 2^53, and the script makes a Lua number of it, which would round it. "
                        + "Keep it a string in the script");
            }
            return encoder.encode(value);
        };
    }

    private static long count(Object value, ChronoUnit unit) {
        Duration duration = value instanceof Instant instant
                ? Duration.between(Instant.EPOCH, instant.truncatedTo(unit))
                : (Duration) value;
        // A measured duration has nanoseconds. Rounded up, a lease or a delay never ends early.
        boolean whole = duration.truncatedTo(unit).equals(duration);
        if (!whole && unit.compareTo(ChronoUnit.MILLIS) > 0) {
            throw new Misfit("is not a whole number of " + unit.name() + ". Round it, or declare a finer unit");
        }
        try {
            long unitNanos = unit.getDuration().toNanos();
            return unitNanos < 1_000_000_000
                    ? Math.addExact(
                            Math.multiplyExact(duration.toSeconds(), 1_000_000_000 / unitNanos),
                            duration.toNanosPart() / unitNanos + (whole ? 0 : 1))
                    : duration.toSeconds() / unit.getDuration().toSeconds();
        } catch (ArithmeticException ex) {
            throw new Misfit("is too large to count in " + unit.name());
        }
    }

    private static String convert(Function<Object, @Nullable String> converter, Object value) {
        String text;
        try {
            text = converter.apply(value);
        } catch (RuntimeException ex) {
            throw new Misfit("was refused by its converter", ex);
        }
        if (text == null) {
            throw new Misfit("was converted to null");
        }
        return text;
    }

    // Nearly every call has a number, and a String on the way would triple what it allocates.
    private static byte[] digits(long number) {
        int length = number < 0 ? 2 : 1;
        for (long rest = number / 10; rest != 0; rest /= 10) {
            length++;
        }
        byte[] text = new byte[length];
        text[0] = '-';
        long rest = number;
        do {
            text[--length] = (byte) ('0' + Math.abs(rest % 10));
            rest /= 10;
        } while (rest != 0);
        return text;
    }

    // getBytes alone would write '?' for half a surrogate pair, and so give two strings one key.
    private static byte[] utf8(String text) {
        for (int i = 0; i < text.length(); ) {
            int codePoint = text.codePointAt(i);
            if (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE) {
                throw new Misfit("holds half of a surrogate pair, which UTF-8 cannot carry");
            }
            i += Character.charCount(codePoint);
        }
        return text.getBytes(UTF_8);
    }
}
