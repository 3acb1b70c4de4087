package io.github.redisscripts.autoconfigure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.redisscripts.InvalidScriptException;
import io.github.redisscripts.contract.types.MethodSignature;
import io.github.redisscripts.invoke.ScriptCatalog;
import io.github.redisscripts.servers.RedisServer;
import io.github.redisscripts.transport.ConnectionCounts;
import io.github.redisscripts.transport.Scheduler;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.boot.context.annotation.Configurations;
import org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration;
import org.springframework.boot.data.redis.autoconfigure.LettuceClientConfigurationBuilderCustomizer;
import org.springframework.boot.data.redis.autoconfigure.LettuceClientOptionsBuilderCustomizer;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.FileSystemUtils;

/** A real application context with the auto-configuration, for the interfaces that a test names. */
public final class App implements AutoCloseable {

    private final AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
    private final List<Class<?>> automatic = new ArrayList<>(
            List.of(SslAutoConfiguration.class, DataRedisAutoConfiguration.class, RedisScriptsAutoConfiguration.class));
    private final Path scripts;

    public App() {
        try {
            scripts = Files.createTempDirectory("scripts");
        } catch (IOException ex) {
            throw new UncheckedIOException(ex);
        }
        // Jedis brings commons-pool2, which would switch pooling on.
        with(
                "redis-scripts.location=" + scripts.toUri(),
                "spring.data.redis.lettuce.pool.enabled=false",
                "spring.data.redis.client-type=lettuce");
    }

    public App on(RedisServer server) {
        return on(server.port());
    }

    public App on(int port) {
        return with("spring.data.redis.host=" + RedisServer.HOST, "spring.data.redis.port=" + port);
    }

    public App with(String... properties) {
        TestPropertyValues.of(properties).applyTo(context);
        return this;
    }

    public App with(Class<?> configuration) {
        context.register(configuration);
        return this;
    }

    /** Adds auto-configurations, which are applied in their own order. */
    public App withAutomatic(Class<?>... configurations) {
        automatic.addAll(List.of(configurations));
        return this;
    }

    public <T> App bean(String name, Class<T> type, Supplier<T> bean) {
        context.registerBean(name, type, bean);
        return this;
    }

    /** Has the library's timers follow a clock that the test moves. */
    public App timedBy(Scheduler clock) {
        return bean("clock", Scheduler.class, () -> clock);
    }

    public App lettuce(LettuceClientConfigurationBuilderCustomizer customizer) {
        return bean("lettuce", LettuceClientConfigurationBuilderCustomizer.class, () -> customizer);
    }

    public App clientOptions(LettuceClientOptionsBuilderCustomizer customizer) {
        return bean("clientOptions", LettuceClientOptionsBuilderCustomizer.class, () -> customizer);
    }

    public App file(String name, String text) {
        return file(name, text.getBytes(UTF_8));
    }

    public App file(String name, byte[] content) {
        try {
            Path file = scripts.resolve(name);
            Files.createDirectories(file.getParent());
            Files.write(file, content);
            return this;
        } catch (IOException ex) {
            throw new UncheckedIOException(ex);
        }
    }

    /** Starts the application, and returns the bean of the first interface. */
    public <T> T start(Class<T> first, Class<?>... others) {
        Stream.concat(Stream.of(first), Stream.of(others)).forEach(this::declare);
        context.register(Configurations.getClasses(AutoConfigurations.of(automatic.toArray(Class<?>[]::new))));
        context.refresh();
        return context.getBean(first);
    }

    /** Starts an application that must not start, and returns the report. */
    public String report(Class<?> first, Class<?>... others) {
        Throwable failure = catchThrowable(() -> start(first, others));
        assertThat(failure).as("failure to start").isNotNull();
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(failure);
        assertThat(cause).isInstanceOf(InvalidScriptException.class);
        return cause.getMessage()
                .replaceAll("file:/+" + Pattern.quote(scripts.toString().substring(1)) + "/", "");
    }

    private void declare(Class<?> type) {
        for (Method method : type.getMethods()) {
            Lua lua = AnnotatedElementUtils.findMergedAnnotation(method, Lua.class);
            if (lua != null) {
                file(MethodSignature.nameOf(method) + ".lua", lua.value());
            }
        }
        ScriptScanner.register(type, context);
    }

    public <T> T get(Class<T> type) {
        return context.getBean(type);
    }

    public ConnectionCounts connections() {
        return get(ScriptCatalog.class).deployments().get(0).connections();
    }

    public GenericApplicationContext context() {
        return context;
    }

    @Override
    public void close() {
        context.close();
        FileSystemUtils.deleteRecursively(scripts.toFile());
    }
}
