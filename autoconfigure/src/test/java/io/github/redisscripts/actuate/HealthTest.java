package io.github.redisscripts.actuate;

import static io.github.redisscripts.servers.RedisServer.assumeRedis7;
import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.springframework.boot.health.contributor.Status.DOWN;
import static org.springframework.boot.health.contributor.Status.UP;

import io.github.redisscripts.autoconfigure.App;
import io.github.redisscripts.autoconfigure.RedisScriptsHealthContributorAutoConfiguration;
import io.github.redisscripts.servers.RedisCluster;
import io.github.redisscripts.servers.RedisSentinel;
import io.github.redisscripts.servers.RedisServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol;

@Tag("spring")
class HealthTest {

    private static final NodeStatus LOADED = new NodeStatus("master", "up", 2, List.of(), null);

    @AutoClose
    private final RedisServer redis = RedisServer.start("lua-time-limit 10");

    @AutoClose
    private final App app = new App().withAutomatic(RedisScriptsHealthContributorAutoConfiguration.class);

    @Test
    void namesTheMissingScriptsOfAColdCacheAndRunsNone() {
        Counters counters = app.on(redis).start(Counters.class);
        awaitUp(redis.address(), LOADED);

        redis.run(Jedis::scriptFlush);
        counters.add("a");

        awaitUp(redis.address(), new NodeStatus("master", "up", 1, List.of("Counters.read"), null));
        assertThat(redis.calls("eval")).isEqualTo(1);
        assertThat(redis.calls("evalsha")).isEqualTo(1);
    }

    @Test
    void followsARestart() {
        app.on(redis).start(Counters.class);

        redis.stop();
        assertThat(awaitDown(redis.address(), "unavailable").loaded()).isNull();

        redis.restart();
        awaitUp(redis.address(), new NodeStatus("master", "up", 0, List.of("Counters.add", "Counters.read"), null));
    }

    @Test
    void isDownUntilARedisThatWasAwayAtStartupComes() {
        redis.stop();
        app.on(redis).start(Counters.class);
        assertThat(awaitDown(redis.address(), "unavailable").detail()).contains("refused");

        redis.restart();
        waitUntil("health is up", () -> health().getStatus().equals(UP));
    }

    @Test
    void answersWhileRedisHangs() {
        app.on(redis).with("spring.data.redis.timeout=1h").start(Counters.class);
        redis.run(jedis -> jedis.clientPause(Duration.ofMinutes(2).toMillis()));

        Health health = health();

        assertThat(health.getStatus()).isEqualTo(DOWN);
        assertThat(nodes(health).get(redis.address()).detail()).contains("in time");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void isDownWithTheRemedyWhileAScriptIsBusy(boolean scriptCommandIsDenied) {
        (scriptCommandIsDenied ? withoutScriptCommand() : app.on(redis)).start(Counters.class);

        try (Jedis hog = redis.connect()) {
            hog.getConnection().sendCommand(Protocol.Command.EVAL, "while true do end", "0");
            hog.getConnection().getMany(0);
            assertThat(awaitDown(redis.address(), "busy").detail()).contains("SCRIPT KILL", "after a write");

            redis.run(Jedis::scriptKill);
            waitUntil("health is up", () -> health().getStatus().equals(UP));
        }
    }

    @Test
    void isUpWhereTheAclDeniesTheScriptCommand() {
        Counters counters = withoutScriptCommand().start(Counters.class);
        assertThat(counters.add("a")).isEqualTo(1);

        Health health = health();

        assertThat(health.getStatus()).isEqualTo(UP);
        assertThat(nodes(health).get(redis.address()).state()).isEqualTo("denied");
    }

    @Test
    void isDownWithAWrongPasswordAndDoesNotShowIt() {
        redis.run(jedis -> jedis.configSet("requirepass", "right"));
        app.on(redis).with("spring.data.redis.password=mistaken").start(Counters.class);

        assertThat(awaitDown(redis.address(), "unavailable").detail())
                .contains("WRONGPASS")
                .doesNotContain("mistaken");
    }

    @Test
    void countsFunctionLibraries() {
        assumeRedis7("Function mode");
        Counters counters = app.on(redis).with("redis-scripts.mode=function").start(Counters.class);
        awaitUp(redis.address(), LOADED);

        redis.run(Jedis::functionFlush);
        counters.read("a");

        awaitUp(redis.address(), new NodeStatus("master", "up", 1, List.of("Counters.add"), null));
    }

    @ParameterizedTest
    @ValueSource(strings = {"-function", "-function|load"})
    void isDownWhenAFunctionIsMissingAndMayNotBeLoaded(String denial) {
        assumeRedis7("Function mode");
        redis.run(jedis -> jedis.aclSetUser("shop", "on", ">word", "~*", "+@all"));
        app.on(redis)
                .with(
                        "spring.data.redis.username=shop",
                        "spring.data.redis.password=word",
                        "redis-scripts.mode=function")
                .start(Counters.class);
        redis.run(jedis -> jedis.aclSetUser("shop", denial));
        assertThat(health().getStatus()).isEqualTo(UP);

        redis.run(Jedis::functionFlush);
        assertThat(awaitDown(redis.address(), "missing-function").missing())
                .containsExactly("Counters.add", "Counters.read");
        assertThat(redis.ask(Jedis::dbSize)).isZero();
    }

    @Test
    void isDownInFunctionModeOnAServerWithoutFunctions() {
        assumeRedis7("Renaming FUNCTION");
        try (RedisServer old = RedisServer.start("rename-command FUNCTION \"\"")) {
            app.on(old)
                    .with("redis-scripts.mode=function", "redis-scripts.preload=off")
                    .start(Counters.class);

            assertThat(awaitDown(old.address(), "too-old").detail()).contains("FUNCTION");
        }
    }

    @Test
    void onAClusterALostReplicaIsADetailAndALostMasterIsDown() {
        try (RedisCluster cluster = RedisCluster.start()) {
            app.with(cluster.property()).start(Counters.class);
            RedisServer master = cluster.masterOf("a");
            RedisServer replica = cluster.replicaOf(master);
            awaitUp(replica.address(), new NodeStatus("replica", "up", 2, List.of(), null));
            assertThat(nodes(health())).hasSize(6);

            replica.stop();
            awaitNode(UP, replica.address(), "unavailable");

            master.stop();
            awaitDown(master.address(), "unavailable");
        }
    }

    @Test
    void onAClusterIsUpAgainOnceAReplicaHasTakenOver() {
        try (RedisCluster cluster = RedisCluster.start()) {
            app.with(cluster.property()).start(Counters.class);
            RedisServer master = cluster.masterOf("a");
            RedisServer replica = cluster.replicaOf(master);

            master.stop();

            awaitUp(replica.address(), LOADED);
            awaitNode(UP, master.address(), "unavailable");
        }
    }

    @Test
    void withReplicasALostReplicaIsADetailAndALostMasterIsDown() {
        try (RedisSentinel servers = RedisSentinel.start()) {
            app.with(servers.properties())
                    .with("spring.data.redis.lettuce.read-from=replica-preferred")
                    .start(Counters.class);
            awaitUp(servers.replica().address(), new NodeStatus("replica", "up", 2, List.of(), null));

            servers.replica().stop();
            waitUntil("the replica is missed", () -> {
                Health health = health();
                return health.getStatus().equals(UP)
                        && nodes(health).values().stream()
                                .filter(node -> node.state().equals("up"))
                                .toList()
                                .equals(List.of(LOADED));
            });

            servers.master().stop();
            awaitDown("master", "unavailable");
        }
    }

    @Test
    void canBeSwitchedOff() {
        app.on(redis).with("management.health.redis-scripts.enabled=false").start(Counters.class);

        assertThat(app.context().getBeansOfType(HealthIndicator.class)).isEmpty();
    }

    private App withoutScriptCommand() {
        redis.run(jedis -> jedis.aclSetUser("shop", "on", ">word", "~*", "+@all", "-script"));
        return app.on(redis).with("spring.data.redis.username=shop", "spring.data.redis.password=word");
    }

    private void awaitUp(String address, NodeStatus expected) {
        eventually(health -> {
            assertThat(health.getStatus()).as("%s", health).isEqualTo(UP);
            assertThat(nodes(health)).containsEntry(address, expected);
        });
    }

    private NodeStatus awaitDown(String address, String state) {
        return awaitNode(DOWN, address, state);
    }

    private NodeStatus awaitNode(Object status, String address, String state) {
        return nodes(eventually(health -> {
                    assertThat(health.getStatus()).as("%s", health).isEqualTo(status);
                    assertThat(nodes(health))
                            .hasEntrySatisfying(
                                    address, node -> assertThat(node.state()).isEqualTo(state));
                }))
                .get(address);
    }

    private Health eventually(Consumer<Health> assertion) {
        List<Health> seen = new ArrayList<>();
        await().atMost(Duration.ofSeconds(60))
                .pollDelay(Duration.ZERO)
                .pollInSameThread()
                .untilAsserted(() -> {
                    seen.add(0, health());
                    assertion.accept(seen.get(0));
                });
        return seen.get(0);
    }

    private Health health() {
        return app.get(HealthIndicator.class).health();
    }

    @SuppressWarnings("unchecked")
    private static Map<String, NodeStatus> nodes(Health health) {
        return (Map<String, NodeStatus>) health.getDetails().get("redisConnectionFactory");
    }
}
