package io.github.redisscripts.faults;

import static io.github.redisscripts.servers.RedisServer.HOST;
import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.calls.Logs;
import io.github.redisscripts.calls.Scripts;
import io.github.redisscripts.factory.RedisScriptFactory.Preload;
import io.github.redisscripts.servers.RedisCluster;
import io.github.redisscripts.servers.RedisServer;
import io.github.redisscripts.servers.TcpProxy;
import io.lettuce.core.cluster.ClusterClientOptions;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode.NodeFlag;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.data.redis.connection.RedisClusterConfiguration;

/** Seeds that disagree, and Lettuce's {@code nodeFilter}. */
class ClusterSeedsTest {

    @AutoClose
    private final Logs logs = new Logs();

    private static RedisServer stranger;

    private final RedisCluster cluster = RedisCluster.shared();
    private final String key = UUID.randomUUID().toString();

    @AutoClose
    private final Scripts fixture = new Scripts();

    @BeforeAll
    static void startStranger() {
        stranger = RedisServer.start("cluster-enabled yes");
        stranger.run(jedis -> {
            jedis.clusterSetConfigEpoch(1_000);
            jedis.clusterAddSlots(IntStream.range(0, 16_384).toArray());
        });
    }

    @AfterAll
    static void stopStranger() {
        stranger.close();
    }

    @Test
    void majorityWinsThoughTheStaleSeedAnswersFirst() {
        try (TcpProxy first = new TcpProxy(cluster.nodes().get(0));
                TcpProxy second = new TcpProxy(cluster.nodes().get(1));
                TcpProxy stale = new TcpProxy(stranger)) {
            Stream.of(first, second).forEach(TcpProxy::holdReplies);
            stale.rewriteReplies(reply -> {
                if (reply.contains("myself")) {
                    Stream.of(first, second).forEach(TcpProxy::releaseReplies);
                }
                return reply;
            });

            Counter counter = fixture.on(new RedisClusterConfiguration(Stream.of(stale, first, second)
                            .map(seed -> HOST + ":" + seed.port())
                            .toList()))
                    .start(Counter.class);

            assertThat(counter.count(key)).isOne();
            assertThat(cluster.get(key)).isEqualTo("1");
            assertThat(stranger.calls("evalsha") + stranger.calls("eval")).isZero();
        }
    }

    @Test
    void tieSendsNoCallAndSaysWhy() {
        RedisServer own = cluster.nodes().get(0);
        Counter counter = fixture.onSeeds(List.of(stranger, own)).start(Counter.class);

        assertThatThrownBy(() -> counter.count(key))
                .isInstanceOf(ScriptNotRunException.class)
                .hasMessageContainingAll("the seeds belong to different clusters", stranger.address(), own.address());
        assertThat(logs.text()).contains("No call is sent, because the seeds belong to different clusters");
        assertThat(cluster.get(key)).isNull();
        assertThat(stranger.calls("evalsha") + stranger.calls("eval")).isZero();
    }

    private Counter filteredBy(Predicate<RedisClusterNode> filter) {
        return fixture.on(cluster)
                .preload(Preload.OFF)
                .clientOptions(options -> ((ClusterClientOptions.Builder) options)
                        .nodeFilter(filter)
                        .validateClusterNodeMembership(false))
                .start(Counter.class);
    }

    @Test
    void filterThatCloudsRecommendWorks() {
        Counter counter = filteredBy(
                node -> !(node.is(NodeFlag.FAIL) || node.is(NodeFlag.EVENTUAL_FAIL) || node.is(NodeFlag.NOADDR)));

        assertThat(counter.count(key)).isOne();
    }

    @Test
    void nodeThatTheFilterExcludesGetsNoCallUntilItPasses() {
        int port = cluster.masterOf(key).port();
        AtomicBoolean excluding = new AtomicBoolean(true);
        Counter counter = filteredBy(node -> !excluding.get() || node.getUri().getPort() != port);

        for (Way way : Way.values()) {
            waitUntil("a call has got as far as the filter", () -> {
                Throwable failure = catchThrowable(() -> way.send(fixture, counter.countBrieflyCall(key)));
                return failure instanceof ScriptNotRunException
                        && failure.getMessage().contains("nodeFilter excludes");
            });
        }
        CompletableFuture<Long> waiting = counter.countAsync(key);
        excluding.set(false);

        assertThat(waiting.join()).isOne();
    }
}
