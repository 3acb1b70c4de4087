package io.github.redisscripts.boot3;

import io.github.redisscripts.autoconfigure.BootRedis;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.autoconfigure.data.redis.JedisClientConfigurationBuilderCustomizer;
import org.springframework.boot.autoconfigure.data.redis.RedisConnectionDetails;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.data.redis.connection.jedis.JedisClientConfiguration.JedisClientConfigurationBuilder;

/** Spring Boot 3.5's Redis auto-configuration. */
final class Boot3Redis implements BootRedis {

    @Override
    public String packageName() {
        return "org.springframework.boot.autoconfigure.data.redis";
    }

    @Override
    public @Nullable SslBundle sslBundle(BeanFactory beans) {
        RedisConnectionDetails details =
                beans.getBeanProvider(RedisConnectionDetails.class).getIfUnique();
        if (details == null) {
            return null;
        }
        // In the order in which Spring Boot chooses among them.
        if (details.getSentinel() != null) {
            return details.getSentinel().getSslBundle();
        }
        if (details.getCluster() != null) {
            return details.getCluster().getSslBundle();
        }
        return details.getStandalone() != null ? details.getStandalone().getSslBundle() : null;
    }

    @Override
    public void customize(JedisClientConfigurationBuilder builder, BeanFactory beans) {
        beans.getBeanProvider(JedisClientConfigurationBuilderCustomizer.class)
                .orderedStream()
                .forEach(customizer -> customizer.customize(builder));
    }
}
