package io.github.redisscripts.internal.codec.arguments;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A component of a record, or a parameter of a call. */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and never written to.
record CanonicalField<T>(byte[] name, Function<T, byte @Nullable []> value) {

    CanonicalField(String name, Function<T, byte @Nullable []> value) {
        this(name.getBytes(UTF_8), value);
    }

    /** An absent value is left out, so that an optional parameter or component can be added. */
    static <T> byte[] write(List<CanonicalField<T>> fields, T owner) {
        List<byte @Nullable []> parts = new ArrayList<>(fields.size());
        for (CanonicalField<T> field : fields) {
            byte[] value = field.value.apply(owner);
            if (value != null) {
                parts.add(CanonicalBytes.pair(field.name, value));
            }
        }
        return CanonicalBytes.set(parts);
    }
}
