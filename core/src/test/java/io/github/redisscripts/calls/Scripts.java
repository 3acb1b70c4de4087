package io.github.redisscripts.calls;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.redisscripts.InvalidScriptException;
import io.github.redisscripts.factory.RedisScriptFactory;
import io.github.redisscripts.factory.RedisScriptFactory.Preload;
import io.github.redisscripts.factory.RedisScriptFactory.Target;
import io.github.redisscripts.factory.RedisScriptFactoryBuilder;
import io.github.redisscripts.factory.TestAccess;
import io.github.redisscripts.internal.client.connection.ConnectionCounts;
import io.github.redisscripts.internal.client.timing.Scheduler;
import io.github.redisscripts.internal.contract.types.MethodSignature;
import io.github.redisscripts.internal.invoke.ScriptCatalog;
import io.github.redisscripts.scripts.Lua;
import io.github.redisscripts.servers.CloudService;
import io.github.redisscripts.servers.ManagedRedis;
import io.github.redisscripts.servers.RedisCluster;
import io.github.redisscripts.servers.RedisSentinel;
import io.github.redisscripts.servers.RedisServer;
import io.github.redisscripts.servers.Replicated;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.cluster.ClusterClientOptions;
import io.lettuce.core.resource.ClientResources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.MutablePropertySources;
import org.springframework.core.env.PropertySourcesPropertyResolver;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.io.DefaultResourceLoader;
import org.springframework.core.io.Resource;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.RedisNode;
import org.springframework.data.redis.connection.RedisPassword;
import org.springframework.data.redis.connection.RedisSentinelConfiguration;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration.LettuceClientConfigurationBuilder;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.util.FileSystemUtils;

/**
 * Script factories on a test's servers, with no application context. A test chooses the servers and the settings, and
 * then calls {@link #start} for one factory with all its interfaces, or {@link #create} for a new factory each time.
 */
public final class Scripts implements AutoCloseable {

    private final LettuceClientConfigurationBuilder client = LettuceClientConfiguration.builder();
    private final List<Consumer<RedisScriptFactoryBuilder>> settings = new ArrayList<>();
    private final Map<String, Object> properties = new HashMap<>();
    private final List<RedisScriptFactory> factories = new ArrayList<>();
    private final Path folder;

    private boolean functions;
    private RedisConfiguration servers;
    private String username;
    private String password;
    private ClientResources resources;
    private LettuceConnectionFactory connections;
    private RedisScriptFactory started;

    public Scripts() {
        try {
            folder = Files.createTempDirectory("scripts");
        } catch (IOException ex) {
            throw new UncheckedIOException(ex);
        }
    }

    public Scripts(RedisServer server) {
        this();
        on(server);
    }

    public Scripts(RedisConfiguration servers) {
        this();
        on(servers);
    }

    public Scripts on(RedisServer server) {
        return on(server.port());
    }

    public Scripts on(int port) {
        return on(new RedisStandaloneConfiguration(RedisServer.HOST, port));
    }

    public Scripts on(Replicated layout) {
        if (layout instanceof RedisSentinel sentinels) {
            return onSentinels(sentinels.sentinel(0).address());
        }
        if (layout instanceof ManagedRedis managed) {
            return on(managed.port());
        }
        return onSeeds(layout instanceof RedisCluster cluster ? cluster.nodes() : layout.masters());
    }

    /** Connects as the users of a cloud service do, to a server that stands in for the service. */
    public Scripts on(CloudService service, RedisServer server) {
        return service.seenAsCluster() ? onSeeds(List.of(server)) : on(server).target(Target.CLUSTER);
    }

    public Scripts on(RedisConfiguration servers) {
        this.servers = servers;
        return this;
    }

    /** Uses the test's own connection factory, and starts and destroys it. */
    public Scripts on(LettuceConnectionFactory connections) {
        this.connections = connections;
        connections.start();
        return this;
    }

    public Scripts onSeeds(List<RedisServer> seeds) {
        return on(new RedisClusterConfiguration(
                seeds.stream().map(RedisServer::address).toList()));
    }

    public Scripts onSentinels(String... addresses) {
        RedisSentinelConfiguration sentinels = new RedisSentinelConfiguration().master(RedisSentinel.NAME);
        Stream.of(addresses).map(RedisNode::fromString).forEach(sentinels::addSentinel);
        return on(sentinels);
    }

    public Scripts username(String username) {
        this.username = username;
        return this;
    }

    public Scripts password(String password) {
        this.password = password;
        return this;
    }

    public Scripts lettuce(Consumer<LettuceClientConfigurationBuilder> customizer) {
        customizer.accept(client);
        return this;
    }

    /** After a Cluster has been chosen, the builder is that of {@link ClusterClientOptions}. */
    public Scripts clientOptions(Consumer<ClientOptions.Builder> customizer) {
        ClientOptions.Builder options =
                servers instanceof RedisClusterConfiguration ? ClusterClientOptions.builder() : ClientOptions.builder();
        customizer.accept(options);
        client.clientOptions(options.build());
        return this;
    }

    public Scripts resources(Consumer<ClientResources.Builder> customizer) {
        ClientResources.Builder builder = ClientResources.builder();
        customizer.accept(builder);
        resources = builder.build();
        client.clientResources(resources);
        return this;
    }

    /** Adds a setting to each factory that is built from now on. */
    public Scripts with(Consumer<RedisScriptFactoryBuilder> setting) {
        settings.add(setting);
        return this;
    }

    public Scripts timeout(Duration timeout) {
        return with(builder -> builder.timeout(timeout));
    }

    public Scripts preload(Preload preload) {
        return with(builder -> builder.preload(preload));
    }

    public Scripts target(Target target) {
        return with(builder -> builder.target(target));
    }

    /** Takes "script" or "function", which parameterized tests pass on. */
    public Scripts mode(String mode) {
        assertThat(mode).isIn("script", "function");
        functions = mode.equals("function");
        return this;
    }

    /** Has the library's timers follow a clock that the test moves. */
    public Scripts timedBy(Scheduler clock) {
        return with(builder -> TestAccess.timedBy(builder, clock));
    }

    /** Gives a placeholder its value. */
    public Scripts property(String name, String value) {
        properties.put(name, value);
        MutablePropertySources sources = new MutablePropertySources();
        sources.addFirst(new MapPropertySource("test", properties));
        return with(builder -> builder.propertyResolver(new PropertySourcesPropertyResolver(sources)));
    }

    public Scripts file(String name, String text) {
        return file(name, text.getBytes(UTF_8));
    }

    /** Saves a script's file where {@link #start} looks for it. */
    public Scripts file(String name, byte[] content) {
        try {
            Path file = folder.resolve(name);
            Files.createDirectories(file.getParent());
            Files.write(file, content);
            return this;
        } catch (IOException ex) {
            throw new UncheckedIOException(ex);
        }
    }

    /** Checks and loads the interfaces together, and implements the first. Each {@link Lua} is saved as a file. */
    public <T> T start(Class<T> first, Class<?>... others) {
        List<Class<?>> interfaces =
                Stream.concat(Stream.of(first), Stream.of(others)).toList();
        interfaces.forEach(this::saveScripts);
        RedisScriptFactoryBuilder builder = RedisScriptFactory.builder(connections())
                .location(folder.toUri().toString());
        started = open(withSettings(builder));
        TestAccess.createAll(started, interfaces);
        return started.create(first);
    }

    /** Starts with interfaces that must be refused, and returns the report. */
    public String report(Class<?> first, Class<?>... others) {
        Throwable failure = catchThrowable(() -> start(first, others));
        assertThat(failure).as("failure to start").isInstanceOf(InvalidScriptException.class);
        return failure.getMessage()
                .replaceAll("file:/+" + Pattern.quote(folder.toString().substring(1)) + "/", "");
    }

    /** The factory that {@link #start} has built. */
    public RedisScriptFactory factory() {
        return started;
    }

    public <T> T get(Class<T> type) {
        return started.create(type);
    }

    public ScriptCatalog catalog() {
        return TestAccess.catalogOf(started);
    }

    public ConnectionCounts connectionCounts() {
        return catalog().deployments().get(0).connections();
    }

    public StringRedisTemplate template() {
        return new StringRedisTemplate(connections());
    }

    /** The first use creates the connection factory, which fixes the servers and the client's settings. */
    public LettuceConnectionFactory connections() {
        if (connections == null) {
            if (password != null) {
                RedisConfiguration.WithAuthentication login = (RedisConfiguration.WithAuthentication) servers;
                login.setUsername(username);
                login.setPassword(RedisPassword.of(password));
            }
            on(new LettuceConnectionFactory(servers, client.build()));
        }
        return connections;
    }

    /** A builder whose factory the caller closes. */
    public RedisScriptFactoryBuilder builder() {
        return withSettings(RedisScriptFactory.builder(connections()));
    }

    /** A builder for which every script's file holds this Lua. */
    public RedisScriptFactoryBuilder builder(String lua) {
        return builder().location("given:").resourceLoader(new DefaultResourceLoader() {
            @Override
            public Resource getResource(String location) {
                return new ByteArrayResource(lua.getBytes(UTF_8));
            }
        });
    }

    /** Builds a factory that is closed with this. */
    public RedisScriptFactory open(RedisScriptFactoryBuilder builder) {
        RedisScriptFactory factory = builder.build();
        factories.add(factory);
        return factory;
    }

    public <T> T create(Class<T> type) {
        return open(builder()).create(type);
    }

    /** Implements an interface whose methods all run this Lua. */
    public <T> T create(Class<T> type, String lua) {
        return open(builder(lua)).create(type);
    }

    private RedisScriptFactoryBuilder withSettings(RedisScriptFactoryBuilder builder) {
        if (functions) {
            builder.functionMode("application");
        }
        settings.forEach(setting -> setting.accept(builder));
        return builder;
    }

    private void saveScripts(Class<?> type) {
        for (Method method : type.getMethods()) {
            Lua lua = AnnotatedElementUtils.findMergedAnnotation(method, Lua.class);
            if (lua != null) {
                file(MethodSignature.nameOf(method) + ".lua", lua.value());
            }
        }
    }

    @Override
    public void close() {
        factories.forEach(RedisScriptFactory::close);
        if (connections != null) {
            connections.destroy();
        }
        if (resources != null) {
            resources.shutdown(0, 2, TimeUnit.SECONDS).syncUninterruptibly();
        }
        FileSystemUtils.deleteRecursively(folder.toFile());
    }
}
