package io.github.redisscripts.codec;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.contract.ValueType;
import java.util.Collection;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.data.redis.serializer.RedisSerializer;
import org.springframework.util.ClassUtils;

/** The bytes of a {@code @Serialized} value. A serializer's exceptions may quote the data, so only their class is kept. */
final class SerializerFormat {

    private final ValueType type;
    private final String name;
    private final RedisSerializer<Object> serializer;

    private SerializerFormat(ValueType type, String bean, RedisSerializer<Object> serializer) {
        this.type = type;
        this.name = "the serializer '" + bean + "'";
        this.serializer = serializer;
    }

    /** The format of a type that has {@code @Serialized}; null once a problem has been reported. */
    static @Nullable SerializerFormat of(ValueType type, Conversions conversions, Consumer<String> problems) {
        return of(requireNonNull(type.serializer()), type, conversions, problems);
    }

    static @Nullable SerializerFormat of(
            String bean, ValueType type, Conversions conversions, Consumer<String> problems) {
        RedisSerializer<Object> serializer = conversions.serializer(bean);
        if (serializer == null) {
            problems.accept("@Serialized(\"" + bean + "\") on " + type + " needs a RedisSerializer bean of that name. "
                    + "Declare one, which may return a template's serializer.");
            return null;
        }
        Class<?> target = serializer.getTargetType();
        if (!ClassUtils.isAssignable(target, type.raw()) && !type.raw().isAssignableFrom(target)) {
            problems.accept("The serializer '" + bean + "' is for " + target.getSimpleName() + ", and not for " + type
                    + ". Name another in @Serialized, or change the type.");
            return null;
        }
        return new SerializerFormat(type, bean, serializer);
    }

    Encoder encoder() {
        return value -> {
            byte[] bytes;
            try {
                bytes = serializer.serialize(value);
            } catch (RuntimeException ex) {
                throw new ConversionFailure(
                        "was refused by " + name + " (" + ex.getClass().getSimpleName() + ")");
            }
            if (bytes == null) {
                throw new ConversionFailure("was turned into null by " + name);
            }
            // The serializer of byte arrays returns the caller's own, which may be reused before the call is sent.
            return value instanceof byte[] ? bytes.clone() : bytes;
        };
    }

    Decoder decoder() {
        Class<?> expected = ClassUtils.resolvePrimitiveIfNecessary(type.raw());
        return reply -> {
            byte[] bytes = ScalarDecoders.bytes(reply, type);
            Object value;
            try {
                value = serializer.deserialize(bytes);
            } catch (RuntimeException ex) {
                throw new ConversionFailure("expected " + type + ", got " + Replies.describe(reply) + " that " + name
                        + " cannot read (" + ex.getClass().getSimpleName() + ")");
            }
            // JSON has one kind of integer, so its serializers return a small Long as an Integer.
            if (value instanceof Integer small && expected == Long.class) {
                return small.longValue();
            }
            if (!isInstance(type.type(), value)) {
                throw new ConversionFailure("expected " + type + ", but " + name + " returned a value of another type ("
                        + requireNonNull(value).getClass().getSimpleName() + ")");
            }
            return value;
        };
    }

    // Elements are checked too, or a wrong one would fail later, in the caller's code.
    private static boolean isInstance(ResolvableType type, @Nullable Object value) {
        if (value == null || type.toClass() == Object.class) {
            return true;
        }
        if (!ClassUtils.isAssignableValue(type.toClass(), value)) {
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
