package io.github.redisscripts.codec.replies;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.github.redisscripts.codec.ConversionFailure;
import io.github.redisscripts.codec.TextForms;
import io.github.redisscripts.contract.MethodContract;
import io.github.redisscripts.contract.types.ValueType;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** Decoders of the types that one integer or string becomes. */
final class ScalarDecoders {

    private static final long FIRST_ROUNDED = 1L << 53;

    private static final Pattern NOT_FINITE = Pattern.compile("-?(inf|nan)");
    private static final String INFINITY = "infinity or NaN, as from a division by zero";

    private final boolean refusesRounded;

    /** @param refusesRounded false to take an integer that Lua may have rounded, as {@code EVAL} gives it */
    ScalarDecoders(boolean refusesRounded) {
        this.refusesRounded = refusesRounded;
    }

    @Nullable Decoder builtIn(ValueType type) {
        Class<?> raw = ClassUtils.resolvePrimitiveIfNecessary(type.raw());
        if (raw == Boolean.class) {
            return ScalarDecoders::truth;
        }
        if (raw == byte[].class) {
            return reply -> bytes(reply, type);
        }
        if (raw == Object.class) {
            return reply -> Replies.natural(exactThroughout(reply));
        }
        Function<String, Object> reader = TextForms.reader(raw);
        if (reader == null) {
            return null;
        }
        Decoder parsing = reply -> {
            String text = text(reply, type);
            try {
                return reader.apply(text);
            } catch (RuntimeException ex) {
                // Not kept as the cause: it quotes the text.
                throw new ConversionFailure("expected " + type + ", got "
                        + (NOT_FINITE.matcher(text).matches()
                                ? INFINITY
                                : Replies.describe(reply) + " that is not a valid " + type));
            }
        };
        if (raw == Long.class) {
            return reply -> reply instanceof Long number ? exact(number) : parsing.decode(reply);
        }
        return type.isFractional() ? refusingIntegers(parsing, type) : parsing;
    }

    Decoder converted(ValueType type, Function<String, @Nullable Object> converter) {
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

    byte[] bytes(@Nullable Object reply, ValueType type) {
        if (reply instanceof Long number) {
            return exact(number).toString().getBytes(US_ASCII);
        }
        if (reply instanceof byte[] bytes) {
            return bytes;
        }
        throw Replies.unexpected(type, reply);
    }

    private String text(@Nullable Object reply, ValueType type) {
        String text = reply instanceof Long number ? exact(number).toString() : Replies.text(bytes(reply, type));
        if (text == null) {
            throw new ConversionFailure(
                    "expected " + type + ", got bytes that are not UTF-8. Declare byte[] for binary data");
        }
        return text;
    }

    // A number arrives as text here. An integer is from an older receipt, or is one that a decimal cannot take.
    private Decoder refusingIntegers(Decoder parsing, ValueType type) {
        return reply -> {
            if (reply instanceof Long number) {
                exact(number);
                throw new ConversionFailure(
                        "expected " + type + ", got an integer, from which Redis may have cut a fraction");
            }
            return parsing.decode(reply);
        };
    }

    private Long exact(Long number) {
        if (refusesRounded && (number >= FIRST_ROUNDED || number <= -FIRST_ROUNDED)) {
            refuseOverflow(number);
            throw new ConversionFailure("got an integer of 2^53 or more in size, which Lua has rounded. "
                    + "Keep it as a string throughout: read a counter back with GET or HGET. "
                    + MethodContract.ALLOW_ROUNDING);
        }
        return number;
    }

    // Redis casts a Lua number to a long. What does not fit becomes one of the two limits, depending on the processor.
    private static void refuseOverflow(long number) {
        if (number == Long.MIN_VALUE || number == Long.MAX_VALUE) {
            throw new ConversionFailure("got " + INFINITY + ", or a number of 2^63 or more in size");
        }
    }

    private @Nullable Object exactThroughout(@Nullable Object reply) {
        if (reply instanceof List<?> elements) {
            elements.forEach(this::exactThroughout);
        }
        return reply instanceof Long number ? exact(number) : reply;
    }

    private static Boolean truth(@Nullable Object reply) {
        if (reply == null || Replies.isOk(reply)) {
            return reply != null;
        }
        long number = reply instanceof Long integer
                ? integer
                : reply instanceof byte[] digit && digit.length == 1 ? digit[0] - '0' : -1;
        if (number != 0 && number != 1) {
            throw Replies.unexpected("a boolean (1, true or 'OK'; 0, false or nil)", reply);
        }
        return number == 1;
    }
}
