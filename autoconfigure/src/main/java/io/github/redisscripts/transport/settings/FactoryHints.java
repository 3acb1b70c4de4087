package io.github.redisscripts.transport.settings;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;

/** Lets a native image read the private members that the readers of this package need. */
public final class FactoryHints implements RuntimeHintsRegistrar {

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
        for (String type : List.of(
                "io.lettuce.core.RedisClient",
                "io.lettuce.core.cluster.RedisClusterClient",
                "org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory",
                "org.springframework.data.redis.connection.jedis.JedisConnectionFactory",
                "org.springframework.data.redis.connection.jedis.JedisClientConfiguration",
                "redis.clients.jedis.JedisClientConfig",
                "org.redisson.spring.data.connection.RedissonConnectionFactory")) {
            hints.reflection()
                    .registerTypeIfPresent(
                            classLoader,
                            type,
                            MemberCategory.ACCESS_DECLARED_FIELDS,
                            MemberCategory.INVOKE_DECLARED_METHODS);
        }
    }
}
