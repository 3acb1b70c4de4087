package io.github.redisscripts.autoconfigure;

import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.data.redis.connection.jedis.JedisClientConfiguration;

/** Finds the SSL bundle behind the socket factory that Spring Boot gave to Jedis. */
final class JedisSslBundle {

    private JedisSslBundle() {}

    /** The bundle's context; or null if there is none, or if a customizer replaces its socket factory. */
    static @Nullable SSLContext contextIn(BeanFactory beans, BootRedis boot) {
        SslBundle bundle = boot.sslBundle(beans);
        if (bundle == null) {
            return null;
        }
        SSLContext context = bundle.createSslContext();
        SSLSocketFactory ofBundle = context.getSocketFactory();
        // A socket factory does not say where it came from, so the customizers are run again, on a builder of our own.
        JedisClientConfiguration.JedisClientConfigurationBuilder builder = JedisClientConfiguration.builder();
        builder.useSsl().sslSocketFactory(ofBundle);
        boot.customize(builder, beans);
        return builder.build().getSslSocketFactory().filter(ofBundle::equals).isPresent() ? context : null;
    }
}
