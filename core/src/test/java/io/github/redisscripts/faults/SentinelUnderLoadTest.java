package io.github.redisscripts.faults;

import static io.github.redisscripts.servers.RedisServer.assumeRedis7;
import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.redisscripts.Key;
import io.github.redisscripts.Outcome;
import io.github.redisscripts.OutcomeUnknownException;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.calls.Scripts;
import io.github.redisscripts.scripts.Lua;
import io.github.redisscripts.servers.RedisSentinel;
import io.github.redisscripts.servers.RedisServer;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;

/** Sentinel failovers while calls are being made.  Each waits until the application has heard of it. */
@Execution(ExecutionMode.CONCURRENT)
@Tag("load")
class SentinelUnderLoadTest {

    /**
     * Counts on one key from several threads while the fault lasts, and returns the counts that the callers were told.
     */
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
                                    assertThat(stillInFlight).hasMessageContaining("replacing the master");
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

    private static void beginFailover(RedisSentinel servers, int leader, Counter counter) {
        servers.beginFailover(leader);
        waitUntil(
                "writes are held",
                () -> catchThrowable(() -> counter.countBriefly("probe")) instanceof ScriptNotRunException held
                        && held.getMessage().contains("replacing the master"));
    }

    /** The application lists only the first Sentinel. */
    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void orderlyFailoverLosesNoWriteWhicheverSentinelLeadsIt(int leader) {
        try (RedisSentinel servers = RedisSentinel.startGated(3);
                Scripts fixture = new Scripts().on(servers)) {
            Counter counter = fixture.start(Counter.class);
            waitUntil(
                    "the application follows the leader",
                    () -> servers.sentinel(leader).ask(Jedis::clientList).contains("sub=6"));
            List<Long> told = countDuring(counter, () -> {
                beginFailover(servers, leader, counter);
                servers.letFailoverFinish();
                servers.awaitSwitch(leader);
            });
            assertNoneLost(told, servers.replica());
        }
    }

    @Test
    void abortedFailoverHoldsWritesAndThenLetsThemGoOn() {
        try (RedisSentinel servers = RedisSentinel.startGated(1);
                Scripts fixture = new Scripts().on(servers)) {
            Counter counter = fixture.start(Counter.class);
            List<Long> told = countDuring(counter, () -> {
                beginFailover(servers, 0, counter);
                servers.abortFailover(0);
            });
            assertThat(servers.replica().info("role")).isEqualTo("slave");
            assertNoneLost(told, servers.master());
        }
    }

    @Test
    void readsGoOnWhileWritesAreHeld() {
        assumeRedis7("A read that cannot write");
        try (RedisSentinel servers = RedisSentinel.startGated(1);
                Scripts fixture = new Scripts().on(servers)) {
            Counter counter = fixture.start(Counter.class);
            counter.count("k");

            beginFailover(servers, 0, counter);

            assertThat(counter.read("k")).isOne();
            assertThat(servers.isFailingOver(0)).as("the read did not wait").isTrue();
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
        try (RedisSentinel servers = RedisSentinel.startGated(1);
                Scripts fixture = new Scripts().on(servers)) {
            List<ScriptCall<Long>> calls = Collections.nCopies(
                    10_000, fixture.start(Slow.class, Counter.class).count("k"));
            CompletableFuture<List<Outcome<Long>>> outcomes = CompletableFuture.supplyAsync(
                    () -> fixture.factory().pipeline(calls), task -> new Thread(task).start());
            waitUntil("it is under way", () -> count(servers.master()) > 0);
            beginFailover(servers, 0, fixture.get(Counter.class));
            servers.letFailoverFinish();
            servers.awaitSwitch(0);

            assertNoneLost(outcomes.join().stream().map(Outcome::get).toList(), servers.replica());
        }
    }
}
