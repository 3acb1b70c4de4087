package io.github.redisscripts.faults;

import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.calls.Scripts;
import io.github.redisscripts.servers.Clients;
import io.github.redisscripts.servers.RedisCluster;
import io.github.redisscripts.servers.RedisServer;
import io.github.redisscripts.servers.TestScheduler;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import redis.clients.jedis.Jedis;

/** A Cluster node's address passes to a node that is not of that cluster. */
@Execution(ExecutionMode.CONCURRENT)
class StrangersTest {

    /** Makes the node a cluster of its own, whose epoch is above any other's. */
    private static void found(RedisServer node) {
        node.restartAsStranger();
        node.run(jedis -> {
            jedis.clusterSetConfigEpoch(1_000);
            jedis.clusterAddSlots(IntStream.range(0, 16_384).toArray());
        });
        waitUntil("it is up", () -> node.ask(Jedis::clusterInfo).contains("cluster_state:ok"));
    }

    private static void assertRanNothing(RedisServer stranger) {
        assertThat(stranger.calls("evalsha") + stranger.calls("eval")).isZero();
    }

    @Test
    void writesStayWithTheirClusterWhicheverAddressIsTaken() {
        TestScheduler clock = new TestScheduler();
        try (RedisCluster cluster = RedisCluster.start();
                Scripts fixture =
                        new Scripts().on(cluster).timeout(Duration.ofHours(1)).timedBy(clock)) {
            Counter counter = fixture.start(Counter.class);
            RedisServer master = cluster.masterOf("k");
            RedisServer heir = cluster.replicaOf(master);
            RedisServer replica = cluster.replicaOf(cluster.masterOtherThan(master));
            List<RedisServer> others =
                    cluster.nodes().stream().filter(node -> node != replica).toList();
            counter.count("k");

            found(replica);
            // With no connection left, the seeds are asked, and the stranger is one of them.
            others.forEach(node -> node.run(Clients::disconnectAll));
            clock.pass(Duration.ofSeconds(5));

            assertThat(clock.advanceUntilDone(counter.countAtLeastOnceCall("k").executeAsync()))
                    .isEqualTo(2);
            assertRanNothing(replica);

            found(master);
            CompletableFuture<Long> call = counter.countAsync("k");
            clock.pass(Duration.ofSeconds(5));
            cluster.takeOver(heir);

            String count = clock.advanceUntilDone(call).toString();
            assertThat(heir.<String>ask(jedis -> jedis.get("k"))).isEqualTo(count);
            assertRanNothing(master);
        }
    }

    @Test
    void clusterThatIsRebuiltBehindTheSeedsIsFollowed() {
        TestScheduler clock = new TestScheduler();
        try (RedisServer node = RedisServer.start("cluster-enabled yes");
                Scripts fixture = new Scripts()
                        .onSeeds(List.of(node))
                        .timeout(Duration.ofHours(1))
                        .timedBy(clock)) {
            found(node);
            Counter counter = fixture.start(Counter.class);
            counter.count("k");

            found(node);

            assertThat(clock.advanceUntilDone(counter.countAsync("k"))).isOne();
        }
    }

    @Test
    void nodeThatHasLostItsConfigurationAndIsUpFirstIsNotFollowed() {
        TestScheduler clock = new TestScheduler();
        try (RedisCluster cluster = RedisCluster.start();
                Scripts fixture =
                        new Scripts().on(cluster).timeout(Duration.ofHours(1)).timedBy(clock)) {
            Counter counter = fixture.start(Counter.class);
            List<RedisServer> nodes = cluster.nodes();
            RedisServer forgetful = cluster.replicaOf(cluster.masterOf("k"));
            nodes.forEach(RedisServer::stop);

            forgetful.restartAsStranger();
            CompletableFuture<Long> call = counter.countAsync("k");
            clock.advanceUntil("it has been asked often", () -> forgetful.calls("hello") > 20);
            nodes.stream().filter(node -> node != forgetful).forEach(RedisServer::restart);

            assertThat(clock.advanceUntilDone(call)).isOne();
        }
    }
}
