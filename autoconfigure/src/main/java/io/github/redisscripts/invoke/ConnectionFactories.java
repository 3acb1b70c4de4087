package io.github.redisscripts.invoke;

import io.github.redisscripts.transport.settings.FactoryReader;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/** Finds the connection factory that an interface names. */
public interface ConnectionFactories {

    /**
     * The factory, or null after reporting why there is none.
     *
     * @param name empty for the default
     */
    @Nullable Factory find(String name, Consumer<String> problems);

    /** A factory with its bean name, and the reader of its settings. */
    record Factory(String name, RedisConnectionFactory bean, FactoryReader reader) {}
}
