package io.github.redisscripts.definition;

import io.github.redisscripts.codec.Conversions;
import io.github.redisscripts.codec.JsonFormat;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.data.redis.serializer.RedisSerializer;

/**
 * Stands in for the application's beans where there are none. It claims that every converter, serializer and supplier
 * exists, but none of them can be called.
 */
public final class AssumedConversions implements Conversions {

    @Override
    public Function<Object, @Nullable String> writer(ResolvableType type) {
        return AssumedConversions::refuse;
    }

    @Override
    public Function<String, @Nullable Object> reader(ResolvableType type) {
        return AssumedConversions::refuse;
    }

    @Override
    public @Nullable JsonFormat json() {
        return Conversions.hasJackson(getClass().getClassLoader()) ? new JsonFormat() : null;
    }

    @Override
    public RedisSerializer<Object> serializer(String bean) {
        return new RedisSerializer<>() {
            @Override
            public byte[] serialize(@Nullable Object value) {
                return refuse(value);
            }

            @Override
            public Object deserialize(byte @Nullable [] bytes) {
                return refuse(bytes);
            }
        };
    }

    @Override
    public Supplier<?> supplier(String bean) {
        return () -> refuse(bean);
    }

    @Override
    public ResolvableType suppliedType(String bean) {
        return ResolvableType.forClass(String.class);
    }

    @Override
    public boolean assumed() {
        return true;
    }

    @SuppressWarnings("TypeParameterUnusedInFormals") // It never returns.
    private static <T> T refuse(@Nullable Object value) {
        throw new IllegalStateException("These definitions are for checking only");
    }
}
