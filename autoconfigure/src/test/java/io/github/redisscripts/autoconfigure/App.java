package io.github.redisscripts.autoconfigure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.redisscripts.InvalidScriptException;
import io.github.redisscripts.internal.client.connection.ConnectionCounts;
import io.github.redisscripts.internal.client.timing.Scheduler;
import io.github.redisscripts.internal.contract.types.MethodSignature;
import io.github.redisscripts.internal.definition.AssumedConversions;
import io.github.redisscripts.internal.invoke.ScriptCatalog;
import io.github.redisscripts.internal.invoke.ScriptLoader;
import io.github.redisscripts.scripts.Lua;
import io.github.redisscripts.servers.RedisServer;
import io.github.redisscripts.test.OfflineReport;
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
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.FileSystemUtils;

/** A real application context with the auto-configuration, for the interfaces that a test names. */
public final class App implements AutoCloseable {

    /** The problems that only a server, a connection factory, or the instance of a serializer or a mapper can show. */
    private static final Pattern NEEDS_MORE_THAN_CLASSES = Pattern.compile(String.join(
            "|",
            "cannot tell how '",
            "no connection factory named",
            "RedisTemplate uses '",
            "Jackson cannot create",
            "with a NameMapper",
            "The serializer '\\w+' is for"));

    private final AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
    private final List<Class<?>> automatic = new ArrayList<>(
            List.of(SslAutoConfiguration.class, DataRedisAutoConfiguration.class, RedisScriptsAutoConfiguration.class));
    private final List<Class<?>> configurations = new ArrayList<>();
    private final List<AssumedConversions.Bean> beans = new ArrayList<>();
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
        configurations.add(configuration);
        return this;
    }

    /** Adds auto-configurations, which are applied in their own order. */
    public App withAutomatic(Class<?>... configurations) {
        automatic.addAll(List.of(configurations));
        return this;
    }

    public <T> App bean(String name, Class<T> type, Supplier<T> bean) {
        context.registerBean(name, type, bean);
        beans.add(new AssumedConversions.Bean(name, ResolvableType.forClass(type)));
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

    /** Starts an application that must not start, and returns the report. The checks of a build must agree. */
    public String report(Class<?> first, Class<?>... others) {
        Throwable failure = catchThrowable(() -> start(first, others));
        assertThat(failure).as("failure to start").isNotNull();
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(failure);
        assertThat(cause).isInstanceOf(InvalidScriptException.class);
        // Preload asks the servers, and starts only once all other checks have passed.
        boolean fromServer = Stream.of(cause.getStackTrace())
                .anyMatch(frame -> frame.getClassName().equals(ScriptLoader.class.getName()));
        List<String> offline = OfflineReport.of(
                Stream.concat(Stream.of(first), Stream.of(others)).toList(),
                configurations,
                beans,
                context.getEnvironment(),
                context.getClassLoader());
        if (fromServer) {
            assertThat(offline).as("the build's problems").noneMatch(problem -> problem.contains("error ["));
        } else {
            assertThat(offline)
                    .as("the build's problems")
                    .containsExactlyElementsOf(Stream.of(cause.getMessage().split("\n\n"))
                            .skip(1)
                            .filter(NEEDS_MORE_THAN_CLASSES.asPredicate().negate())
                            .toList());
        }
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
