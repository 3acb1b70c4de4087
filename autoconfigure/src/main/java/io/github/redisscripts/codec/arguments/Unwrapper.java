package io.github.redisscripts.codec.arguments;

import io.github.redisscripts.codec.ConversionFailure;
import io.github.redisscripts.codec.ValueAdapters;
import io.github.redisscripts.contract.types.ValueType;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes a value out of its {@code Optional} and its Kotlin value class. */
final class Unwrapper {

    private final ValueType declared;
    private final ValueType inner;
    private final String label;
    private final boolean inOptional;
    private final boolean adapted;

    Unwrapper(ValueType declared, ValueType inner, String label) {
        this.declared = declared;
        this.inner = inner;
        this.label = label;
        this.inOptional = declared.is(Optional.class);
        this.adapted = inner.adapter() != null;
    }

    String label() {
        return label;
    }

    /** Null when the value is absent and may be. */
    @Nullable Object unwrap(@Nullable Object given) {
        Object value = inOptional && given != null ? ((Optional<?>) given).orElse(null) : given;
        if (adapted) {
            value = adapt(inner, value);
        }
        if (value == null && !declared.nullable() && (given == null || !inOptional)) {
            throw new ConversionFailure(label + " is null");
        }
        return value;
    }

    private @Nullable Object adapt(ValueType type, @Nullable Object value) {
        try {
            return ValueAdapters.toJava(type, value);
        } catch (ConversionFailure ex) {
            throw ex.in(label);
        }
    }
}
