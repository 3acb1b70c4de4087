package io.github.redisscripts.faults;

import static io.github.redisscripts.servers.RedisServer.assumeRedis7;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.InvalidScriptArgumentException;
import io.github.redisscripts.Outcome;
import io.github.redisscripts.RedisScripts;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.calls.Scripts;
import io.github.redisscripts.factory.RedisScriptFactory.Preload;
import io.github.redisscripts.servers.RedisCluster;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;

@ParameterizedClass
@ValueSource(strings = {"script", "function"})
class ClusterBatchesTest {

    private final RedisCluster cluster = RedisCluster.shared();
    private final String mode;

    @AutoClose
    private final Scripts fixture = new Scripts().on(cluster);

    private Counter counter;
    private RedisScripts batches;

    ClusterBatchesTest(String mode) {
        this.mode = mode;
    }

    @BeforeEach
    void startWithAColdCache() {
        if (mode.equals("function")) {
            assumeRedis7("Function mode");
        }
        counter = fixture.mode(mode).preload(Preload.OFF).start(Counter.class);
        batches = fixture.factory();
        cluster.masters()
                .forEach(master -> master.run(jedis -> {
                    jedis.flushAll();
                    jedis.configResetStat();
                }));
        cluster.masters()
                .forEach(master -> master.run(mode.equals("script") ? Jedis::scriptFlush : Jedis::functionFlush));
    }

    @Test
    void pipelineSplitsByNodeAndKeepsEachKeysOrder() {
        List<ScriptCall<Long>> calls = IntStream.range(0, 3_000)
                .mapToObj(i ->
                        i / 30 % 2 == 0 ? counter.append("list" + i % 30, i) : counter.appendToo("list" + i % 30, i))
                .toList();
        assertThat(batches.pipeline(calls))
                .extracting(Outcome::get)
                .isEqualTo(
                        LongStream.range(0, 3_000).map(i -> i / 30 + 1).boxed().toList());
        assertThat(cluster.masters())
                .allMatch(master -> master.ask(Jedis::dbSize) > 0
                        && master.info("errorstat_MOVED").isEmpty());
    }

    @Test
    void batchesFollowAMigrationInOrder() {
        String key = "migrating-" + mode;
        counter.append(key, -1).execute();
        RedisCluster.Migration migration = cluster.migrate(key, cluster.masterOtherThan(cluster.masterOf(key)));
        try {
            migration.move(key);
            assertThat(batches.pipeline(PipelineTest.appends(counter, key, 3)))
                    .extracting(Outcome::get)
                    .containsExactly(2L, 3L, 4L);
            assertThat(batches.transaction(PipelineTest.appends(counter, key, 2)))
                    .extracting(Outcome::get)
                    .containsExactly(5L, 6L);
        } finally {
            migration.finish();
        }
        assertThat(batches.transaction(PipelineTest.appends(counter, key, 2)))
                .extracting(Outcome::get)
                .containsExactly(7L, 8L);
        assertThat(batches.pipeline(PipelineTest.appends(counter, key, 3)))
                .extracting(Outcome::get)
                .containsExactly(9L, 10L, 11L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void batchFollowsAFailover(boolean atomic) {
        try (RedisCluster failing = RedisCluster.start();
                Scripts own = new Scripts().on(failing).mode(mode)) {
            List<ScriptCall<Long>> calls = PipelineTest.appends(own.start(Counter.class), "k", 2);
            RedisScripts scripts = own.factory();
            scripts.pipeline(calls);
            failing.failOver(failing.masterOf("k"));
            assertThat(atomic ? scripts.transaction(calls) : scripts.pipeline(calls))
                    .extracting(Outcome::get)
                    .containsExactly(3L, 4L);
        }
    }

    @Test
    void transactionPausesBetweenItsTries() {
        String tag = "{paused-" + mode + "}";
        counter.countBoth(tag + "a", tag + "b");
        RedisCluster.Migration migration = cluster.migrate(tag, cluster.masterOtherThan(cluster.masterOf(tag)));
        try (Scripts brief = new Scripts().on(cluster).mode(mode).timeout(Duration.ofMillis(500))) {
            migration.move(tag + "a");
            ScriptCall<Long> call = brief.start(Counter.class).countBothCall(tag + "a", tag + "b");
            assertThat(brief.factory().transaction(List.of(call)).get(0).failure())
                    .isPresent();
            // A try may be redirected once.
            assertThat(cluster.masters().stream()
                            .mapToLong(master -> master.calls("multi"))
                            .sum())
                    .isLessThanOrEqualTo(2 * (500 / 20 + 1));
        } finally {
            migration.finish();
        }
    }

    @Test
    void transactionNeedsOneSlot() {
        assertThatThrownBy(() -> batches.transaction(List.of(counter.countCall("a"), counter.countCall("b"))))
                .isInstanceOf(InvalidScriptArgumentException.class)
                .hasMessageContainingAll("call 1", "slot 15495", "call 2", "slot 3300", "hash tag");
        assertThat(batches.transaction(List.of(counter.countCall("a"), counter.countBothCall("{a}x", "a"))))
                .extracting(Outcome::get)
                .containsExactly(1L, 2L);
    }
}
