package io.github.redisscripts.faults;

import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.redisscripts.InvalidScriptArgumentException;
import io.github.redisscripts.Key;
import io.github.redisscripts.Outcome;
import io.github.redisscripts.OutcomeUnknownException;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RedisScripts;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.servers.RedisServer;
import io.github.redisscripts.servers.SelfSigned;
import io.github.redisscripts.servers.TcpProxy;
import io.lettuce.core.ClientOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import redis.clients.jedis.Jedis;

/** Each way of configuring a connection factory. */
class ConnectionsTest extends OwnServerTest {

    private long clients() {
        return redis.ask(Jedis::clientList)
                .lines()
                .filter(client -> client.contains("name=shop"))
                .count();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void usesTheApplicationsSharedConnectionAndLeavesItsOptions(boolean pooled) {
        AtomicReference<ClientOptions> configured = new AtomicReference<>();
        Counter counter = app.with(
                        "spring.data.redis.client-name=shop", "spring.data.redis.lettuce.pool.enabled=" + pooled)
                .lettuce(client ->
                        configured.set(client.build().getClientOptions().orElseThrow()))
                .start(Counter.class);
        assertThat(counter.count("k")).isOne();
        assertThat(template().opsForValue().get("k")).isEqualTo("1");
        assertThat(clients()).isOne();
        assertThat(sharedConnection().getOptions()).isSameAs(configured.get());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void withSharingOffItStillRunsOnce(boolean pooled) {
        Counter counter = app.with(Unshared.class)
                .with("spring.data.redis.lettuce.pool.enabled=" + pooled)
                .start(Counter.class);
        waitUntil("a call has lost its reply", () -> {
            counter.count("warm-up");
            redis.run(jedis -> jedis.del("k"));
            proxy.dropNextReply(TcpProxy.Close.FIN);
            return catchThrowable(() -> counter.count("k")) instanceof OutcomeUnknownException;
        });
        assertThat(counter.countAsync("k").join()).isEqualTo(2);
    }

    @Test
    void borrowedConnectionGoesBackToAPoolOfOne() {
        Counter counter = app.with(Unshared.class)
                .with(
                        "spring.data.redis.lettuce.pool.enabled=true",
                        "spring.data.redis.lettuce.pool.max-active=1",
                        "spring.data.redis.lettuce.pool.max-wait=1m")
                .start(Counter.class);
        assertThat(counter.count("k")).isOne();
        assertThat(template().opsForValue().increment("k")).isEqualTo(2);
        assertThat(counter.count("k")).isEqualTo(3);
    }

    @Test
    void borrowedConnectionIsHeldUntilTheReplyAndThenClosed() {
        Counter counter = app.with(Unshared.class)
                .with("spring.data.redis.client-name=shop")
                .start(Counter.class);
        waitUntil("the connection of the preload is closed", () -> clients() == 0);
        redis.run(jedis -> jedis.clientPause(1_500));
        assertThat(counter.count("k")).isOne();
        waitUntil("the connection is closed", () -> clients() == 0);
    }

    @Test
    void followsTheFactoryThroughAResetAndARestart() {
        Counter counter = app.start(Counter.class);
        LettuceConnectionFactory factory = app.get(LettuceConnectionFactory.class);
        factory.resetConnection();
        assertThat(counter.count("k")).isOne();
        factory.stop();
        assertThatThrownBy(() -> counter.count("k"))
                .isInstanceOf(ScriptNotRunException.class)
                .hasMessageContaining("STOPPED");
        factory.start();
        assertThat(counter.count("k")).isEqualTo(2);
    }

    @Test
    void passwordAndDatabase() {
        try (RedisServer locked = RedisServer.start("requirepass secret");
                Jedis jedis = locked.connect()) {
            Counter counter = app.on(locked)
                    .with("spring.data.redis.password=secret", "spring.data.redis.database=3")
                    .start(Counter.class);
            assertThat(counter.count("k")).isOne();
            assertThat(app.get(RedisScripts.class)
                            .transaction(List.of(counter.countCall("k")))
                            .get(0)
                            .get())
                    .isEqualTo(2);
            jedis.auth("secret");
            jedis.select(3);
            assertThat(jedis.get("k")).isEqualTo("2");
        }
    }

    @Test
    void tls(@TempDir Path folder) throws Exception {
        assumeTrue(!redis.ask(jedis -> jedis.configGet("tls-port")).isEmpty(), "This server was built without TLS");
        SelfSigned identity = SelfSigned.in(folder);
        int port = RedisServer.freePort();
        try (RedisServer secure = RedisServer.start(
                "tls-port " + port,
                "tls-auth-clients no",
                "tls-cert-file " + identity.certificate(),
                "tls-key-file " + identity.key())) {
            Counter counter = app.on(port)
                    .with(
                            "spring.data.redis.ssl.bundle=redis",
                            "spring.ssl.bundle.pem.redis.truststore.certificate="
                                    + identity.certificate().toUri())
                    .start(Counter.class);
            assertThat(counter.count("k")).isOne();
            assertThat(secure.calls("evalsha")).isOne();
        }
    }

    @RedisScript(connectionFactory = "archive")
    interface Archive {
        @Script("count")
        ScriptCall<Long> count(@Key String key);
    }

    @Test
    void eachInterfaceUsesItsOwnFactory() {
        try (RedisServer archive = RedisServer.start()) {
            archive.run(jedis -> jedis.set("k", "10"));
            Counter counter = app.bean(
                            "redisConnectionFactory",
                            RedisConnectionFactory.class,
                            () -> new LettuceConnectionFactory(RedisServer.HOST, redis.port()))
                    .bean(
                            "archive",
                            RedisConnectionFactory.class,
                            () -> new LettuceConnectionFactory(RedisServer.HOST, archive.port()))
                    .start(Counter.class, Archive.class);
            List<ScriptCall<Long>> calls = List.of(
                    app.get(Archive.class).count("k"),
                    counter.countCall("k"),
                    app.get(Archive.class).count("k"));
            RedisScripts batches = app.get(RedisScripts.class);
            assertThat(batches.pipeline(calls)).extracting(Outcome::get).containsExactly(11L, 1L, 12L);
            assertThatThrownBy(() -> batches.transaction(calls))
                    .isInstanceOf(InvalidScriptArgumentException.class)
                    .hasMessageContaining("different connection factories");
        }
    }
}
