package io.github.redisscripts.codec;

import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.data.redis.serializer.RedisSerializer;

/** The application's converters, serializers, suppliers and JSON mapper. They are looked up only at startup. */
public interface Conversions {

    /** Whether {@link JsonFormat} can be used. */
    static boolean hasJackson(@Nullable ClassLoader classLoader) {
        return !JsonFormat.librariesIn(classLoader).isEmpty();
    }

    /** The application's conversion of the type to text, if it has one. */
    @Nullable Function<Object, @Nullable String> writer(ResolvableType type);

    /** The application's conversion of text to the type, if it has one. */
    @Nullable Function<String, @Nullable Object> reader(ResolvableType type);

    /** The application's JSON mapper; null without Jackson. */
    @Nullable JsonFormat json();

    /** The {@code RedisSerializer} bean of this name, if there is one. */
    default @Nullable RedisSerializer<Object> serializer(String bean) {
        return null;
    }

    /** The {@code Supplier} bean of this name, if there is one. The bean is looked up each time that it is asked. */
    default @Nullable Supplier<?> supplier(String bean) {
        return null;
    }

    /** The type that the {@code Supplier} bean of this name declares, or {@code Object} if that cannot be told. */
    default @Nullable ResolvableType suppliedType(String bean) {
        return null;
    }
}
