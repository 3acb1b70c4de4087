package io.github.redisscripts.definition;

import io.github.redisscripts.codec.Conversions;
import io.github.redisscripts.codec.JsonFormat;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

/** For reading definitions without the application's beans: any converter is taken to exist, and none can be used. */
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

    private static String refuse(Object value) {
        throw new IllegalStateException("These definitions are for checking only");
    }
}
