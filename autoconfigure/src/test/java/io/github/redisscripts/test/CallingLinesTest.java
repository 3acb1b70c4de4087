package io.github.redisscripts.test;

import static io.github.redisscripts.servers.RedisServer.assumeRedis7;
import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptFailedException;
import io.github.redisscripts.autoconfigure.App;
import io.github.redisscripts.scripts.Lua;
import io.github.redisscripts.servers.RedisServer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;

/** The lines that the message of a failed script names. */
class CallingLinesTest {

    private static final String LIBRARY = """
            local function add(key, n)
              if n == 'blame' then error('not a number', 2) end
              return redis.call('INCRBY', key, n)
            end
            local function twice(key, n)
              add(key, n)
              return add(key, n)
            end
            """;

    @AutoClose
    private final App app = new App().on(RedisServer.shared()).file("lib.lua", LIBRARY);

    @RedisScript
    interface Adder {
        @Lua("""
                --- @include "lib"
                add(KEYS.key, ARGV.first)
                return twice(KEYS.key, ARGV.second)""")
        long run(@Key String key, @Arg String first, @Arg String second);

        @Script("run")
        long once(@RequestId("once") String id, @Key String key, @Arg String first, @Arg String second);
    }

    @RedisScript
    interface Alone {
        @Lua("local function blame() error('wrong', 2) end\nblame()\nreturn 1")
        long blame();

        @Lua("if ARGV.text ~= '' then error(ARGV.text, 2) end\nreturn redis.pcall('PING')")
        String blameNobody(@Arg String text);
    }

    @RedisScript
    interface Endless {
        @Lua("--- @include 'lib'\nlocal function spin() for _ = 1, 1e10 do end end\nreturn spin()")
        @Nullable Object spin();

        @Lua("local function deeper() return 1 + deeper() end\nreturn deeper()")
        long overflow();
    }

    private static List<String> linesOf(Runnable call) {
        return linesOf(catchThrowableOfType(ScriptFailedException.class, call::run));
    }

    private static List<String> linesOf(ScriptFailedException failure) {
        return failure.getMessage()
                .replaceAll("file:\\S*/", "")
                .lines()
                .map(String::strip)
                .filter(line -> line.startsWith("at ") || line.startsWith("called from "))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"script", "function"})
    void errorInAnIncludedFunctionNamesItsCallers(String mode) {
        if (mode.equals("function")) {
            assumeRedis7("Function mode");
        }
        Adder adder = app.with("redis-scripts.mode=" + mode).start(Adder.class);
        String key = "calling-lines:" + mode;
        List<String> nested = List.of(
                "at lib.lua:3: return redis.call('INCRBY', key, n)",
                "called from lib.lua:6: add(key, n)",
                "called from run.lua:3: return twice(KEYS.key, ARGV.second)");

        assertThat(linesOf(() -> adder.run(key, "x", "1")))
                .containsExactly(nested.get(0), "called from run.lua:2: add(KEYS.key, ARGV.first)");
        assertThat(linesOf(() -> adder.run(key, "1", "x"))).isEqualTo(nested);
        assertThat(linesOf(() -> adder.run(key, "1", "blame")))
                .containsExactly("at lib.lua:6: add(key, n)", nested.get(2));
        assertThat(linesOf(() -> adder.once("id", key, "1", "x"))).isEqualTo(nested);
        assertThat(linesOf(() -> adder.once("id", key, "1", "x")))
                .as("from the receipt")
                .isEqualTo(nested);
    }

    @Test
    void errorOfLevelTwoNamesTheCaller() {
        Alone alone = app.start(Alone.class);

        assertThat(linesOf(alone::blame)).containsExactly("at blame.lua:2: blame()");
        assertThat(linesOf(() -> alone.blameNobody("wrong")))
                .as("where the caller is a wrapper")
                .containsExactly("at blameNobody.lua:1: if ARGV.text ~= '' then error(ARGV.text, 2) end");
    }

    @ParameterizedTest
    @ValueSource(strings = {"script", "function"})
    void killedScriptStillStopsAndNamesItsLine(String mode) {
        if (mode.equals("function")) {
            assumeRedis7("Function mode");
        }
        try (RedisServer redis = RedisServer.start("lua-time-limit 10");
                Jedis killer = redis.connect()) {
            Endless endless = app.on(redis).with("redis-scripts.mode=" + mode).start(Endless.class);
            CompletableFuture<ScriptFailedException> failure = CompletableFuture.supplyAsync(
                    () -> catchThrowableOfType(ScriptFailedException.class, endless::spin));

            waitUntil(
                    "the script is killed",
                    () -> (mode.equals("function") ? killer.functionKill() : killer.scriptKill()).equals("OK"));

            assertThat(failure.join().getMessage())
                    .containsPattern("failed: (ERR )?Script killed by user with (SCRIPT|FUNCTION) KILL\\.+\n");
            assertThat(linesOf(failure.join()))
                    .containsExactly(
                            "at spin.lua:2: local function spin() for _ = 1, 1e10 do end end",
                            "called from spin.lua:3: return spin()");
        }
    }

    @Test
    void stackOverflowUnderAProbeNamesTheScriptsLine() {
        assertThat(linesOf(app.with(ScriptProbe.class).start(Endless.class)::overflow))
                .containsExactly("at overflow.lua:1: local function deeper() return 1 + deeper() end");
    }
}
