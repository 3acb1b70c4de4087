package io.github.redisscripts.internal.codec;

import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.core.convert.converter.Converter;
import org.springframework.data.redis.serializer.RedisSerializer;

/**
 * Where the converters, serializers, suppliers and JSON mapper come from: a builder's methods, or an application's
 * beans.
 */
public interface ConversionSource {

    /** The {@code Converter} with these type arguments, or null. */
    @Nullable Converter<?, ?> converter(ResolvableType from, ResolvableType to);

    /** The names of the converters between two types. It creates none of them. */
    List<String> converterNames(Class<?> from, Class<?> to);

    @Nullable RedisSerializer<?> serializer(String name);

    @Nullable TypedSupplier supplier(String name);

    /** The application's JSON mapper, or else a default mapper; null without Jackson. */
    @Nullable JsonFormat json(@Nullable ClassLoader classLoader);

    /** A supplier and the type of its values. The type is {@code Object} if it is not known. */
    record TypedSupplier(ResolvableType type, Supplier<?> supplier) {}
}
