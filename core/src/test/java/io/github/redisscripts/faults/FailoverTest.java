package io.github.redisscripts.faults;

import static io.github.redisscripts.servers.RedisServer.assumeRedis7;
import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.redisscripts.OutcomeUnknownException;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.calls.Logs;
import io.github.redisscripts.calls.Scripts;
import io.github.redisscripts.factory.RedisScriptFactory.Preload;
import io.github.redisscripts.servers.RedisCluster;
import io.github.redisscripts.servers.RedisSentinel;
import io.github.redisscripts.servers.RedisServer;
import io.github.redisscripts.servers.TcpProxy;
import io.lettuce.core.ReadFrom;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.data.redis.connection.RedisStaticMasterReplicaConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import redis.clients.jedis.Jedis;

/** Each test has servers of its own, since it stops some. */
class FailoverTest {

    @AutoClose
    private final Logs logs = new Logs();

    @Test
    void clusterServesCallsWithoutAReplicaWithANewShardAndAfterAMasterDies() {
        try (RedisCluster cluster = RedisCluster.start();
                Scripts fixture = new Scripts().on(cluster)) {
            RedisServer master = cluster.masterOf("k");
            RedisServer lost = cluster.replicaOf(cluster.masterOtherThan(master));
            lost.stop();
            Counter counter = fixture.start(Counter.class);
            assertThat(logs.text())
                    .containsOnlyOnce("Could not load the scripts")
                    .contains("Could not load the scripts on " + lost.address());
            assertThat(counter.count("k")).isOne();
            assertThat(master.calls("eval")).isZero();

            assertThat(counter.count("late")).isOne();
            RedisServer added = cluster.addMaster();
            cluster.migrate("late", added).finish();
            assertThat(counter.count("late")).isEqualTo(2);
            assertThat(added.calls("eval")).isOne();

            RedisServer heir = cluster.replicaOf(master);
            cluster.awaitReplication(master);
            master.stop();
            // Repeatable, so that it outlasts the moment in which the client has not yet noticed.
            CompletableFuture<Long> reading = CompletableFuture.supplyAsync(() -> counter.read("k"));
            waitUntil(
                    "the client has noticed",
                    () -> catchThrowable(() -> counter.countBriefly("{k}probe")) instanceof ScriptNotRunException);
            assertThat(counter.count("k")).isEqualTo(2);
            assertThat(reading.join()).isBetween(1L, 2L);
            assertThat(heir.<String>ask(jedis -> jedis.get("k"))).isEqualTo("2");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void sentinelFailoverCostsNoCall(boolean readsFromReplicas) {
        try (RedisSentinel servers = RedisSentinel.start();
                Scripts fixture = new Scripts().on(servers)) {
            if (readsFromReplicas) {
                fixture.lettuce(client -> client.readFrom(ReadFrom.REPLICA_PREFERRED));
            }
            Counter counter = fixture.start(Counter.class);
            assertThat(counter.count("k")).isOne();
            servers.awaitReplication();
            servers.master().stop();
            waitUntil(
                    "the client has noticed",
                    () -> catchThrowable(() -> counter.countBriefly("probe")) instanceof ScriptNotRunException);
            assertThat(counter.count("k")).isEqualTo(2);
            assertThat(counter.read("k")).isEqualTo(2);
            assertThat(servers.replica().<String>ask(jedis -> jedis.get("k"))).isEqualTo("2");
        }
    }

    /** Spring Boot 3.5 has no property for a list of nodes. */
    private static Scripts onListedNodes(ReadFrom readFrom, int first, int second) {
        RedisStaticMasterReplicaConfiguration nodes =
                new RedisStaticMasterReplicaConfiguration(RedisServer.HOST, first);
        nodes.addNode(RedisServer.HOST, second);
        LettuceClientConfiguration client =
                LettuceClientConfiguration.builder().readFrom(readFrom).build();
        return new Scripts().on(new LettuceConnectionFactory(nodes, client));
    }

    @Test
    void readThatWasOnAReplicaWhenItDiedIsAnsweredByTheMaster() {
        assumeRedis7("Reading from a replica");
        try (RedisSentinel servers = RedisSentinel.start();
                TcpProxy replica = new TcpProxy(servers.replica());
                Scripts fixture = onListedNodes(
                        ReadFrom.REPLICA_PREFERRED, servers.master().port(), replica.port())) {
            Counter counter = fixture.start(Counter.class);
            counter.count("k");
            counter.read("k");
            replica.holdReplies();
            CompletableFuture<Long> reading = CompletableFuture.supplyAsync(() -> counter.read("k"));
            waitUntil("the replica has the read", () -> servers.replica().calls("evalsha_ro") == 2);
            replica.suspend();
            assertThat(reading.join()).isOne();
            assertThat(servers.master().calls("evalsha_ro")).isOne();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"discovered", "static"})
    void masterWithReplicaSendsReadsByReadFromAndWritesToTheMaster(String nodes) {
        try (RedisSentinel servers = RedisSentinel.start();
                Scripts fixture = nodes.equals("static")
                        ? onListedNodes(
                                ReadFrom.REPLICA,
                                servers.replica().port(),
                                servers.master().port())
                        : new Scripts().on(servers.master()).lettuce(client -> client.readFrom(ReadFrom.REPLICA))) {
            RedisServer master = servers.master();
            RedisServer replica = servers.replica();
            Counter counter = fixture.start(Counter.class);
            assertThat(counter.count("k")).isOne();
            assertThat(counter.countAtLeastOnce("k")).isEqualTo(2);
            servers.awaitReplication();
            assertThat(counter.read("k")).isEqualTo(2);
            assertThat(fixture.factory()
                            .transaction(List.of(counter.countCall("k")))
                            .get(0)
                            .get())
                    .isEqualTo(3);

            boolean redis7 = RedisServer.isRedis7();
            assertThat(replica.calls("evalsha_ro")).isEqualTo(redis7 ? 1 : 0);
            assertThat(replica.calls("eval_ro")).as("misses on the replica").isZero();
            assertThat(master.calls("evalsha")).isEqualTo(redis7 ? 3 : 4);
        }
    }

    @Test
    void staticNodesAreFollowedThroughAManualSwitchover() {
        try (RedisServer master = RedisServer.start();
                RedisServer replica = RedisServer.start("replicaof " + RedisServer.HOST + " " + master.port());
                Scripts fixture = onListedNodes(ReadFrom.MASTER, master.port(), replica.port())) {
            Payments payments = fixture.start(Payments.class);
            payments.pay("warm-up", 1).execute();
            replica.run(Jedis::replicaofNoOne);
            master.run(jedis -> jedis.replicaof(RedisServer.HOST, replica.port()));

            waitUntil("the call has succeeded", () -> payments.pay("k", 1).execute() == 1);

            assertThat(replica.<String>ask(jedis -> jedis.get("k"))).isEqualTo("1");
        }
    }

    @Test
    void frozenClusterMasterIsLeftOnceItsReplicaHasTakenOver() {
        try (RedisCluster cluster = RedisCluster.start();
                Scripts fixture = new Scripts().on(cluster).timeout(Duration.ofHours(1))) {
            Counter counter = fixture.start(Counter.class);
            RedisServer master = cluster.masterOf("k");
            RedisServer heir = cluster.replicaOf(master);
            counter.count("k");
            cluster.awaitReplication(master);
            master.freeze();
            CompletableFuture<Long> inFlight = counter.countAsync("{k}in-flight");

            try (Scripts late = new Scripts().on(cluster).preload(Preload.OFF).timeout(Duration.ofHours(1))) {
                assertThat(late.start(Counter.class).read("k"))
                        .as("an application that starts meanwhile")
                        .isOne();
            }
            assertThat(counter.read("k")).isOne();
            assertThatThrownBy(inFlight::join).hasCauseInstanceOf(OutcomeUnknownException.class);
            master.thaw();
            assertThat(counter.count("k")).isEqualTo(2);
            assertThat(heir.<String>ask(jedis -> jedis.get("k"))).isEqualTo("2");
        }
    }
}
