package io.github.redisscripts.calls;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.redisscripts.factory.RedisScriptFactory;
import io.github.redisscripts.factory.RedisScriptFactoryBuilder;
import io.github.redisscripts.servers.RedisServer;
import java.util.ArrayList;
import java.util.List;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.io.DefaultResourceLoader;
import org.springframework.core.io.Resource;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** Script factories on a test's server, for interfaces with inline sources and for Lua that a test makes up. */
public final class Scripts implements AutoCloseable {

    private final LettuceConnectionFactory connections;
    private final List<RedisScriptFactory> factories = new ArrayList<>();

    public Scripts(RedisServer server) {
        this(new RedisStandaloneConfiguration(RedisServer.HOST, server.port()));
    }

    public Scripts(RedisConfiguration servers) {
        connections = new LettuceConnectionFactory(servers, LettuceClientConfiguration.defaultConfiguration());
        connections.start();
    }

    public LettuceConnectionFactory connections() {
        return connections;
    }

    /** A builder whose factory the caller closes. */
    public RedisScriptFactoryBuilder builder() {
        return RedisScriptFactory.builder(connections);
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

    @Override
    public void close() {
        factories.forEach(RedisScriptFactory::close);
        connections.destroy();
    }
}
