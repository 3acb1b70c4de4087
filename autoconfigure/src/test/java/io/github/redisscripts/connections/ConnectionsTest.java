package io.github.redisscripts.connections;

import static io.github.redisscripts.servers.RedisServer.HOST;
import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.redisscripts.InvalidScriptArgumentException;
import io.github.redisscripts.Key;
import io.github.redisscripts.Outcome;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RedisScripts;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.autoconfigure.App;
import io.github.redisscripts.servers.Clients;
import io.github.redisscripts.servers.Ports;
import io.github.redisscripts.servers.RedisServer;
import io.github.redisscripts.servers.SelfSigned;
import io.github.redisscripts.servers.TlsServer;
import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisCredentials;
import io.lettuce.core.RedisCredentialsProvider;
import io.lettuce.core.internal.HostAndPort;
import io.lettuce.core.resource.MappingSocketAddressResolver;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.data.redis.autoconfigure.ClientResourcesBuilderCustomizer;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisStaticMasterReplicaConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.connection.lettuce.RedisCredentialsProviderFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import redis.clients.jedis.Jedis;

/** Each way of configuring a connection factory. */
@Tag("lettuce")
class ConnectionsTest extends OwnServerTest {

    private long clients() {
        return redis.ask(Jedis::clientList)
                .lines()
                .filter(client -> client.contains("name=shop"))
                .count();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void opensOneConnectionOfItsOwnAndTakesNoneFromTheApplicationsPool(boolean shared) {
        Counter counter = (shared ? app : app.with(Unshared.class))
                .with(
                        "spring.data.redis.client-name=shop",
                        "spring.data.redis.lettuce.pool.enabled=true",
                        "spring.data.redis.lettuce.pool.max-active=1",
                        "spring.data.redis.lettuce.pool.max-wait=1m")
                .start(Counter.class);
        assertThat(counter.count("k")).isOne();
        assertThat(clients()).isOne();
        assertThat(template().opsForValue().increment("k")).isEqualTo(2);
        assertThat(counter.countAsync("k").join()).isEqualTo(3);
        assertThat(clients()).isEqualTo(2);
    }

    @Test
    void stoppedContextHoldsNoConnectionAndWorksAfterARestart() {
        Counter counter = app.with("spring.data.redis.client-name=shop").start(Counter.class);
        app.context().stop();
        waitUntil("the connection is closed", () -> clients() == 0);
        app.context().start();
        assertThat(counter.count("k")).isOne();
    }

    @Test
    void connectsWhereTheClientOfASubclassDoes() {
        Counter counter = app.bean(
                        "factory",
                        LettuceConnectionFactory.class,
                        () -> new LettuceConnectionFactory(HOST, Ports.next()) {
                            @Override
                            protected AbstractRedisClient createClient() {
                                return RedisClient.create("redis://" + redis.address() + "/7");
                            }
                        })
                .start(Counter.class);
        assertThat(counter.count("k")).isOne();
        assertThat(template().opsForValue().get("k")).isEqualTo("1");
        assertThat(redis.info("db7")).startsWith("keys=1");
    }

    @Test
    void staticMasterReplicaFactoryWithADatabase() {
        RedisStaticMasterReplicaConfiguration nodes = new RedisStaticMasterReplicaConfiguration(HOST, redis.port());
        nodes.setDatabase(2);
        assertThat(app.bean("factory", LettuceConnectionFactory.class, () -> new LettuceConnectionFactory(nodes))
                        .start(Counter.class)
                        .count("k"))
                .isOne();
        assertThat(redis.info("db2")).startsWith("keys=1");
    }

    @Test
    void addressesAreMappedAsTheApplicationsAre() {
        MappingSocketAddressResolver mapping =
                MappingSocketAddressResolver.create((HostAndPort address) -> HostAndPort.of(HOST, redis.port()));
        Counter counter = app.bean(
                        "mapping",
                        ClientResourcesBuilderCustomizer.class,
                        () -> resources -> resources.socketAddressResolver(mapping))
                .start(Counter.class);
        assertThat(counter.count("k")).isOne();
        assertThat(proxy.accepted()).isZero();
    }

    @Test
    void passwordThatTheServerDoesNotNeedIsAcceptedAsLettuceAcceptsIt() {
        Counter counter = app.with("spring.data.redis.password=unused").start(Counter.class);
        assertThat(template().opsForValue().increment("k")).isOne();
        assertThat(counter.count("k")).isEqualTo(2);
    }

    @Test
    void changedPasswordIsNamedAndNotWaitedFor() {
        redis.run(jedis -> jedis.aclSetUser("shop", "on", ">old-word", "~*", "+@all"));
        Counter counter = app.with(
                        "spring.data.redis.username=shop",
                        "spring.data.redis.password=old-word",
                        "redis-scripts.timeout=1h")
                .start(Counter.class);
        redis.run(jedis -> {
            jedis.aclSetUser("shop", "resetpass", ">new-word");
            Clients.disconnectAll(jedis);
        });
        waitUntil(
                "the client has noticed",
                () -> catchThrowable(() -> counter.count("k")) instanceof ScriptNotRunException);
        assertThatThrownBy(() -> counter.count("k"))
                .hasMessageContainingAll("authentication failed", "WRONGPASS")
                .hasMessageNotContaining("old-word");
    }

    @Test
    void rotatingCredentialsAreTakenUpAndDisturbNoCall() {
        List<String> users = List.of("first", "second", "last");
        users.forEach(user -> redis.run(jedis -> jedis.aclSetUser(user, "on", ">word", "~*", "+@all")));
        RotatingCredentials credentials = new RotatingCredentials();
        credentials.become("first");
        Counter counter = app.lettuce(client -> client.redisCredentialsProviderFactory(credentials))
                .start(Counter.class);

        CompletableFuture<Void> calling =
                CompletableFuture.runAsync(() -> IntStream.range(0, 100).forEach(i -> {
                    transaction(Collections.nCopies(50, counter.countCall("k"))).forEach(Outcome::get);
                    counter.count("k");
                }));
        AtomicInteger turns = new AtomicInteger();
        waitUntil("the calls have ended", () -> {
            credentials.become(users.get(turns.incrementAndGet() % 2));
            return calling.isDone();
        });
        calling.join();
        credentials.become("last");

        assertThat(runs("k")).isEqualTo(5_100);
        waitUntil(
                "only the last user is connected",
                () -> counter.count("k") > 0 && !redis.ask(Jedis::clientList).matches("(?s).*user=(first|second).*"));
    }

    @Test
    void connectionStaysUntilTheServerAcceptsTheNewCredentials() {
        redis.run(jedis -> jedis.aclSetUser("old", "on", ">word", "~*", "+@all"));
        RotatingCredentials credentials = new RotatingCredentials();
        credentials.become("old");
        Counter counter = app.lettuce(client -> client.redisCredentialsProviderFactory(credentials))
                .start(Counter.class);
        List<ScriptCall<Long>> calls = List.of(counter.countCall("k"));
        transaction(calls).get(0).get();

        credentials.become("new");
        waitUntil("the new user was refused", () -> !redis.ask(Jedis::aclLog).isEmpty());

        assertThat(counter.count("k")).isEqualTo(2);
        assertThat(transaction(calls).get(0).get()).isEqualTo(3);
        redis.run(jedis -> jedis.aclSetUser("new", "on", ">word", "~*", "+@all"));
        waitUntil("the old user has gone", () -> !redis.ask(Jedis::clientList).contains("user=old"));
        assertThat(counter.count("k")).isEqualTo(4);
    }

    @Test
    void credentialsThatChangeDuringALoginAreTakenUp() {
        Stream.of("old", "new")
                .forEach(user -> redis.run(jedis -> jedis.aclSetUser(user, "on", ">word", "~*", "+@all")));
        RotatingCredentials credentials = new RotatingCredentials();
        credentials.become("old");
        Counter counter = app.lettuce(client -> client.redisCredentialsProviderFactory(credentials))
                .start(Counter.class);
        credentials.becomeAfterNextRead("new");

        assertThat(transaction(List.of(counter.countCall("k"))).get(0).get()).isEqualTo(1);

        waitUntil("the old user has gone", () -> !redis.ask(Jedis::clientList).contains("user=old"));
    }

    private static final class RotatingCredentials
            implements RedisCredentialsProvider, RedisCredentialsProviderFactory {

        private final Sinks.Many<RedisCredentials> latest =
                Sinks.many().replay().latest();

        private final AtomicReference<String> afterNextRead = new AtomicReference<>();

        void becomeAfterNextRead(String user) {
            afterNextRead.set(user);
        }

        void become(String user) {
            latest.tryEmitNext(RedisCredentials.just(user, "word"));
        }

        @Override
        public RedisCredentialsProvider createCredentialsProvider(RedisConfiguration configuration) {
            return this;
        }

        @Override
        public Mono<RedisCredentials> resolveCredentials() {
            return credentials()
                    .next()
                    .doOnNext(read ->
                            Optional.ofNullable(afterNextRead.getAndSet(null)).ifPresent(this::become));
        }

        @Override
        public boolean supportsStreaming() {
            return true;
        }

        @Override
        public Flux<RedisCredentials> credentials() {
            return latest.asFlux();
        }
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
        // The old connections give their event loops back while the new ones take theirs.
        for (long count = 3; count < 23; count++) {
            factory.stop();
            factory.start();
            assertThat(counter.count("k")).isEqualTo(count);
        }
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
    void tlsWithATrustedCertificateOnly() {
        try (TlsServer secure = new TlsServer(SelfSigned.forAddress());
                App distrusting = new App().on(secure.port()).with("spring.data.redis.ssl.enabled=true")) {
            assertThat(app.on(secure.port())
                            .with(secure.bundleProperties())
                            .start(Counter.class)
                            .count("k"))
                    .isOne();
            Counter counter = distrusting.start(Counter.class);
            assertThatThrownBy(() -> counter.count("k"))
                    .isInstanceOf(ScriptNotRunException.class)
                    .hasMessageContaining("certification path");
            assertThat(secure.server().calls("evalsha")).isOne();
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
