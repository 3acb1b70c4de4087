package io.github.redisscripts.connections;

import static io.github.redisscripts.servers.Names.OTHER_HOST;
import static io.github.redisscripts.servers.RedisServer.HOST;
import static io.github.redisscripts.servers.RedisServer.assumeRedis7;
import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static io.github.redisscripts.servers.SelfSigned.NAME;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.redisscripts.servers.Names;
import io.github.redisscripts.servers.RedisServer;
import io.github.redisscripts.servers.SelfSigned;
import io.github.redisscripts.servers.TcpProxy;
import io.github.redisscripts.servers.TlsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.redisson.client.DefaultNettyHook;
import org.redisson.config.Config;
import org.redisson.config.HostPortNatMapper;
import org.redisson.config.NameMapper;
import org.redisson.config.SentinelServersConfig;
import org.redisson.config.SingleServerConfig;
import org.redisson.spring.data.connection.RedissonConnectionFactory;
import redis.clients.jedis.Jedis;

@Tag("any-server")
class RedissonSettingsTest extends SettingsTest {

    private final Names names = new Names().point(NAME, HOST);
    private final Config config = new Config()
            .setThreads(2)
            .setNettyThreads(2)
            .setAddressResolverGroupFactory((datagrams, sockets, servers) -> names);

    @BeforeEach
    void useRedisson() {
        with(new RedissonConnectionFactory(config));
    }

    private SingleServerConfig single(String host) {
        return config.useSingleServer()
                .setAddress("redis://" + host + ":" + redis.port())
                .setConnectionMinimumIdleSize(1);
    }

    private SentinelServersConfig sentinel(String address) {
        return config.useSentinelServers()
                .setMasterName("main")
                .setCheckSentinelsList(false)
                .setMasterConnectionMinimumIdleSize(1)
                .setSlaveConnectionMinimumIdleSize(1)
                .addSentinelAddress(address);
    }

    @Test
    void nettyHookStopsStartup() {
        single(HOST);
        config.setNettyHook(new DefaultNettyHook() {});
        assertStopsStartup("sets nettyHook");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    @SuppressWarnings("deprecation")
    void commandMapperStopsStartup(boolean atTheTop) {
        SingleServerConfig server = single(HOST);
        if (atTheTop) {
            config.setCommandMapper(name -> name);
        } else {
            server.setCommandMapper(name -> name);
        }
        assertStopsStartup("sets commandMapper");
    }

    @Test
    void replicatedConfigurationWorks() {
        config.useReplicatedServers().addNodeAddress("redis://" + redis.address());
        assertScriptsReachTheClientsData();
    }

    @Test
    void replicatedConfigurationWithANatMapperStopsStartup() {
        config.useReplicatedServers()
                .addNodeAddress("redis://" + redis.address())
                .setNatMapper(uri -> uri);
        assertStopsStartup("sets natMapper");
    }

    @Test
    void addressesOfWhichOnlySomeUseTlsStopStartup() {
        config.setLazyInitialization(true)
                .useReplicatedServers()
                .addNodeAddress("redis://" + redis.address(), "rediss://" + redis.address());
        assertStopsStartup("differ in TLS");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    @SuppressWarnings("deprecation")
    void nameMapperStopsStartupWithoutAKeyPrefix(boolean atTheTop) {
        SingleServerConfig server = single(HOST);
        if (atTheTop) {
            config.setNameMapper(new Prefixing());
        } else {
            server.setNameMapper(new Prefixing());
        }
        assertThat(app.report(Counter.class)).contains("NameMapper", "redis-scripts.key-prefix");
    }

    @Test
    void nameMapperIsAcceptedWithAnEmptyKeyPrefix() {
        single(HOST);
        config.setNameMapper(new Prefixing());
        assertThat(app.with("redis-scripts.key-prefix=").start(Counter.class).count("k"))
                .isOne();
        assertThat(redis.<String>ask(jedis -> jedis.get("k"))).isEqualTo("1");
    }

    private static final class Prefixing implements NameMapper {

        @Override
        public String map(String name) {
            return "shop:" + name;
        }

        @Override
        public String unmap(String name) {
            return name.substring("shop:".length());
        }
    }

    @Test
    void userNameWithoutAPasswordIsNotSent() {
        single(HOST);
        config.setUsername("nobody");
        assertScriptsReachTheClientsData();
    }

    @Test
    void itsOwnResolverIsAsked() {
        single(NAME);
        assertScriptsReachTheClientsData();
    }

    @Test
    void eachAddressOfANameIsTried() {
        names.point(NAME, OTHER_HOST, HOST);
        single(NAME);
        // Redisson itself tries only the first.
        config.setLazyInitialization(true);
        assertThat(app.start(Counter.class).count("k")).isOne();
    }

    @Test
    void nameThatMovesIsFollowedThoughTheOldServerIsUp() {
        assumeTrue(canListenOn(OTHER_HOST), "This system has only one loopback address");
        single(NAME).setDnsMonitoringInterval(50);
        Counter counter = assertScriptsReachTheClientsData();
        try (RedisServer next = RedisServer.start()) {
            next.run(admin -> {
                admin.set("k", "100");
                admin.configSet("bind", OTHER_HOST);
                admin.configSet("port", Integer.toString(redis.port()));
            });

            names.point(NAME);
            waitUntil("lookups have failed", () -> names.misses() > 6);
            assertThat(counter.count("k")).isEqualTo(3);

            names.point(NAME, OTHER_HOST);
            waitUntil("scripts have moved", () -> counter.read("k") == 100);
            assertThat(counter.count("k")).isEqualTo(101);
            waitUntil(
                    "Redisson has moved",
                    () -> "101".equals(template().opsForValue().get("k")));
            assertThat(redis.<String>ask(jedis -> jedis.get("k"))).isEqualTo("3");
        }
    }

    private static boolean canListenOn(String host) {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getByName(host))) {
            return socket.isBound();
        } catch (IOException absent) {
            return false;
        }
    }

    /** A cluster of one node, which announces {@link SelfSigned#NAME} and an IP address at which it does not listen. */
    private RedisServer nodeWithAName() {
        assumeRedis7("cluster-announce-hostname");
        RedisServer node = RedisServer.start(
                "cluster-enabled yes", "cluster-announce-ip " + OTHER_HOST, "cluster-announce-hostname " + NAME);
        node.run(admin -> admin.clusterAddSlotsRange(0, 16_383));
        waitUntil("the cluster is up", () -> node.ask(Jedis::clusterInfo).contains("cluster_state:ok"));
        config.useClusterServers().addNodeAddress("redis://" + node.address()).setMasterConnectionMinimumIdleSize(1);
        return node;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void clusterNodeIsReachedByTheNameThatItAnnounces(boolean behindNat) {
        try (RedisServer node = nodeWithAName()) {
            if (behindNat) {
                names.point(NAME, "127.0.0.3");
                HostPortNatMapper mapper = new HostPortNatMapper();
                mapper.setHostsPortMap(Map.of("127.0.0.3:" + node.port(), node.address()));
                config.useClusterServers().setNatMapper(mapper);
            }
            assertScriptsReachTheClientsData();
        }
    }

    @Test
    void masterThatASentinelAnnouncesByIpIsCheckedAgainstThatAddress() throws Exception {
        try (TlsServer master = new TlsServer(SelfSigned.forAddress());
                TlsServer sentinel = master.startSentinel(SelfSigned.forName())) {
            config.setSslTrustManagerFactory(SelfSigned.trust(SelfSigned.forAddress(), SelfSigned.forName()));
            sentinel("rediss://" + NAME + ":" + sentinel.port());
            assertScriptsReachTheClientsData();
        }
    }

    private RedisServer sentinelOfALockedMaster(String... configuration) {
        redis.run(admin -> admin.configSet("requirepass", "data-word"));
        config.setPassword("data-word");
        return RedisServer.sentinel(
                "sentinel monitor main " + HOST + " " + redis.port() + " 1",
                "sentinel auth-pass main data-word",
                String.join("\n", configuration));
    }

    @Test
    void passwordInASentinelsAddressIsNotSentToTheMaster() {
        try (RedisServer sentinel = sentinelOfALockedMaster("requirepass sentinel-word");
                Jedis master = redis.connect()) {
            sentinel("redis://:sentinel-word@" + sentinel.address());
            assertScriptsReachTheClientsData();
            master.auth("data-word");
            assertThat(master.aclLog()).isEmpty();
        }
    }

    @Test
    void sentinelWithoutAPasswordIsNotSentTheDatas() {
        try (RedisServer sentinel = sentinelOfALockedMaster();
                TcpProxy tap = new TcpProxy(sentinel)) {
            List<String> replies = new CopyOnWriteArrayList<>();
            tap.rewriteReplies(reply -> {
                replies.add(reply);
                return reply;
            });
            sentinel("redis://" + HOST + ":" + tap.port());
            assertScriptsReachTheClientsData();
            // A server that has no password answers AUTH with an error that names the command.
            assertThat(String.join("", replies)).contains("subscribe").doesNotContain("AUTH");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void sentinelThatAsksForAPasswordGetsTheDatas(boolean lazy) {
        try (RedisServer sentinel = sentinelOfALockedMaster("requirepass data-word")) {
            sentinel("redis://" + sentinel.address());
            config.setLazyInitialization(lazy);
            assertThat(app.start(Counter.class).count("k")).isOne();
        }
    }
}
