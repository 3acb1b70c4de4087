package io.github.redisscripts.autoconfigure;

import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails;
import org.springframework.boot.data.redis.autoconfigure.JedisClientConfigurationBuilderCustomizer;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.data.redis.connection.jedis.JedisClientConfiguration.JedisClientConfigurationBuilder;

/** Spring Boot 4's Redis auto-configuration. */
final class Boot4Redis implements BootRedis {

    @Override
    public String packageName() {
        return "org.springframework.boot.data.redis.autoconfigure";
    }

    @Override
    public @Nullable SslBundle sslBundle(BeanFactory beans) {
        DataRedisConnectionDetails details =
                beans.getBeanProvider(DataRedisConnectionDetails.class).getIfUnique();
        return details != null ? details.getSslBundle() : null;
    }

    @Override
    public void customize(JedisClientConfigurationBuilder builder, BeanFactory beans) {
        beans.getBeanProvider(JedisClientConfigurationBuilderCustomizer.class)
                .orderedStream()
                .forEach(customizer -> customizer.customize(builder));
    }
}
