package io.github.redisscripts.autoconfigure;

import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.data.redis.connection.jedis.JedisClientConfiguration;
import org.springframework.data.redis.connection.jedis.JedisClientConfiguration.JedisClientConfigurationBuilder;

/**
 * The Redis auto-configuration of one generation of Spring Boot, listed in {@code spring.factories}. It is not meant
 * for applications.
 */
public interface BootRedis {

    /**
     * The package of its configuration classes. The other methods are called only for a connection factory that those
     * classes have created.
     */
    String packageName();

    /** The bundle of the application's connection details. */
    @Nullable SslBundle sslBundle(BeanFactory beans);

    /** Applies the application's customizers. */
    void customize(JedisClientConfigurationBuilder builder, BeanFactory beans);

    /** The bundle's context; or null if there is none, or if a customizer replaces its socket factory. */
    default @Nullable SSLContext jedisSslContext(BeanFactory beans) {
        SslBundle bundle = sslBundle(beans);
        if (bundle == null) {
            return null;
        }
        SSLContext context = bundle.createSslContext();
        SSLSocketFactory ofBundle = context.getSocketFactory();
        // A socket factory does not say where it came from, so the customizers are run again, on a builder of our own.
        JedisClientConfigurationBuilder builder = JedisClientConfiguration.builder();
        builder.useSsl().sslSocketFactory(ofBundle);
        customize(builder, beans);
        return builder.build().getSslSocketFactory().filter(ofBundle::equals).isPresent() ? context : null;
    }
}
