package io.github.redisscripts.docs;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.ScriptObservationContext;
import io.github.redisscripts.ScriptObservationConvention;
import io.github.redisscripts.autoconfigure.App;
import io.github.redisscripts.servers.Ports;
import io.github.redisscripts.servers.RedisServer;
import io.micrometer.common.KeyValues;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.boot.micrometer.metrics.autoconfigure.MetricsAutoConfiguration;
import org.springframework.boot.micrometer.observation.autoconfigure.ObservationAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** The examples of the pages on configuration and observability. */
class SetupPagesTest {

    private final RedisServer redis = RedisServer.shared();

    @AutoClose
    private final App app = new App()
            .bean(
                    "otherRedis",
                    LettuceConnectionFactory.class,
                    () -> new LettuceConnectionFactory(RedisServer.HOST, Ports.next()))
            .bean(
                    "sessionRedis",
                    LettuceConnectionFactory.class,
                    () -> new LettuceConnectionFactory(RedisServer.HOST, redis.port()))
            .file("touch.lua", "return redis.call('EXPIRE', KEYS.id, 600)");

    @RedisScript(connectionFactory = "sessionRedis")
    interface Sessions {
        boolean touch(@Key("session:<id>") String id);
    }

    static class Tagging {
        @Bean
        ScriptObservationConvention teamConvention() {
            return new ScriptObservationConvention() {
                @Override
                public KeyValues getLowCardinalityKeyValues(ScriptObservationContext context) {
                    return ScriptObservationConvention.super
                            .getLowCardinalityKeyValues(context)
                            .and("team", "sales");
                }
            };
        }
    }

    @Test
    void anInterfaceUsesTheFactoryThatItNames() {
        redis.run(jedis -> jedis.set("session:ann", "open"));

        assertThat(app.start(Sessions.class).touch("ann")).isTrue();
    }

    @Test
    void aConventionAddsATag() {
        MeterRegistry meters = new SimpleMeterRegistry();

        app.with(Tagging.class)
                .withAutomatic(ObservationAutoConfiguration.class, MetricsAutoConfiguration.class)
                .bean("meters", MeterRegistry.class, () -> meters)
                .start(Sessions.class)
                .touch("bob");

        assertThat(meters.get("redis.script")
                        .tags("team", "sales", "script", "Sessions.touch")
                        .timer()
                        .count())
                .isEqualTo(1);
    }
}
