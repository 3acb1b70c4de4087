package io.github.redisscripts.faults;

import static io.github.redisscripts.servers.RedisServer.assumeRedis7;
import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.redisscripts.InvalidScriptArgumentException;
import io.github.redisscripts.ScriptFailedException;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.calls.Scripts;
import io.github.redisscripts.factory.RedisScriptFactory.Target;
import io.github.redisscripts.servers.RedisCluster;
import io.github.redisscripts.servers.RedisServer;
import io.github.redisscripts.servers.TestScheduler;
import io.lettuce.core.ReadFrom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettucePoolingClientConfiguration;
import redis.clients.jedis.Jedis;

@Tag("lettuce")
class ClusterTest {

    private final RedisCluster cluster = RedisCluster.shared();

    @AutoClose
    private final Scripts fixture = new Scripts().on(cluster);

    @BeforeEach
    void clear() {
        cluster.masters().forEach(master -> master.run(Jedis::flushAll));
        cluster.nodes()
                .forEach(node -> node.run(jedis -> {
                    jedis.scriptFlush();
                    jedis.configResetStat();
                }));
    }

    private long calls(String command) {
        return cluster.nodes().stream().mapToLong(node -> node.calls(command)).sum();
    }

    @Test
    void loadsOnEveryMasterAndReplica() {
        fixture.start(Counter.class);
        String sha = fixture.catalog().deployments().get(0).programs().get(0).id();
        assertThat(cluster.nodes()).hasSize(6).allMatch(node -> node.ask(jedis -> jedis.scriptExists(sha)));
    }

    @Test
    void routesEachCallToTheMasterOfItsKey() {
        Counter counter = fixture.start(Counter.class);
        for (int i = 0; i < 60; i++) {
            assertThat(counter.count("key" + i)).isOne();
        }
        assertThat(cluster.masters()).allMatch(master -> master.calls("evalsha") > 0);
        assertThat(cluster.nodes())
                .allMatch(node -> node.info("errorstat_MOVED").isEmpty());
    }

    @Test
    void recoversFromAFlushedCacheOnTheNodeThatMissed() {
        Counter counter = fixture.start(Counter.class);
        cluster.nodes().forEach(node -> node.run(Jedis::scriptFlush));
        assertThat(counter.count("a")).isOne();
        assertThat(counter.count("a")).isEqualTo(2);
        assertThat(cluster.masterOf("a").calls("eval")).isOne();
    }

    @Test
    void refusesKeysInTwoSlotsBeforeSending() {
        Counter counter = fixture.start(Counter.class);
        assertThatThrownBy(() -> counter.countBoth("secret-a", "secret-b"))
                .isInstanceOf(InvalidScriptArgumentException.class)
                .hasMessageContainingAll(
                        "Counter.countBoth",
                        "'first' in slot " + RedisCluster.slotOf("secret-a"),
                        "'second' in slot " + RedisCluster.slotOf("secret-b"),
                        "hash tag")
                .hasMessageNotContaining("secret");
        assertThat(calls("evalsha")).isZero();
    }

    @Test
    void redisRefusesTwoSlotsWhenTheCheckIsOff() {
        Counter counter = fixture.target(Target.STANDALONE).start(Counter.class);
        assertThatThrownBy(() -> counter.countBoth("a", "b"))
                .isInstanceOf(ScriptNotRunException.class)
                .hasMessageContaining("CROSSSLOT");
    }

    @Test
    void slotCheckAgreesWithRedisOnAnyBraces() {
        Counter counter = fixture.start(Counter.class);
        Random random = new Random(7);
        List<String> keys = new ArrayList<>(List.of("{}", "{}{a}", "{{a}}", "{a}{b}", "{a", "a}", "}{a}", "{中}", "中"));
        while (keys.size() < 300) {
            keys.add(random.ints(1 + random.nextInt(6), 0, 4)
                    .mapToObj(i -> "{}ab".substring(i, i + 1))
                    .collect(Collectors.joining()));
        }
        int accepted = 0;
        try (Jedis redis = cluster.masters().get(0).connect()) {
            for (String key : keys) {
                for (String other : List.of("{a}", "x{{a}", "{中}x")) {
                    Throwable refusal = catchThrowable(() -> counter.countBoth(key, other));
                    if (redis.clusterKeySlot(key) == redis.clusterKeySlot(other)) {
                        assertThat(refusal).as(key).isNull();
                        accepted++;
                    } else {
                        assertThat(refusal).as(key).isInstanceOf(InvalidScriptArgumentException.class);
                    }
                }
            }
        }
        assertThat(accepted).isGreaterThan(10);
    }

    @ParameterizedTest
    @ValueSource(strings = {"script", "function"})
    void followsAskAndMovedAndRunsOnce(String mode) {
        // While the clock stands still the topology is not read again, so only a redirect leads to the new owner.
        fixture.timedBy(new TestScheduler());
        Counter counter = start(mode);
        String key = "moving-" + mode;
        counter.count(key);
        RedisServer source = cluster.masterOf(key);
        RedisServer target = cluster.masterOtherThan(source);
        RedisCluster.Migration migration = cluster.migrate(key, target);
        try {
            assertThat(counter.count(key)).isEqualTo(2);
            migration.move(key);
            // A cold cache at the end of a redirect needs the redirect again.
            target.run(mode.equals("script") ? Jedis::scriptFlush : Jedis::functionFlush);
            assertThat(counter.count(key)).isEqualTo(3);
            assertThat(source.info("errorstat_ASK")).isNotEmpty();
        } finally {
            migration.finish();
        }
        assertThat(counter.count(key)).isEqualTo(4);
        assertThat(source.info("errorstat_MOVED")).isNotEmpty();
        assertThat(cluster.get(key)).isEqualTo("4");
    }

    @Test
    void triesAgainWhileAMigrationSplitsItsKeys() {
        Counter counter = fixture.start(Counter.class);
        counter.countBoth("{split}a", "{split}b");
        RedisCluster.Migration migration =
                cluster.migrate("{split}", cluster.masterOtherThan(cluster.masterOf("{split}")));
        CompletableFuture<Long> call;
        try {
            migration.move("{split}a");
            call = counter.countBothAsync("{split}a", "{split}b");
            waitUntil(
                    "Redis has said TRYAGAIN",
                    () -> cluster.masters().stream()
                            .anyMatch(node -> !node.info("errorstat_TRYAGAIN").isEmpty()));
            assertThat(call).isNotDone();
        } finally {
            migration.finish();
        }
        assertThat(call.join()).isEqualTo(2);
        assertThat(cluster.get("{split}a")).isEqualTo("2");
    }

    @Test
    void migrationThatOutlastsTheTimeoutIsNotRun() {
        Counter counter = fixture.timeout(Duration.ofSeconds(1)).start(Counter.class);
        counter.countBoth("{stuck}a", "{stuck}b");
        RedisCluster.Migration migration =
                cluster.migrate("{stuck}", cluster.masterOtherThan(cluster.masterOf("{stuck}")));
        try {
            migration.move("{stuck}a");
            // A timeout that falls while a try is out is unknown, which is truthful too. Redis 6.2 also says ASK.
            waitUntil(
                    "a call ends between two tries",
                    () -> catchThrowable(() -> counter.countBoth("{stuck}a", "{stuck}b"))
                                    instanceof ScriptNotRunException ex
                            && ex.getMessage().matches(".*(TRYAGAIN|its slot was moving).*"));
        } finally {
            migration.finish();
        }
        assertThat(cluster.get("{stuck}a")).isEqualTo("1");
    }

    @Test
    void errorThatResemblesARedirectIsTheScriptsOwn() {
        Counter counter = fixture.start(Counter.class);
        String elsewhere = cluster.masterOtherThan(cluster.masterOf("k")).address();
        List<String> errors = List.of(
                "MOVED " + RedisCluster.slotOf("k") + " " + elsewhere,
                "ASK " + RedisCluster.slotOf("k") + " " + elsewhere,
                "MOVED_X",
                "ASKED",
                "MOVED to the archive",
                "ASK 1 2",
                "TRYAGAIN later",
                "CLUSTERDOWN soon",
                "MOVED " + (RedisCluster.slotOf("k") + 1) + " " + elsewhere);
        for (String error : errors) {
            assertThatThrownBy(() -> counter.countThenFail("k", error))
                    .isInstanceOf(ScriptFailedException.class)
                    .hasMessageContaining(error);
        }
        assertThat(cluster.get("k")).isEqualTo(Integer.toString(errors.size()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"script", "function"})
    void readsFollowReadFromAndWritesStayOnTheMaster(String mode) {
        assumeRedis7("Reading from a replica");
        RedisServer master = cluster.masterOf("k");
        RedisServer replica = cluster.replicaOf(master);
        // Lettuce passes over a replica that has replicated nothing.
        master.run(jedis -> jedis.set("k", "5"));
        cluster.awaitReplication(master);
        fixture.lettuce(client -> client.readFrom(ReadFrom.REPLICA_PREFERRED));
        Counter counter = start(mode);
        cluster.awaitReplication(master);
        replica.run(Jedis::scriptFlush);

        assertThat(List.of(counter.read("k"), counter.read("k"), counter.read("k")))
                .containsOnly(5L);
        assertThat(counter.count("k")).isEqualTo(6);

        String verb = mode.equals("script") ? "evalsha" : "fcall";
        assertThat(replica.calls(verb + "_ro")).isEqualTo(3);
        assertThat(replica.calls("eval_ro")).isEqualTo(mode.equals("script") ? 1 : 0);
        assertThat(replica.calls(verb)).isZero();
        assertThat(master.calls(verb)).isOne();
        assertThat(master.calls(verb + "_ro")).isZero();
    }

    @Test
    void readOnlyWorksWithReadFromOnEveryServerVersion() {
        Counter counter = fixture.lettuce(client -> client.readFrom(ReadFrom.REPLICA_PREFERRED))
                .start(Counter.class);
        counter.count("k");
        cluster.awaitReplication(cluster.masterOf("k"));
        assertThat(counter.read("k")).isOne();
    }

    @Test
    void functionsAreLoadedOnEveryMasterAndAgainWhenMissing() {
        Counter counter = start("function");
        assertThat(cluster.masters())
                .allMatch(master -> !master.ask(Jedis::functionList).isEmpty());
        cluster.masters().forEach(master -> master.run(Jedis::functionFlush));
        assertThat(counter.read("k")).isZero();
        assertThat(counter.count("k")).isOne();
    }

    @Test
    void worksWithSharingOff() {
        LettuceConnectionFactory pooled = new LettuceConnectionFactory(
                new RedisClusterConfiguration(
                        cluster.nodes().stream().map(RedisServer::address).toList()),
                LettucePoolingClientConfiguration.defaultConfiguration());
        pooled.setShareNativeConnection(false);
        Counter counter = fixture.on(pooled).start(Counter.class);
        assertThat(List.of(
                        counter.count("a"),
                        counter.count("b"),
                        counter.countAsync("c").join()))
                .containsOnly(1L);
    }

    @Test
    void standaloneConnectionToAClusterSaysSo() {
        try (Scripts standalone = new Scripts().on(cluster.masterOtherThan(cluster.masterOf("k")))) {
            Counter counter = standalone.start(Counter.class);
            assertThatThrownBy(() -> counter.count("k"))
                    .isInstanceOf(ScriptNotRunException.class)
                    .hasMessageContaining("spring.data.redis.cluster.nodes");
        }
    }

    private Counter start(String mode) {
        if (mode.equals("function")) {
            assumeRedis7("Function mode");
        }
        return fixture.mode(mode).start(Counter.class);
    }
}
