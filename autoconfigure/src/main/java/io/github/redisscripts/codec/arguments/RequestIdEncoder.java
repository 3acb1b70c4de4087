package io.github.redisscripts.codec.arguments;

import io.github.redisscripts.codec.ConversionFailure;
import io.github.redisscripts.codec.ValueAdapters;
import io.github.redisscripts.contract.CallInput;
import io.github.redisscripts.contract.types.ValueType;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns a {@code @RequestId} into the bytes that name its receipt. */
final class RequestIdEncoder {

    private static final int MAX_BYTES = 256;

    private final int index;
    private final String label;
    private final ValueType type;
    private final Encoder encoder;

    RequestIdEncoder(CallInput input, Encoders encoders, Consumer<String> problems) {
        this.index = input.index();
        this.label = "the @RequestId in " + input.label();
        this.type = encoders.converted(input.type());
        // 1.0 and 1.00 would be two ids, and two large doubles one.
        boolean stable = !type.isFractional() && !type.is(Boolean.class) && encoders.hasTextForm(type);
        if (!stable) {
            problems.accept("Type " + type + " of " + label + " has no stable text form. Use a String, a UUID, an"
                    + " integer, or a type with a Converter bean to String.");
        }
        if (input.type().nullable()) {
            problems.accept("Every call needs an id, but " + label + " is nullable. Declare it non-null, and pass a"
                    + " random UUID for a request that has no id.");
        }
        this.encoder = encoders.text(stable ? type : ValueType.of(String.class), label);
    }

    byte[] encode(@Nullable Object[] parameters) {
        try {
            byte[] id = encoder.encodeRequired(ValueAdapters.toJava(type, parameters[index]));
            if (id.length == 0 || id.length > MAX_BYTES) {
                throw new ConversionFailure(id.length == 0 ? "is empty" : "is over " + MAX_BYTES + " bytes");
            }
            return id;
        } catch (ConversionFailure ex) {
            throw ex.in(label);
        }
    }
}
