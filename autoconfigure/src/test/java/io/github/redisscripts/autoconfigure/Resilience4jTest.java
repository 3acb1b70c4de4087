package io.github.redisscripts.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptFailedException;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.servers.RedisServer;
import io.github.resilience4j.common.retry.configuration.CommonRetryConfigurationProperties.InstanceProperties;
import io.github.resilience4j.retry.RetryRegistry;
import io.github.resilience4j.retry.annotation.Retry;
import io.github.resilience4j.spring6.fallback.configure.FallbackConfiguration;
import io.github.resilience4j.spring6.retry.configure.RetryConfiguration;
import io.github.resilience4j.spring6.retry.configure.RetryConfigurationProperties;
import io.github.resilience4j.spring6.spelresolver.configure.SpelResolverConfiguration;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.EnableAspectJAutoProxy;
import org.springframework.context.annotation.Import;

/** Resilience4j's {@code @Retry}, with its real aspect. */
@Tag("any-server")
@Tag("spring")
class Resilience4jTest {

    private static final String ADDS_AND_FAILS =
            "redis.call('INCRBY', KEYS.key, ARGV.cents) return redis.call('LLEN', KEYS.key)";

    private final RedisServer redis = RedisServer.shared();

    @AutoClose
    private final App app = new App().on(redis).with(Retries.class);

    @EnableAspectJAutoProxy
    @Import({RetryConfiguration.class, FallbackConfiguration.class, SpelResolverConfiguration.class})
    static class Retries {
        @Bean
        @SuppressWarnings({"unchecked", "rawtypes"})
        RetryConfigurationProperties retries() {
            RetryConfigurationProperties properties = new RetryConfigurationProperties();
            properties.getInstances().put("any", new InstanceProperties().setWaitDuration(Duration.ofMillis(1)));
            properties.getInstances().put("notRun", new InstanceProperties().setRetryExceptions(new Class[] {
                        ScriptNotRunException.class
                    }));
            return properties;
        }
    }

    @RedisScript(unchecked = "wrong-type")
    interface Unsafe {
        @Retry(name = "any")
        @Script(source = ADDS_AND_FAILS)
        long add(@Key String key, @Arg long cents);

        @Retry(name = "any")
        default long addOne(String key) {
            return add(key, 1);
        }
    }

    @Retry(name = "any")
    @RedisScript(unchecked = "wrong-type")
    interface AllUnsafe {
        @Script(source = ADDS_AND_FAILS, exactlyOnce = true)
        long add(@Key String key, @Arg long cents);
    }

    @Test
    void retryOfAWriteStopsStartup() {
        assertThat(app.report(Unsafe.class, AllUnsafe.class))
                .contains(
                        "Found 3 errors",
                        "[unsafe-retry] Unsafe.add\n",
                        "[unsafe-retry] Unsafe.addOne\n",
                        "[unsafe-retry] AllUnsafe.add\n",
                        "retry-exceptions");
    }

    @RedisScript(unchecked = "wrong-type")
    interface Remedied {
        @Retry(name = "any")
        @Script(source = ADDS_AND_FAILS)
        long withAnId(@RequestId("retried") String id, @Key String key, @Arg long cents);

        @Retry(name = "notRun")
        @Script(source = ADDS_AND_FAILS, unchecked = "unsafe-retry")
        long onlyIfNotRun(@Key String key, @Arg long cents);

        @Retry(name = "any")
        @Script(source = ADDS_AND_FAILS, unchecked = "unsafe-retry")
        long onPurpose(@Key String key, @Arg long cents);
    }

    @Test
    void eachRemedyRunsTheScriptOnceWhereAPlainRetryRunsItThreeTimes() {
        Remedied wallet = app.start(Remedied.class);

        assertThatThrownBy(() -> wallet.withAnId("1", "retried:id", 100)).isInstanceOf(ScriptFailedException.class);
        assertThatThrownBy(() -> wallet.onlyIfNotRun("retried:narrow", 100)).isInstanceOf(ScriptFailedException.class);
        assertThatThrownBy(() -> wallet.onPurpose("retried:plain", 100)).isInstanceOf(ScriptFailedException.class);

        assertThat(app.get(RetryRegistry.class).retry("any").getMetrics().getNumberOfFailedCallsWithRetryAttempt())
                .isEqualTo(2);
        redis.run(jedis -> assertThat(jedis.mget("retried:id", "retried:narrow", "retried:plain"))
                .containsExactly("100", "100", "300"));
    }
}
