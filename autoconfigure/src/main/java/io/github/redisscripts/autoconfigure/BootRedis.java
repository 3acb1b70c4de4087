package io.github.redisscripts.autoconfigure;

import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.data.redis.connection.jedis.JedisClientConfiguration.JedisClientConfigurationBuilder;

/**
 * The Redis auto-configuration of one generation of Spring Boot, listed in {@code spring.factories}. It is not meant
 * for applications.
 */
public interface BootRedis {

    /** The package of its configuration classes. The other methods are called only for a factory that these made. */
    String packageName();

    /** The bundle of the application's connection details. */
    @Nullable SslBundle sslBundle(BeanFactory beans);

    /** Applies the application's customizers. */
    void customize(JedisClientConfigurationBuilder builder, BeanFactory beans);
}
