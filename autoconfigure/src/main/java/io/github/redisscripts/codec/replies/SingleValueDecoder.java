package io.github.redisscripts.codec.replies;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.redisscripts.codec.ConversionFailure;
import io.github.redisscripts.contract.types.ValueType;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/**
 * The decoder of a type that one integer or string becomes. To tell what it accepts, it decodes samples, so the two
 * cannot disagree.
 *
 * @param builtIn false where decoding runs the application's code, which the checks must not do
 */
record SingleValueDecoder(ValueType type, Decoder decoder, boolean builtIn) implements TypedDecoder {

    /** If a type accepts any number at all, it accepts one of these. */
    private static final List<Long> SAMPLES = List.of(0L, 1L, -1L);

    @Override
    public @Nullable Object decode(@Nullable Object reply) {
        return decoder.decode(reply);
    }

    @Override
    public @Nullable String refusalOfScalar(ReplyShape scalar) {
        ConversionFailure failure = null;
        for (Object sample : builtIn ? samplesOf(scalar) : List.of()) {
            try {
                decoder.decode(sample);
                return null;
            } catch (ConversionFailure ex) {
                failure = ex;
            }
        }
        return failure != null ? explain(scalar, failure) : null;
    }

    private static List<?> samplesOf(ReplyShape scalar) {
        if (scalar instanceof ReplyShape.Int integer) {
            return integer.value() != null ? List.of(integer.value()) : SAMPLES;
        }
        if (scalar instanceof ReplyShape.Text text && text.value() != null) {
            return List.of(text.value().getBytes(UTF_8));
        }
        return scalar instanceof ReplyShape.Text text && text.numeric()
                ? SAMPLES.stream()
                        .map(number -> number.toString().getBytes(UTF_8))
                        .toList()
                : List.of();
    }

    private String explain(ReplyShape scalar, ConversionFailure failure) {
        boolean isNumber = !(scalar instanceof ReplyShape.Text text)
                || text.value() == null
                || text.value().matches("-?[0-9.]+(e[+-]?[0-9]+)?");
        if (type.is(Boolean.class)) {
            return "A boolean is 1, true or 'OK', or else 0, false or nil. Declare a @Status enum, or an @OnStatus.";
        }

        if (type.isTime() && type.unit() == null && isNumber) {
            return "This is a number, and " + type + " has no unit to read it in. Declare one, as in "
                    + "@Unit(ChronoUnit.MILLIS).";
        }
        boolean takesNumbers = type.unit() != null
                || Number.class.isAssignableFrom(ClassUtils.resolvePrimitiveIfNecessary(type.raw()));
        if (takesNumbers && !isNumber) {
            return "This is not a number, so " + type
                    + " cannot take it. Give it a meaning with @OnStatus(text = ...).";
        }
        return "The call would fail: " + failure.getMessage() + ". Change the script or the type, or give this value a "
                + "meaning with @OnStatus.";
    }

    @Override
    public @Nullable String refusalOfArray(ReplyShape.Array array) {
        if (type.is(Object.class) && !type.isDocument()) {
            return null;
        }
        if (type.isDocument() && Iterable.class.isAssignableFrom(type.raw())) {
            String annotation = type.json() ? "@Json" : "@Serialized(...)";
            return "The whole " + type + " travels as one string, and this is an array. For a string in each element, "
                    + "declare List<" + annotation + " " + type.element() + ">.";
        }
        return type.json()
                ? "JSON travels as a string, and this is an array. Return cjson.encode(...)."
                : "This is an array, which " + type + " cannot take. Declare a record or a List.";
    }
}
