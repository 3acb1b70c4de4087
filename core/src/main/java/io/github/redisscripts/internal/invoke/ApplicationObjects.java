package io.github.redisscripts.internal.invoke;

import io.github.redisscripts.ScriptObservationConvention;
import io.github.redisscripts.internal.codec.ConversionSource;
import io.github.redisscripts.internal.execution.Probe;
import io.micrometer.observation.ObservationRegistry;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/**
 * The objects that a factory gets from its application. The builder fills this from its methods, and Spring Boot from
 * its beans.
 */
public interface ApplicationObjects {

    /**
     * The connection factory that an interface names, or null after reporting why there is none.
     *
     * @param name empty for the default connection factory
     */
    @Nullable NamedConnectionFactory connectionFactory(String name, Consumer<String> problems);

    ConversionSource conversions();

    /** Asked at a method's first call, as the convention is, so that both may depend on beans that use scripts. */
    ObservationRegistry observationRegistry();

    @Nullable ScriptObservationConvention observationConvention();

    /**
     * The script interfaces that are known in advance. The checks need them, since methods of several may run one file.
     */
    default List<Class<?>> interfaces() {
        return List.of();
    }

    /** Null unless a test watches the scripts. */
    default @Nullable Probe probe() {
        return null;
    }

    /**
     * A connection factory with its bean name.
     *
     * @param sslBundle gives the SSL context that a Jedis socket factory is known to come from, or null
     */
    record NamedConnectionFactory(String name, RedisConnectionFactory bean, Supplier<@Nullable SSLContext> sslBundle) {}
}
