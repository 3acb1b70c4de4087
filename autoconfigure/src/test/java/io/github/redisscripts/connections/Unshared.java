package io.github.redisscripts.connections;

import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** Switches off the sharing of one connection, for which Spring Boot has no property. */
class Unshared implements BeanPostProcessor {

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof LettuceConnectionFactory factory) {
            factory.setShareNativeConnection(false);
        }
        return bean;
    }
}
