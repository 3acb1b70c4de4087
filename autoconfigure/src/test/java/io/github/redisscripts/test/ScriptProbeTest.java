package io.github.redisscripts.test;

import static io.github.redisscripts.servers.RedisServer.assumeRedis7;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.Outcome;
import io.github.redisscripts.OutcomeUnknownException;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RedisScripts;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.ScriptFailedException;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.autoconfigure.App;
import io.github.redisscripts.scripts.Lua;
import io.github.redisscripts.servers.RedisServer;
import io.github.redisscripts.servers.TcpProxy;
import io.github.redisscripts.test.ScriptProbe.Step;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;

/** The clock and the trace. */
@ParameterizedClass
@ValueSource(strings = {"script", "function"})
class ScriptProbeTest {

    private static final Instant TIME = Instant.ofEpochSecond(1_900_000_000, 123_456_789);

    @AutoClose
    private static final RedisServer redis = RedisServer.start();

    @AutoClose
    private static final TcpProxy network = new TcpProxy(redis);

    private static App app;

    @Parameter
    String mode;

    private Scripts scripts;
    private ScriptProbe probe;

    @RedisScript
    interface Scripts {
        @Lua("""
                --- @include "lib/clock"
                local call = redis.call
                redis.log(redis.LOG_DEBUG, 'adding ' .. ARGV.amount)
                call('SET', KEYS.time, now())
                return call('INCRBY', KEYS.key, ARGV.amount)""")
        long add(@Key String key, @Key String time, @Arg String amount);

        @Script("add")
        ScriptCall<Long> addLater(@Key String key, @Key String time, @Arg String amount);

        @Script("add")
        long addOnce(
                @RequestId(value = "addOnce", key = "key") String id,
                @Key String key,
                @Key String time,
                @Arg String amount);

        @Script("add")
        ScriptCall<Long> addOnceLater(
                @RequestId(value = "addOnceLater", key = "key") String id,
                @Key String key,
                @Key String time,
                @Arg String amount);

        @Lua("return redis.pcall('time')")
        @Script(readOnly = true)
        List<Long> time();

        @Lua("return {#ARGV.first, #ARGV.second, ARGV.second[1]}")
        List<Object> spreads(@Arg List<String> first, @Arg List<String> second);

        @Lua("""
                local reply = redis.pcall(unpack(ARGV))
                if type(reply) == 'table' then reply[1] = 'changed' end
                return 0""")
        void command(@Arg List<String> words);

        @Lua("return redis.call(ARGV.command, KEYS.key)")
        @Script(readOnly = true)
        @Nullable Object read(@Key String key, @Arg String command);

        @Lua("""
                redis.call('HSET', KEYS.key, 'bytes', '\\255\\0é }', 'number', 0.5)
                redis.call('ZADD', KEYS.key .. ':z', 1.5, 'a')
                redis.setresp(3)
                redis.call('HMGET', KEYS.key, 'none', 'bytes')
                redis.call('HDEL', KEYS.key, 'bytes')
                redis.call('HGETALL', KEYS.key)
                redis.call('ZSCORE', KEYS.key .. ':z', 'a')
                return 0""")
        void forms(@Key String key);

        @Lua("""
                for _ = 1, tonumber(ARGV.times) do redis.call('INCR', KEYS.key) end
                error('enough')""")
        void repeat(@Key String key, @Arg int times);
    }

    @BeforeEach
    void start() {
        if (mode.equals("function")) {
            assumeRedis7("Function mode");
        }
        if (app == null) {
            app = newApp().with(ScriptProbe.class);
            app.start(Scripts.class);
        }
        scripts = app.get(Scripts.class);
        probe = app.get(ScriptProbe.class);
        probe.setTime(TIME);
        redis.run(Jedis::flushAll);
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        if (app != null) {
            app.close();
            app = null;
        }
    }

    private App newApp() {
        return new App()
                .on(network.port())
                .with("redis-scripts.mode=" + mode)
                .file("lib/clock.lua", "local function now()\n  return redis.call('TIME')[1]\nend");
    }

    private List<String> trace() {
        return probe.trace().stream()
                .map(step -> step.toString().replaceFirst("^file:\\S*/scripts\\d+/", ""))
                .toList();
    }

    private static String stored(String key) {
        return redis.ask(jedis -> jedis.get(key));
    }

    @Test
    void timeIsFixedUntilItIsReset() {
        assertThat(scripts.time()).containsExactly(1_900_000_000L, 123_456L);

        probe.resetTime();
        long before = Long.parseLong(redis.ask(Jedis::time).get(0));
        assertThat(scripts.time().get(0))
                .isBetween(before, Long.parseLong(redis.ask(Jedis::time).get(0)));
        assertThatIllegalArgumentException().isThrownBy(() -> probe.setTime(Instant.EPOCH.minusNanos(1)));
    }

    @Test
    void timeIsThatOfTheExecutionAndNeedsNoNewScript() {
        ScriptCall<Long> call = scripts.addLater("key", "time", "1");
        call.execute();
        String loaded = redis.info("number_of_cached_scripts") + redis.info("number_of_functions");

        probe.setTime(Instant.ofEpochSecond(7));
        call.executeAsync().join();

        assertThat(stored("time")).isEqualTo("7");
        assertThat(redis.info("number_of_cached_scripts") + redis.info("number_of_functions"))
                .isEqualTo(loaded);
    }

    @Test
    void clockIsHiddenFromTheScriptsArguments() {
        assertThat(scripts.spreads(List.of("a", "b"), List.of("c"))).containsExactly(2L, 1L, "c");
    }

    @Test
    void traceHasEachCommandAndLogLineAndLeavesNoKey() {
        assertThat(scripts.add("key", "time", "5")).isEqualTo(5);

        assertThat(trace())
                .containsExactly(
                        "add.lua:3: redis.log 0 \"adding 5\"",
                        "lib/clock.lua:2: TIME -> [1900000000, 123456]",
                        "add.lua:4: SET time 1900000000 -> OK",
                        "add.lua:5: INCRBY key 5 -> 5");
        assertThat(probe.trace().get(3))
                .extracting(Step::number, Step::line, Step::command, Step::arguments, Step::reply, Step::error)
                .containsExactly(4L, 5, "INCRBY", List.of("key", "5"), 5L, null);
        assertThat(redis.<Set<String>>ask(jedis -> jedis.keys("*"))).containsOnly("key", "time");
    }

    @Test
    void traceOfAFailedCallEndsWithItsError() {
        assertThatThrownBy(() -> scripts.add("key", "time", "five")).isInstanceOf(ScriptFailedException.class);

        assertThat(trace())
                .hasSize(4)
                .endsWith("add.lua:5: INCRBY key five -> error: ERR value is not an integer or out of range");
    }

    @Test
    void traceShowsAnErrorThatTheScriptCaught() {
        scripts.command(List.of("INCRBY", "key", "five"));

        assertThat(probe.trace())
                .extracting(Step::reply, Step::error)
                .containsExactly(tuple(null, "ERR value is not an integer or out of range"));
    }

    @Test
    void traceShowsEachFormOfValue() {
        scripts.forms("key");

        assertThat(probe.trace().get(0).arguments()).containsExactly("key", "bytes", "\\xff\0é }", "number", "0.5");
        assertThat(probe.trace())
                .extracting(Step::reply)
                .containsExactly(2L, 1L, Arrays.asList(null, "\\xff\0é }"), 1L, List.of("number", "0.5"), "1.5");
    }

    @Test
    void traceKeepsTheLastThousandSteps() {
        assertThatThrownBy(() -> scripts.repeat("key", 2500)).hasMessageContaining("failed: enough\n");

        assertThat(probe.trace()).hasSize(1000);
        assertThat(probe.trace().get(0).number()).isEqualTo(1501);
        assertThat(probe.trace().get(999).reply()).isEqualTo(2500L);
    }

    @Test
    void traceCutsLongValuesAndIsNotChangedByTheScript() {
        scripts.command(List.of("SET", "key", "x".repeat(100_000)));
        assertThat(probe.trace().get(0).arguments()).containsExactly("key", "x".repeat(500) + "... (100000 bytes)");
        assertThat(stored("key")).hasSize(100_000);

        redis.run(jedis -> jedis.rpush("list", "x".repeat(1000).split("")));
        scripts.command(List.of("LRANGE", "list", "0", "-1"));
        assertThat(List.<Object>copyOf((List<?>) probe.trace().get(0).reply()))
                .hasSize(100)
                .startsWith("x")
                .endsWith("... (901 more)");
    }

    @Test
    void readOnlyScriptStillCannotWrite() {
        assertThat(scripts.read("key", "GET")).isNull();
        assertThat(trace()).containsExactly("read.lua:1: GET key -> nil");

        assumeRedis7("Refusing a read-only script's write");
        assertThatThrownBy(() -> scripts.read("key", "INCR")).hasMessageContaining("Write commands are not allowed");
        assertThat(stored("key")).isNull();
    }

    @Test
    void replayRunsNoLine() {
        assertThat(scripts.addOnce("id", "key", "time", "5")).isEqualTo(5);
        assertThat(probe.trace()).extracting(Step::command).containsExactly("redis.log", "TIME", "SET", "INCRBY");
        probe.setTime(TIME.plusSeconds(1));
        assertThat(scripts.addOnce("id", "key", "time", "5")).isEqualTo(5);
        assertThat(probe.trace()).isEmpty();
        assertThat(stored("key")).isEqualTo("5");
    }

    @Test
    void applicationWithoutAProbeReplaysItsReceipt() {
        scripts.addOnce("id", "key", "time", "5");

        try (App plain = newApp()) {
            assertThat(plain.start(Scripts.class).addOnce("id", "key", "time", "5"))
                    .isEqualTo(5);
        }

        assertThat(stored("key")).isEqualTo("5");
    }

    @Test
    void failureOfACallWithAReceiptHasATraceAndItsReplayHasNone() {
        assertThatThrownBy(() -> scripts.addOnce("id", "key", "time", "x")).hasMessageContaining("add.lua:5");
        assertThat(probe.trace()).hasSize(4);

        assertThatThrownBy(() -> scripts.addOnce("id", "key", "time", "x")).hasMessageContaining("add.lua:5");
        assertThat(probe.trace()).isEmpty();
    }

    @Test
    void lostReplyIsAnsweredFromTheReceipt() {
        scripts.addOnce("first", "key", "time", "1");
        network.dropNextReplyStarting("*2");

        assertThat(scripts.addOnce("second", "key", "time", "1")).isEqualTo(2);
        assertThat(probe.trace()).isEmpty();
        assertThat(stored("key")).isEqualTo("2");
    }

    @Test
    void batchesWorkAndTheTraceIsThatOfTheirLastCall() {
        RedisScripts batches = app.get(RedisScripts.class);
        List<ScriptCall<Long>> calls = List.of(
                scripts.addOnceLater("id", "key", "time", "1"),
                scripts.addLater("key", "time", "x"),
                scripts.addLater("key", "time", "10"));

        List<Outcome<Long>> piped = batches.pipeline(calls);
        assertThat(trace()).endsWith("add.lua:5: INCRBY key 10 -> 11");
        List<Outcome<Long>> atomic = batches.transaction(calls);
        assertThat(trace()).endsWith("add.lua:5: INCRBY key 10 -> 21");

        assertThat(List.of(piped, atomic)).allSatisfy(outcomes -> {
            assertThat(outcomes.get(0).get()).isEqualTo(1);
            assertThatThrownBy(outcomes.get(1)::get)
                    .isInstanceOf(ScriptFailedException.class)
                    .hasMessageContaining("add.lua:5")
                    .hasMessageNotContaining("redis-scripts");
        });
        assertThat(atomic.get(2).get()).isEqualTo(21);
    }

    @Test
    void refusalsAreStillRefusals() {
        redis.run(mode.equals("function") ? Jedis::functionFlush : Jedis::scriptFlush);
        assertThat(scripts.add("key", "time", "1")).isEqualTo(1);
        assertThat(probe.trace()).hasSize(4);

        redis.run(jedis -> jedis.aclSetUser("default", "resetkeys", "~key", "~time"));
        try {
            assertThatThrownBy(() -> scripts.add("other", "time", "1")).isInstanceOf(ScriptNotRunException.class);
            assertThat(probe.trace()).isEmpty();
            assertThatThrownBy(() -> scripts.addOnce("id", "key", "time", "1"))
                    .isInstanceOf(OutcomeUnknownException.class)
                    .hasMessageContainingAll("did not run now", "NOPERM", "Its receipt could not be read");
        } finally {
            redis.run(jedis -> jedis.aclSetUser("default", "allkeys"));
        }
    }
}
