package io.github.redisscripts.sample.local;

import java.io.IOException;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.type.AnnotatedTypeMetadata;

@Configuration(proxyBeanMethods = false)
@Conditional(LocalRedisConfiguration.NoRedisConfigured.class)
class LocalRedisConfiguration {

    @Bean
    LocalRedis localRedis() throws IOException {
        return new LocalRedis();
    }

    @Bean
    DataRedisConnectionDetails localRedisConnectionDetails(LocalRedis redis) {
        return new DataRedisConnectionDetails() {
            @Override
            public Standalone getStandalone() {
                return Standalone.of(LocalRedis.HOST, redis.port());
            }
        };
    }

    static final class NoRedisConfigured implements Condition {

        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            Binder binder = Binder.get(context.getEnvironment());
            return Stream.of("host", "port", "url", "cluster.nodes", "sentinel.nodes", "masterreplica.nodes")
                    .noneMatch(name -> binder.bind("spring.data.redis." + name, String[].class)
                            .isBound());
        }
    }
}
