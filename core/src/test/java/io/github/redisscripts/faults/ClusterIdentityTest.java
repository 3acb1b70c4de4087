package io.github.redisscripts.faults;

import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.calls.Scripts;
import io.github.redisscripts.factory.RedisScriptFactory.Preload;
import io.github.redisscripts.servers.Clients;
import io.github.redisscripts.servers.RedisServer;
import io.github.redisscripts.servers.RollingCluster;
import io.github.redisscripts.servers.TestScheduler;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.args.ClusterResetType;

/** Which cluster is the application's. Its clock stands still while nodes change, so it misses those changes. */
@Execution(ExecutionMode.CONCURRENT)
class ClusterIdentityTest {

    private final TestScheduler clock = new TestScheduler();

    @AutoClose
    private final Scripts fixture = new Scripts().timeout(Duration.ofMinutes(1)).timedBy(clock);

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void seedsThatFailOverAndAreRemovedDoNotLockTheApplicationOut(int shards) {
        try (RollingCluster cluster = new RollingCluster(shards)) {
            Counter counter = fixture.on(cluster).start(Counter.class);
            counter.count("k");

            for (RedisServer master : cluster.masters().stream().limit(2).toList()) {
                cluster.failOver(master);
                cluster.remove(master);
            }

            for (String key : List.of("a", "b", "c")) {
                assertThat(clock.advanceUntilDone(
                                counter.countAtLeastOnceCall(key).executeAsync()))
                        .isOne();
            }
        }
    }

    @Test
    void lostIdleConnectionLeadsToAFreshLook() {
        try (RollingCluster cluster = new RollingCluster(1)) {
            fixture.on(cluster).preload(Preload.OFF).start(Counter.class).count("k");
            RedisServer master = cluster.masterOf("k");
            RedisServer replica = cluster.replicaOf(master);
            waitUntil("the replica is watched", () -> fixture.connectionCounts().opened() >= 3);
            RedisServer added = cluster.addReplica(master);

            cluster.remove(replica);
            waitUntil("the loss is seen", () -> fixture.connectionCounts().lost() > 0);
            clock.advance(Duration.ofSeconds(1));

            waitUntil("the new node is known", () -> added.calls("hello") > 0);
        }
    }

    @Test
    void replicaThatTakesItsIdToAnotherClusterGetsNoCall() {
        try (RollingCluster cluster = new RollingCluster(1)) {
            Counter counter = fixture.onSeeds(cluster.nodes()).start(Counter.class);
            RedisServer master = cluster.masterOf("k");
            RedisServer deserter = cluster.replicaOf(master);
            cluster.forget(deserter);
            deserter.run(jedis -> {
                jedis.clusterReset(ClusterResetType.SOFT);
                jedis.clusterAddSlots(IntStream.range(0, 16_384).toArray());
            });
            long asked = master.calls("hello");

            // The clock moves too little for the master to be given up, however late it answers.
            Stream.of(deserter, master).forEach(node -> node.run(Clients::disconnectAll));
            waitUntil("the losses are seen", () -> fixture.connectionCounts().open() == 0);
            clock.advance(Duration.ofSeconds(1));
            waitUntil(
                    "both have been asked",
                    () -> fixture.connectionCounts().failed() > 0 && master.calls("hello") > asked);

            assertThat(counter.count("k")).isOne();
            assertThat(deserter.calls("evalsha") + deserter.calls("eval")).isZero();
        }
    }
}
