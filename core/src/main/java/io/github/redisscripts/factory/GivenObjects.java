package io.github.redisscripts.factory;

import io.github.redisscripts.ScriptObservationConvention;
import io.github.redisscripts.internal.codec.ConversionSource;
import io.github.redisscripts.internal.invoke.ApplicationObjects;
import io.micrometer.observation.ObservationRegistry;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/** The objects that were given to the methods of a builder. */
record GivenObjects(
        Map<String, RedisConnectionFactory> connectionFactories,
        ConversionSource conversions,
        ObservationRegistry observationRegistry,
        @Nullable ScriptObservationConvention observationConvention)
        implements ApplicationObjects {

    @Override
    public @Nullable NamedConnectionFactory connectionFactory(String name, Consumer<String> problems) {
        RedisConnectionFactory factory = connectionFactories.get(name);
        if (factory == null) {
            problems.accept("There is no connection factory named '" + name
                    + "'. Give it to the builder's connectionFactory(name, factory).");
            return null;
        }
        return new NamedConnectionFactory(name.isEmpty() ? "connectionFactory" : name, factory, () -> null);
    }
}
