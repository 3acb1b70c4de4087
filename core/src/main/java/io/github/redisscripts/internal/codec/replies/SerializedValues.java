package io.github.redisscripts.internal.codec.replies;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.internal.codec.ConversionFailure;
import io.github.redisscripts.internal.codec.SerializerFormat;
import io.github.redisscripts.internal.contract.types.ValueType;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/** Reads a {@code @Serialized} value, and checks that the serializer has returned the declared type. */
final class SerializedValues {

    private SerializedValues() {}

    static @Nullable Object read(byte[] bytes, ValueType type, SerializerFormat format) {
        Object value;
        try {
            value = format.serializer().deserialize(bytes);
        } catch (RuntimeException ex) {
            throw new ConversionFailure(
                    "expected " + type + ", got " + Replies.describe(bytes) + " that " + format.label()
                            + " cannot read (" + ex.getClass().getSimpleName() + ")",
                    ex);
        }
        // JSON has one kind of integer, so its serializers return a small Long as an Integer.
        if (value instanceof Integer small && type.is(Long.class)) {
            return small.longValue();
        }
        if (!isInstance(type.type(), value)) {
            throw new ConversionFailure(
                    "expected " + type + ", but " + format.label() + " returned a value of another type ("
                            + requireNonNull(value).getClass().getSimpleName() + ")");
        }
        return value;
    }

    // Elements are checked too, or a wrong element would fail later, in the caller's code.
    private static boolean isInstance(ResolvableType type, @Nullable Object value) {
        if (value == null || type.toClass() == Object.class) {
            return true;
        }
        if (!ClassUtils.isAssignableValue(type.toClass(), value)) {
            String name = type.toClass().getName();
            ClassLoader other = value.getClass().getClassLoader();
            if (other != null
                    && ClassUtils.isPresent(name, other)
                    && ClassUtils.resolveClassName(name, other).isInstance(value)) {
                throw new ConversionFailure(
                        "the serializer returned a " + type.toClass().getSimpleName()
                                + " of another class loader, as happens with DevTools. Give it the application's loader, as in "
                                + "RedisSerializer.java(getClass().getClassLoader())");
            }
            return false;
        }
        if (value instanceof Map<?, ?> map) {
            return areInstances(type.asMap().getGeneric(0), map.keySet())
                    && areInstances(type.asMap().getGeneric(1), map.values());
        }
        return !(value instanceof Collection<?> elements)
                || areInstances(type.as(Iterable.class).getGeneric(0), elements);
    }

    private static boolean areInstances(ResolvableType type, Collection<?> values) {
        return values.stream().allMatch(value -> isInstance(type, value));
    }
}
