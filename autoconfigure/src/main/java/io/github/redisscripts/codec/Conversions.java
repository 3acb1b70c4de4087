package io.github.redisscripts.codec;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/** What the application offers for types that have no built-in form. Asked only while plans are built. */
public interface Conversions {

    /** Whether {@link JsonFormat} can be loaded. */
    static boolean hasJackson(@Nullable ClassLoader classLoader) {
        return ClassUtils.isPresent("tools.jackson.databind.json.JsonMapper", classLoader);
    }

    /** The application's conversion of the type to text, if it has one. */
    @Nullable Function<Object, @Nullable String> writer(ResolvableType type);

    /** The application's conversion of text to the type, if it has one. */
    @Nullable Function<String, @Nullable Object> reader(ResolvableType type);

    /** The application's JSON mapper; null without Jackson. */
    @Nullable JsonFormat json();
}
