package io.github.redisscripts.connections;

import static io.github.redisscripts.servers.Names.OTHER_HOST;
import static io.github.redisscripts.servers.RedisServer.HOST;
import static io.github.redisscripts.servers.SelfSigned.NAME;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.servers.Names;
import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.resource.NettyCustomizer;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.boot.data.redis.autoconfigure.ClientResourcesBuilderCustomizer;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

@Tag("any-server")
@Tag("lettuce")
@Tag("spring")
class LettuceSettingsTest extends SettingsTest {

    @Test
    void subclassThatRoutesByTenantStopsStartup() {
        with(new LettuceConnectionFactory(HOST, redis.port()) {
            @Override
            public RedisConnection getConnection() {
                throw new IllegalStateException("No tenant");
            }
        });
        assertStopsStartup("overrides getConnection");
    }

    @Test
    void subclassThatChoosesItsSharedConnectionStopsStartup() {
        with(new LettuceConnectionFactory(HOST, redis.port()) {
            @Override
            protected StatefulRedisConnection<byte[], byte[]> getSharedConnection() {
                throw new IllegalStateException("No tenant");
            }
        });
        assertStopsStartup("overrides getSharedConnection");
    }

    @Test
    void startTlsStopsStartup() {
        app.lettuce(client -> client.useSsl().startTls());
        assertStopsStartup("sets startTls");
    }

    private void withNativeClient(AbstractRedisClient client) {
        with(new LettuceConnectionFactory(HOST, redis.port()) {
            @Override
            protected AbstractRedisClient createClient() {
                return client;
            }
        });
    }

    @Test
    void nativeClientThatASubclassBuildsIsCheckedToo() {
        withNativeClient(RedisClient.create(RedisURI.Builder.redis(HOST, redis.port())
                .withSsl(true)
                .withStartTls(true)
                .build()));
        app.with("redis-scripts.accept-settings=RedisURI.startTls");
        assertStopsStartup(
                "RedisURI sets startTls, which scripts do not support, even with redis-scripts.accept-settings");
    }

    @Test
    void userWithoutAPasswordIsLoggedIn() {
        redis.run(admin -> {
            admin.aclSetUser("shop", "on", "nopass", "~*", "+@all");
            admin.aclSetUser("default", "nocommands");
        });
        app.with("spring.data.redis.username=shop");
        assertScriptsReachTheClientsData();
    }

    @Test
    void eachAddressOfANameIsTriedAndTheOneThatWorkedComesFirst() {
        Names names = new Names().point(NAME, OTHER_HOST, HOST);
        List<String> dialled = new CopyOnWriteArrayList<>();
        NettyCustomizer recorder = new NettyCustomizer() {
            @Override
            public void afterChannelInitialized(Channel channel) {
                channel.pipeline().addLast(new ChannelOutboundHandlerAdapter() {
                    @Override
                    public void connect(
                            ChannelHandlerContext context,
                            SocketAddress to,
                            SocketAddress from,
                            ChannelPromise promise) {
                        dialled.add(((InetSocketAddress) to).getAddress().getHostAddress());
                        context.connect(to, from, promise);
                    }
                });
            }
        };
        Counter counter = app.with("spring.data.redis.host=" + NAME)
                .bean(
                        "names",
                        ClientResourcesBuilderCustomizer.class,
                        () -> resources -> resources.addressResolverGroup(names).nettyCustomizer(recorder))
                .start(Counter.class);
        assertThat(counter.count("k")).isOne();
        assertThat(Way.TRANSACTION.<Long>send(app, counter.countCall("k"))).isEqualTo(2);
        assertThat(dialled).startsWith(OTHER_HOST, HOST, HOST).containsOnlyOnce(OTHER_HOST);
    }
}
