package io.github.redisscripts.faults;

import static io.github.redisscripts.servers.RedisServer.HOST;
import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.redisscripts.Key;
import io.github.redisscripts.Outcome;
import io.github.redisscripts.OutcomeUnknownException;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RedisScripts;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.autoconfigure.App;
import io.github.redisscripts.autoconfigure.Lua;
import io.github.redisscripts.servers.RedisSentinel;
import io.github.redisscripts.servers.RedisServer;
import io.github.redisscripts.servers.TcpProxy;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;

/** Failovers behind Sentinel. Each test has servers of its own. */
@Execution(ExecutionMode.CONCURRENT)
class SentinelTest {

    /** Counts on one key from several threads while the fault lasts, and returns the counts that the callers were told. */
    private static List<Long> countDuring(Counter counter, Runnable fault) {
        AtomicBoolean running = new AtomicBoolean(true);
        AtomicLong successes = new AtomicLong();
        Queue<Long> told = new ConcurrentLinkedQueue<>();
        List<CompletableFuture<Void>> callers = Stream.generate(() -> CompletableFuture.runAsync(
                        () -> {
                            for (int i = 0; i < 1_000_000 && running.get(); i++) {
                                try {
                                    told.add(counter.count("k"));
                                    successes.incrementAndGet();
                                } catch (OutcomeUnknownException stillInFlight) {
                                    assertThat(stillInFlight).hasMessageContaining("Sentinel replaced the master");
                                }
                            }
                        },
                        task -> new Thread(task).start()))
                .limit(2)
                .toList();
        try {
            waitUntil("the callers have started", () -> successes.get() > 100);
            fault.run();
            long before = successes.get();
            waitUntil("the callers have gone on", () -> successes.get() > before + 100);
        } finally {
            running.set(false);
        }
        callers.forEach(CompletableFuture::join);
        return List.copyOf(told);
    }

    /** After a lost write, the count would be given out a second time. */
    private static void assertNoneLost(List<Long> told, RedisServer master) {
        assertThat(Set.copyOf(told).size()).isEqualTo(told.size());
        assertThat(count(master)).isEqualTo(Collections.max(told));
    }

    private static long count(RedisServer server) {
        return Long.parseLong(server.ask(jedis -> jedis.get("k")));
    }

    /** The application lists only the first Sentinel. */
    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void orderlyFailoverLosesNoWriteWhicheverSentinelLeadsIt(int leader) {
        try (RedisSentinel servers = RedisSentinel.start(3);
                App app = new App().with(servers.properties())) {
            Counter counter = app.start(Counter.class);
            waitUntil(
                    "the application follows the leader",
                    () -> servers.sentinel(leader).ask(Jedis::clientList).contains("sub=6"));
            List<Long> told = countDuring(counter, () -> {
                servers.beginFailover(leader);
                servers.awaitSwitch(leader);
            });
            assertNoneLost(told, servers.replica());
        }
    }

    @RedisScript
    interface Slow {

        @Lua("for i = 1, 30000 do end return redis.call('INCR', KEYS.key)")
        @Script(exactlyOnce = true)
        ScriptCall<Long> count(@Key String key);
    }

    @Test
    void pipelineThatIsUnderWayWhenAFailoverBeginsLosesNoWrite() {
        try (RedisSentinel servers = RedisSentinel.start();
                App app = new App().with(servers.properties())) {
            List<ScriptCall<Long>> calls =
                    Collections.nCopies(10_000, app.start(Slow.class).count("k"));
            CompletableFuture<List<Outcome<Long>>> outcomes = CompletableFuture.supplyAsync(
                    () -> app.get(RedisScripts.class).pipeline(calls));
            waitUntil("it is under way", () -> count(servers.master()) > 0);
            servers.failOver(servers.master());

            assertThat(outcomes.join())
                    .extracting(Outcome::get)
                    .isEqualTo(LongStream.rangeClosed(1, 10_000).boxed().toList());
            assertThat(count(servers.replica())).isEqualTo(10_000);
        }
    }

    @Test
    void abortedFailoverHoldsWritesButNotReadsAndThenLetsThemGoOn() {
        try (RedisSentinel servers = RedisSentinel.start(3);
                App app = new App().with(servers.properties())) {
            Counter counter = app.start(Counter.class);
            servers.replica().run(jedis -> jedis.aclSetUser("default", "-slaveof", "-replicaof"));
            List<Long> told = countDuring(counter, () -> {
                servers.beginFailover(0);
                waitUntil(
                        "writes are held",
                        () -> catchThrowable(() -> counter.countBriefly("probe")) instanceof ScriptNotRunException held
                                && held.getMessage().contains("replacing the master"));
                assertThat(counter.read("k")).isPositive();
                assertThat(servers.isFailingOver(0) || !RedisServer.isRedis7())
                        .as("the read did not wait")
                        .isTrue();
                waitUntil("the failover has been aborted", () -> !servers.isFailingOver(0));
            });
            assertThat(servers.replica().info("role")).isEqualTo("slave");
            assertNoneLost(told, servers.master());
        }
    }

    @Test
    void holdEndsByItselfWhenItsSentinelDies() {
        try (RedisSentinel servers = RedisSentinel.start();
                App app = new App().with(servers.properties())) {
            Counter counter = app.start(Counter.class);
            servers.replica().run(jedis -> jedis.aclSetUser("default", "-slaveof", "-replicaof"));
            servers.beginFailover(0);
            waitUntil(
                    "writes are held",
                    () -> catchThrowable(() -> counter.countBriefly("probe")) instanceof ScriptNotRunException);
            servers.sentinel(0).stop();
            assertThat(counter.count("k")).isOne();
        }
    }

    @Test
    void failoverIsFollowedThoughItsEventsAreLost() {
        try (RedisSentinel servers = RedisSentinel.start();
                TcpProxy sentinel = new TcpProxy(servers.sentinel(0));
                App app = new App().with(RedisSentinel.propertiesFor(HOST + ":" + sentinel.port()))) {
            sentinel.rewriteReplies(reply -> reply.contains("\r\nmessage\r\n") ? reply.replace("main", "else") : reply);
            Counter counter = app.start(Counter.class);
            servers.beginFailover(0);
            servers.awaitSwitch(0);
            waitUntil(
                    "calls reach the new master",
                    () -> counter.count("k") > 0 && servers.replica().calls("evalsha") > 0);
            assertThat(servers.master().info("role"))
                    .as("the old master, which Sentinel demotes much later")
                    .isEqualTo("master");
        }
    }

    @Test
    void frozenMasterIsLeftAndGetsNothingNewWhenItResumes() {
        try (RedisSentinel servers = RedisSentinel.start(3);
                App app = new App().with(servers.properties()).with("redis-scripts.timeout=1h")) {
            Counter counter = app.start(Counter.class);
            counter.count("k");
            servers.awaitReplication();
            servers.master().freeze();
            CompletableFuture<Long> inFlight = counter.countAsync("in-flight");

            assertThat(counter.read("k")).isOne();
            assertThatThrownBy(inFlight::join).hasCauseInstanceOf(OutcomeUnknownException.class);
            assertThat(counter.count("k")).isEqualTo(2);
            servers.master().thaw();
            assertThat(counter.count("k")).isEqualTo(3);
            assertThat(count(servers.replica())).isEqualTo(3);
        }
    }

    @Test
    void frozenSentinelDelaysNothing() {
        try (RedisSentinel servers = RedisSentinel.start(3);
                App app = new App()
                        .with(RedisSentinel.propertiesFor(
                                servers.sentinel(0).address(),
                                servers.sentinel(1).address()))) {
            servers.sentinel(0).freeze();
            assertThat(app.with("redis-scripts.timeout=5s", "redis-scripts.preload=off")
                            .start(Counter.class)
                            .count("k"))
                    .isOne();
        }
    }

    @Test
    void unknownMasterNameIsSaid() {
        try (RedisServer sentinel = RedisServer.sentinel();
                App app = new App().with(RedisSentinel.propertiesFor(sentinel.address()))) {
            Counter counter = app.start(Counter.class);
            assertThatThrownBy(() -> counter.count("k"))
                    .isInstanceOf(ScriptNotRunException.class)
                    .hasMessageContaining("no master named 'main'");
        }
    }
}
