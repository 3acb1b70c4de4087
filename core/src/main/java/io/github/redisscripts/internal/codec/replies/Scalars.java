package io.github.redisscripts.internal.codec.replies;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import io.github.redisscripts.internal.codec.ConversionFailure;
import io.github.redisscripts.internal.codec.PointsInTime;
import io.github.redisscripts.internal.codec.TextForms;
import io.github.redisscripts.internal.contract.MethodContract;
import io.github.redisscripts.internal.contract.types.ValueType;
import java.io.ObjectStreamConstants;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/**
 * The conversions of one Lua number or string.
 *
 * @param exact false to give an integer type the whole part of any number, as {@code EVAL} does
 */
record Scalars(boolean exact) {

    static final String A_BOOLEAN = "a boolean (1, true or 'OK'; 0, false or nil)";

    private static final String ROUND_IT = "Round it with math.floor or math.ceil, or declare a double or a BigDecimal";

    private static final double FIRST_ROUNDED = 0x1p53;
    private static final Pattern NOT_FINITE = Pattern.compile("-?(inf|nan)");
    private static final String INFINITY = "infinity or NaN, as from a division by zero";

    /** Any other built-in type takes only whole numbers. */
    static boolean takesFractions(ValueType type) {
        return type.isFractional()
                || type.is(Number.class)
                || type.is(String.class)
                || type.is(CharSequence.class)
                || type.is(byte[].class);
    }

    /** Null unless the library knows the type. */
    @Nullable Function<Object, Object> builtIn(ValueType type) {
        Class<?> raw = ClassUtils.resolvePrimitiveIfNecessary(type.raw());
        ChronoUnit unit = type.unit();
        if (unit != null) {
            return count(type, unit);
        } else if (raw == Boolean.class) {
            return this::truth;
        } else if (raw == byte[].class) {
            return reply -> bytes(reply, type);
        } else if (raw == Number.class) {
            return this::number;
        }
        Function<String, Object> reader = TextForms.reader(raw);
        if (reader == null) {
            return null;
        }
        boolean wholeOnly = !takesFractions(type);
        Function<Object, Object> parsing =
                reply -> parse(wholeOnly && reply instanceof Double number ? whole(number) : reply, type, reader);
        if (raw == Long.class) {
            return reply -> reply instanceof Long ? reply : parsing.apply(reply);
        }
        if (raw != Double.class) {
            return parsing;
        }
        return reply -> reply instanceof Number number && !Double.isNaN(number.doubleValue())
                ? (Object) number.doubleValue()
                : parsing.apply(reply);
    }

    /**
     * A {@code Long} for an integer; otherwise a {@code Double} for a Lua number, and a {@code BigDecimal} for a text.
     */
    private Object number(Object reply) {
        if (reply instanceof Double number) {
            return number % 1 == 0 || number.isNaN() ? (Object) whole(number) : (Object) number;
        }
        return reply instanceof Long
                ? reply
                : parse(reply, ValueType.of(Number.class), text -> {
                    BigDecimal decimal = new BigDecimal(text);
                    return decimal.scale() == 0 && decimal.unscaledValue().bitLength() < Long.SIZE
                            ? (Object) decimal.longValue()
                            : (Object) decimal;
                });
    }

    private static boolean isOfJdk(Object reply) {
        return reply instanceof byte[] bytes
                && bytes.length > 1
                && ByteBuffer.wrap(bytes).getShort() == ObjectStreamConstants.STREAM_MAGIC;
    }

    private static String serializedAs(ValueType type) {
        return "Read it with the template's serializer, as a bean: @Serialized(\"...\") " + type;
    }

    private Object parse(Object reply, ValueType type, Function<String, Object> reader) {
        String text = text(reply, type);
        try {
            return reader.apply(text);
        } catch (RuntimeException ex) {
            // The exception is not kept as the cause, because its message quotes the text.
            String remedy = remedyForText(text, type);
            String invalid = Replies.describe(reply) + " that is not a valid " + type + ". " + remedy;
            throw new ConversionFailure(
                    "expected " + type + ", got " + (NOT_FINITE.matcher(text).matches() ? INFINITY : invalid));
        }
    }

    Function<Object, @Nullable Object> converted(ValueType type, Function<String, @Nullable Object> converter) {
        return reply -> {
            String text = text(reply, type);
            try {
                return converter.apply(text);
            } catch (RuntimeException ex) {
                throw new ConversionFailure(
                        "expected " + type + ", got " + Replies.describe(reply) + " that its converter refused", ex);
            }
        };
    }

    private Function<Object, Object> count(ValueType type, ChronoUnit unit) {
        Function<Object, Object> whole = requireNonNull(builtIn(ValueType.of(long.class)));

        return reply -> {
            try {
                Duration duration = unit.getDuration().multipliedBy((Long) whole.apply(reply));
                return type.is(Duration.class)
                        ? duration
                        : PointsInTime.fromInstant(Instant.EPOCH.plus(duration), type.raw());
            } catch (ConversionFailure ex) {
                throw ex.in("for " + type + " in " + unit.name() + ",");
            } catch (ArithmeticException | DateTimeException ex) {
                throw new ConversionFailure("expected " + type + ", got more " + unit.name() + " than one can hold");
            }
        };
    }

    byte[] bytes(Object reply, ValueType type) {
        return reply instanceof byte[] bytes ? bytes : text(reply, type).getBytes(US_ASCII);
    }

    private String text(Object reply, ValueType type) {
        String text;
        if (reply instanceof byte[] bytes) {
            text = Replies.text(bytes);
        } else {
            text = reply instanceof Double number ? textOf(number, type) : reply.toString();
        }
        if (text == null) {
            throw new ConversionFailure("expected " + type + ", got bytes that are not UTF-8. "
                    + (isOfJdk(reply)
                            ? "The bytes are those of the JDK's serializer. " + serializedAs(type)
                            : "Declare byte[] for binary data, or @Serialized for that of a serializer"));
        }
        return text;
    }

    /** Every digit for a {@code double} or a {@code float}; otherwise the text that the script would make. */
    private String textOf(double number, ValueType type) {
        double size = Math.abs(number);
        if (type.is(Double.class) || type.is(Float.class)) {
            if (Double.isFinite(number)) {
                return Double.toString(number);
            }
            if (Double.isNaN(number)) {
                return "nan";
            }
            return number > 0 ? "inf" : "-inf";
        }
        if (!(size < FIRST_ROUNDED)
                && !(type.is(BigDecimal.class) && (size == FIRST_ROUNDED || (!exact && Double.isFinite(number))))) {
            return Long.toString(whole(number));
        }
        // The rule of docs/reference/numbers.md, and for small and huge numbers the exponent of C's %.14g.
        BigDecimal exact = new BigDecimal(number);
        if (size >= 1e14 && size <= FIRST_ROUNDED) {
            return exact.setScale(0, RoundingMode.HALF_EVEN).toPlainString();
        }
        BigDecimal rounded = exact.round(new MathContext(size >= 1e12 && size < 1e14 ? 15 : 14, RoundingMode.HALF_EVEN))
                .stripTrailingZeros();
        int exponent = rounded.precision() - rounded.scale() - 1;
        return exponent >= -4 && size < 1e14
                ? rounded.toPlainString()
                : rounded.scaleByPowerOfTen(-exponent).toPlainString() + String.format(Locale.ROOT, "e%+03d", exponent);
    }

    /** The number as an integer. */
    long whole(double number) {
        if (exact && !(Math.abs(number) < FIRST_ROUNDED)) {
            throw new ConversionFailure(
                    Math.abs(number) < 0x1p63
                            ? "got an integer of 2^53 or more in size, which Lua has rounded. Keep it as a string throughout: "
                                    + "read a counter back with GET or HGET. " + MethodContract.ALLOW_ROUNDING
                            : "got " + INFINITY + ", or a number of 2^63 or more in size");
        }
        if (exact && number % 1 != 0) {
            throw Replies.unexpected("a whole number", number, ROUND_IT);
        }
        return (long) number;
    }

    private Boolean truth(Object reply) {
        long number = -1;
        if (reply instanceof Long integer) {
            number = integer;
        } else if (reply instanceof Double fraction && !exact && !fraction.isNaN()) {
            number = fraction.longValue();
        } else if (Replies.isOk(reply)) {
            number = 1;
        } else if (reply instanceof byte[] digit && digit.length == 1) {
            number = (long) digit[0] - '0';
        }
        if (number != 0 && number != 1) {
            throw Replies.unexpected(A_BOOLEAN, reply, remedyForBoolean(reply));
        }
        return number == 1;
    }

    private static String remedyForText(String text, ValueType type) {
        if (text.startsWith("\"") || text.startsWith("[\"")) {
            return "It is quoted, as a JSON serializer stores it. " + serializedAs(type);
        }
        return type.takesUnit()
                ? "To read a number, declare its unit, as in @Unit(ChronoUnit.MILLIS)"
                : "If it is a status, give it a meaning with @OnStatus";
    }

    private static String remedyForBoolean(Object reply) {
        if (reply instanceof Double) {
            return "Return a comparison, such as n > 0";
        }
        boolean serialized = isOfJdk(reply) || (reply instanceof byte[] text && text.length > 0 && text[0] == '"');
        return serialized ? serializedAs(ValueType.of(boolean.class)) : "Declare a @Status enum, or an @OnStatus";
    }
}
