package io.github.redisscripts.connections;

import static io.github.redisscripts.servers.RedisServer.HOST;
import static io.github.redisscripts.servers.RedisServer.assumeRedis7;
import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.autoconfigure.App;
import io.github.redisscripts.internal.execution.nodes.NodeReport;
import io.github.redisscripts.internal.invoke.Deployment;
import io.github.redisscripts.internal.invoke.ScriptCatalog;
import io.github.redisscripts.servers.RedisCluster;
import io.github.redisscripts.servers.RedisSentinel;
import io.github.redisscripts.servers.RedisServer;
import io.github.redisscripts.servers.SelfSigned;
import io.github.redisscripts.servers.TlsServer;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.redisson.config.Config;
import org.redisson.spring.data.connection.RedissonConnectionFactory;
import org.springframework.boot.data.redis.autoconfigure.JedisClientConfigurationBuilderCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.RedisCallback;
import org.springframework.data.redis.core.RedisOperations;
import org.springframework.data.redis.core.SessionCallback;
import org.springframework.util.function.ThrowingSupplier;

/** Applications whose client is Jedis or Redisson, and stays so. */
@Tag("spring")
class OtherClientsTest extends OwnServerTest {

    private static RedisSentinel sentinel;

    @BeforeAll
    static void startSentinel() {
        sentinel = RedisSentinel.start();
    }

    @AfterAll
    static void stopSentinel() {
        sentinel.close();
    }

    private App jedis() {
        return app.with("spring.data.redis.client-type=jedis");
    }

    /** As Redisson's starter does with a file of its own. The application's properties name another server. */
    private App redisson(String yaml) {
        Config config = ThrowingSupplier.of(() -> Config.fromYAML(yaml)).get();
        return app.bean(
                "redissonConnectionFactory", RedisConnectionFactory.class, () -> new RedissonConnectionFactory(config));
    }

    private void assertSharesTheTemplatesData(String key, Class<?> factory) {
        Counter counter = app.start(Counter.class);
        assertThat(app.get(RedisConnectionFactory.class)).isInstanceOf(factory);
        assertThat(template().opsForValue().increment(key)).isOne();
        assertThat(Stream.of(Way.values()).map(way -> send(way, counter.countCall(key))))
                .containsExactly(2L, 3L, 4L);
        assertThat(counter.countAsync(key).join()).isEqualTo(5);
        assertThat(template().opsForValue().increment(key)).isEqualTo(6);
        waitUntil("a read sees it", () -> counter.read(key) == 6);
    }

    @Test
    void jedisWithAUserAndADatabase() {
        redis.run(admin -> {
            admin.aclSetUser("shop", "on", ">secret", "~*", "+@all");
            admin.aclSetUser("default", "nocommands");
        });
        jedis().with(
                        "spring.data.redis.username=shop",
                        "spring.data.redis.password=secret",
                        "spring.data.redis.database=3");
        assertSharesTheTemplatesData("k", JedisConnectionFactory.class);
    }

    @Test
    void jedisBehindSentinel() {
        jedis().with(sentinel.properties()).with("spring.data.redis.database=2");
        assertSharesTheTemplatesData("jedis", JedisConnectionFactory.class);
    }

    @Test
    void jedisOnACluster() {
        jedis().with(RedisCluster.shared().property());
        assertSharesTheTemplatesData("jedis", JedisConnectionFactory.class);
    }

    @ParameterizedTest
    @CsvSource({"lettuce, ip, localhost", "jedis, ip, 127.0.0.1", "jedis, hostname, localhost"})
    void clusterNodeThatAnnouncesAHostnameIsReachedAsItsClientReachesIt(String client, String preferred, String host) {
        assumeRedis7("cluster-announce-hostname");
        try (RedisServer node = RedisServer.start(
                "cluster-enabled yes",
                "cluster-announce-ip " + HOST,
                "cluster-announce-hostname localhost",
                "cluster-preferred-endpoint-type " + preferred)) {
            node.run(jedis -> jedis.clusterAddSlotsRange(0, 16_383));
            app.with("spring.data.redis.client-type=" + client, "spring.data.redis.cluster.nodes=" + node.address())
                    .start(Counter.class);

            Deployment deployment = app.get(ScriptCatalog.class).deployments().get(0);
            assertThat(deployment.nodes().inspect(deployment.programs(), Duration.ofMinutes(1)))
                    .extracting(NodeReport::address, NodeReport::state)
                    .containsExactly(tuple(host + ":" + node.port(), NodeReport.State.ANSWERED));
        }
    }

    @Test
    void jedisWithTlsFromABundle() {
        try (TlsServer secure = new TlsServer(SelfSigned.forAddress())) {
            jedis().on(secure.port())
                    .with(secure.bundleProperties())
                    .bean(
                            "name",
                            JedisClientConfigurationBuilderCustomizer.class,
                            () -> client -> client.clientName("shop"));
            assertSharesTheTemplatesData("k", JedisConnectionFactory.class);
        }
    }

    @Test
    void redissonRefusesACallInsideTheTemplatesPipelineButNotInsideItsOtherCallbacks() {
        Counter counter = redisson("singleServerConfig:\n  address: redis://" + redis.address() + "\n")
                .start(Counter.class);
        assertThatThrownBy(() -> template().executePipelined((RedisCallback<?>) connection -> counter.count("k")))
                .isInstanceOf(ScriptNotRunException.class);
        assertThat(template().execute((RedisCallback<Long>) connection -> counter.count("k")))
                .isOne();
    }

    @Test
    void jedisRefusesACallInsideTheTemplatesMultiOrPipeline() {
        Counter counter = jedis().start(Counter.class);
        assertThatThrownBy(() -> template().executePipelined((RedisCallback<?>) connection -> counter.count("k")))
                .isInstanceOf(ScriptNotRunException.class);
        template().execute(new SessionCallback<Object>() {
            @Override
            public <K, V> Object execute(RedisOperations<K, V> operations) {
                operations.multi();
                assertThatThrownBy(() -> counter.count("k")).isInstanceOf(ScriptNotRunException.class);
                return operations.exec();
            }
        });
        assertThat(counter.count("k")).isOne();
    }

    @Test
    void redissonWithAPasswordAndADatabase() {
        try (RedisServer locked = RedisServer.start("requirepass secret")) {
            redisson("password: secret\nsingleServerConfig:\n  address: redis://" + locked.address()
                    + "\n  database: 4\n");
            assertSharesTheTemplatesData("k", RedissonConnectionFactory.class);
            assertThat(proxy.accepted())
                    .as("connections to the server of the properties")
                    .isZero();
        }
    }

    @Test
    void redissonBehindSentinel() {
        redisson(
                "sentinelServersConfig:\n  masterName: main\n  checkSentinelsList: false\n  database: 5\n  sentinelAddresses: [\"redis://"
                        + sentinel.sentinel(0).address() + "\"]\n");
        assertSharesTheTemplatesData("redisson", RedissonConnectionFactory.class);
    }

    @Test
    void redissonOnACluster() {
        redisson("clusterServersConfig:\n  nodeAddresses: [\"redis://"
                + RedisCluster.shared().nodes().get(0).address() + "\"]\n");
        assertSharesTheTemplatesData("redisson", RedissonConnectionFactory.class);
    }

    @Test
    void redissonWithTls() {
        try (TlsServer secure = new TlsServer(SelfSigned.forAddress())) {
            redisson("sslTruststore: " + SelfSigned.forAddress().store().toUri()
                    + "\nsslTruststorePassword: changeit\nsingleServerConfig:\n  address: rediss://" + HOST + ":"
                    + secure.port() + "\n");
            assertSharesTheTemplatesData("k", RedissonConnectionFactory.class);
        }
    }

    static class FactoryForScripts {

        @Bean(defaultCandidate = false)
        LettuceConnectionFactory scriptsRedis(Environment properties) {
            return new LettuceConnectionFactory(
                    HOST, properties.getRequiredProperty("spring.data.redis.port", Integer.class));
        }
    }

    @Test
    void unknownFactoryStopsStartup() {
        RedisConnectionFactory routing = (RedisConnectionFactory) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {RedisConnectionFactory.class},
                (self, method, arguments) -> method.invoke(new Object(), arguments));
        assertThat(app.bean("routing", RedisConnectionFactory.class, () -> routing)
                        .report(Counter.class))
                .contains("cannot tell how 'routing' connects", "defaultCandidate = false");
    }

    @RedisScript(connectionFactory = "scriptsRedis")
    interface OnItsOwnFactory {
        @Script(source = "return redis.call('INCR', KEYS.key)")
        long count(@Key String key);
    }

    @Test
    void theRemedyLeavesTheApplicationsClientInPlace() {
        assertThat(jedis().with(FactoryForScripts.class)
                        .start(OnItsOwnFactory.class)
                        .count("k"))
                .isOne();
        assertThat(template().getConnectionFactory()).isInstanceOf(JedisConnectionFactory.class);
    }

    @Test
    void lettuceFactoryBesideTheTemplatesMustBeNamed() {
        assertThat(jedis().with(FactoryForScripts.class).report(Counter.class))
                .contains(
                        "RedisTemplate uses 'redisConnectionFactory', but the only Lettuce factory is 'scriptsRedis'");
    }

    @Test
    void startupStopsWhereBootWouldReplaceJedisWithLettuce() {
        app.context().getEnvironment().getPropertySources().forEach(source -> {
            if (source.getName().equals("test") && source.getSource() instanceof Map<?, ?> properties) {
                properties.remove("spring.data.redis.client-type");
            }
        });
        assertThat(app.with(FactoryForScripts.class).report(OnItsOwnFactory.class))
                .contains("Found 1 error", "Set spring.data.redis.client-type to jedis");
    }
}
