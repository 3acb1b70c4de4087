package io.github.redisscripts.invoke;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** Finds the connection factory that an interface names. */
public interface Connections {

    /**
     * The factory, or null after reporting why there is none.
     *
     * @param name empty for the default
     */
    @Nullable Factory find(String name, Consumer<String> problems);

    /** A factory with its bean name. */
    record Factory(String name, LettuceConnectionFactory bean) {}
}
