package io.github.redisscripts.sample;

import io.github.redisscripts.sample.local.LocalRedis;
import io.github.redisscripts.test.ScriptProbe;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.data.redis.test.autoconfigure.DataRedisTest;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.test.context.DynamicPropertyRegistrar;

/** The tests of scripts share one application context, so its probe counts the lines that all of them run. */
@DataRedisTest
@Import({ScriptProbe.class, ScriptTestSupport.Server.class})
public abstract class ScriptTestSupport {

    @Autowired
    protected ScriptProbe probe;

    @Autowired
    protected StringRedisTemplate redis;

    @BeforeEach
    void startAfresh() {
        probe.resetTime();
        redis.delete(redis.keys("*"));
    }

    @AfterAll
    static void writeCoverage(@Autowired ScriptProbe probe) throws IOException {
        probe.writeLcov(Path.of("target/lua.lcov"));
    }

    static class Server {

        @Bean
        LocalRedis localRedis() throws IOException {
            return new LocalRedis();
        }

        @Bean
        DynamicPropertyRegistrar redisUrl(LocalRedis server) {
            return properties -> properties.add("spring.data.redis.url", server::url);
        }
    }
}
