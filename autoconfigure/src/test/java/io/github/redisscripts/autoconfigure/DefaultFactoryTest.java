package io.github.redisscripts.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.RedisScript;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.scripts.Lua;
import io.github.redisscripts.servers.RedisServer;
import io.valkey.springframework.data.valkey.connection.ValkeyConnectionFactory;
import java.util.UUID;
import org.aspectj.lang.annotation.AfterReturning;
import org.aspectj.lang.annotation.Aspect;
import org.aspectj.lang.annotation.Before;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mockito.Mockito;
import org.springframework.aop.support.AopUtils;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.EnableAspectJAutoProxy;
import org.springframework.context.annotation.Primary;
import org.springframework.context.annotation.Scope;
import org.springframework.context.annotation.ScopedProxyMode;
import org.springframework.context.support.SimpleThreadScope;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisPassword;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.util.ReflectionUtils;

/** Scripts use the connection factory that the template gets, or startup stops. */
@Tag("any-server")
@Tag("spring")
class DefaultFactoryTest {

    @AutoClose
    private final App app = new App().on(RedisServer.shared());

    @RedisScript
    interface Unnamed {
        @Lua("return 1")
        long one();
    }

    @RedisScript(connectionFactory = "redisConnectionFactory")
    interface Named {
        @Lua("return 1")
        long one();
    }

    private static LettuceConnectionFactory lettuce() {
        return new LettuceConnectionFactory(
                RedisServer.HOST, RedisServer.shared().port());
    }

    @Test
    void applicationOnSpringDataValkeyDoesNotGetBootsDefaultServer() {
        try (App unset = new App()) {
            unset.with("redis-scripts.preload=off")
                    .bean("valkey", ValkeyConnectionFactory.class, () -> new ValkeyConnectionFactory() {});

            assertThat(unset.report(Unnamed.class)).contains("localhost:6379", "'valkey'", "spring.data.redis.host");
        }
        app.bean("valkey", ValkeyConnectionFactory.class, () -> new ValkeyConnectionFactory() {});
        assertThat(app.start(Unnamed.class).one()).isOne();
    }

    static class Routing {
        @Bean
        LettuceConnectionFactory redisConnectionFactory() {
            return lettuce();
        }

        @Bean
        @Primary
        RedisConnectionFactory routing(LettuceConnectionFactory target) {
            return (RedisConnectionFactory) java.lang.reflect.Proxy.newProxyInstance(
                    getClass().getClassLoader(),
                    new Class<?>[] {RedisConnectionFactory.class},
                    (self, method, arguments) -> ReflectionUtils.invokeMethod(method, target, arguments));
        }
    }

    @Test
    void primaryRoutingFactoryIsNotPassedOver() {
        assertThat(app.with(Routing.class).report(Unnamed.class, Named.class))
                .contains("Found 1 error", "Unnamed", "RedisTemplate uses 'routing'", "connectionFactory = ...");
    }

    @Aspect
    @EnableAspectJAutoProxy(proxyTargetClass = true)
    static class SelectsADatabase {
        @AfterReturning(
                pointcut = "execution(* org.springframework.data..*Factory.getConnection())",
                returning = "connection")
        void select(RedisConnection connection) {
            connection.select(5);
        }
    }

    @Test
    void aspectOnGetConnectionStopsStartupUntilTheFactoryIsNamed() {
        assertThat(app.with(SelectsADatabase.class).report(Unnamed.class, Named.class))
                .contains("Found 1 error", "Unnamed", "whose proxy or aspect could choose");
    }

    @Aspect
    @EnableAspectJAutoProxy(proxyTargetClass = true)
    static class WatchesSomethingElse {
        @Before("execution(* org.springframework.data..*Factory.resetConnection())")
        void watch() {}
    }

    @Test
    void aspectOnAnotherMethodIsNoObstacle() {
        assertThat(app.with(WatchesSomethingElse.class).start(Unnamed.class).one())
                .isOne();
        assertThat(AopUtils.isAopProxy(app.get(RedisConnectionFactory.class))).isTrue();
    }

    static class OneForEachTenant {
        @Bean
        @Scope(value = "tenant", proxyMode = ScopedProxyMode.TARGET_CLASS)
        LettuceConnectionFactory redisConnectionFactory() {
            return lettuce();
        }
    }

    @Test
    void factoryForEachTenantStopsStartup() {
        app.context().getBeanFactory().registerScope("tenant", new SimpleThreadScope());
        try {
            assertThat(app.with(OneForEachTenant.class).report(Unnamed.class))
                    .contains("whose proxy or aspect could choose");
        } finally {
            ((LettuceConnectionFactory) app.context()
                            .getBeanFactory()
                            .getRegisteredScope("tenant")
                            .remove("scopedTarget.redisConnectionFactory"))
                    .destroy();
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {RedisConnectionFactory.class, LettuceConnectionFactory.class})
    void contextWithAMockFactoryStartsAndRunsNoCall(Class<RedisConnectionFactory> type) {
        Unnamed scripts = app.with("redis-scripts.preload=off")
                .bean("redisConnectionFactory", type, () -> Mockito.mock(type))
                .start(Unnamed.class);

        assertThatThrownBy(scripts::one)
                .isInstanceOf(ScriptNotRunException.class)
                .hasMessageContaining("it is a mock");
    }

    @Test
    void overriddenPasswordIsPointedToACredentialsProvider() {
        var rotating = new RedisStandaloneConfiguration(
                RedisServer.HOST, RedisServer.shared().port()) {
            @Override
            public RedisPassword getPassword() {
                return RedisPassword.of(UUID.randomUUID().toString());
            }
        };
        app.bean(
                "redisConnectionFactory", LettuceConnectionFactory.class, () -> new LettuceConnectionFactory(rotating));

        assertThat(app.report(Unnamed.class))
                .contains("RedisCredentialsProviderFactory")
                .doesNotContain("accept-settings");
    }

    @Test
    void propertyUnderSpringIsNamed() {
        assertThat(app.with("spring.redis-scripts.key-prefix=shop:").report(Unnamed.class))
                .contains("Its name is redis-scripts.key-prefix");
    }

    @Test
    void unsetPlaceholderInAPrefixIsNamed() {
        assertThatThrownBy(() -> app.with("redis-scripts.key-prefix=${UNSET}:").start(Unnamed.class))
                .rootCause()
                .hasMessageContaining("placeholder that no property resolves");
    }
}
