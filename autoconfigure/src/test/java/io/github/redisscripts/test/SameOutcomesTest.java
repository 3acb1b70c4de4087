package io.github.redisscripts.test;

import static io.github.redisscripts.servers.RedisServer.assumeRedis7;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptFailedException;
import io.github.redisscripts.UnexpectedReplyException;
import io.github.redisscripts.autoconfigure.App;
import io.github.redisscripts.servers.RedisServer;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Neither the probe nor the wrapper that names calling lines changes what a script does. */
class SameOutcomesTest {

    private static final String KEY = "same-outcomes";

    /** The checks cannot see through id(), so they let the faults pass. */
    private static final String HEAD = """
            local id = loadstring('return ...')
            local key, call, tools = KEYS.key, redis.call, {}
            function tools.call(...) return redis.call(...) end
            local function blame() error('blamed', 2) end
            local function loop(n) if n == 0 then return 'done' end return loop(n - 1) end
            function tools.loop(n) if n == 0 then return 'done' end return tools.loop(n - 1) end
            """;

    private static final List<String> BODIES = List.of(
            "return nil",
            "return false",
            "return id(3.99)",
            "return {1, {'a', {}}, false, 'b', nil, 'c'}",
            "return redis.status_reply('FINE')",
            "return redis.error_reply('MOVED 1 127.0.0.1:1')",
            "return {1, redis.pcall('INCR', key)}",
            "return {#KEYS, #ARGV, ARGV[#ARGV]}",
            "return call('GET', key)",
            "return #redis.call('TIME')",
            "return redis.sha1hex('')",
            "return {loop(50000), tools.loop(50000)}",
            "local t = {} for i = 1, 7990 do t[i] = key end return redis.call('EXISTS', unpack(t))",
            "redis.setresp(3) return {redis.call('GET', key .. ':none') == nil, true, false}",
            "return redis.call('INCR', key)",
            "local n = call('INCR', key)",
            "tools.call('INCR', key)",
            "local n = redis.call(\n'INCR',\nkey)",
            "return redis.pcall('INCR', key)",
            "return redis.pcall(id('GET')).err",
            "redis.call(id('GET'))",
            "redis.call(id('NOSUCH'))",
            "redis.call(id())",
            "redis.call('GET', id({}))",
            "return select(2, pcall(redis.call, 'INCR', key))",
            "return type(select(2, xpcall(function() redis.call('INCR', key) end, id)))",
            "local _, problem = pcall(function() error('first') end)\nerror(problem, 0)",
            "redis.log(id(99), 'text')",
            "return redis[id('cal')]()",
            "return id(nil).field",
            "return math.floor(id({}))",
            "error('NOSCRIPT plain')",
            "error('no position', 0)",
            "error('two\\nlines {and} 100%')",
            "error('cut\\0off')",
            "error(42)",
            "error({err = 'CUSTOM table'})",
            "blame()",
            "if id(false) then elseif id(false) then else end if id(false) then end return 1",
            "if id(false) then return 1 elseif id(false) or id(true) then return(2)end",
            "local n = 0 repeat local m = n n = n + 1 until m > 2 or id(false) do return n end",
            "local __probe = 1 return redis.call('EXISTS', key) + __probe",
            "local rows = {} for i = 1, 10 do rows[i] = {owner = rows} end return rows",
            "local n = 0 while true do n = n + 1; if n > 2 then break; end end; (id)(n) return n");

    private static final String SCRIPT = HEAD
            + IntStream.range(0, BODIES.size())
                    .mapToObj(i -> "if ARGV.body == '" + i + "' then " + BODIES.get(i) + " end\n")
                    .collect(joining());

    @RedisScript
    interface Bodies {
        @Nullable Object run(@Key String key, @Arg String body);

        @Script(value = "run", exactlyOnce = true)
        @Nullable Object once(@Key String key, @Arg String body);
    }

    private static App app(String mode, String script) {
        return new App()
                .on(RedisServer.shared())
                .with("redis-scripts.mode=" + mode)
                .file("run.lua", script);
    }

    private static String outcome(Supplier<Object> call) {
        try {
            return String.valueOf(call.get());
        } catch (ScriptFailedException ex) {
            return withoutFolder(ex.getError() + "\n" + ex.getMessage());
        } catch (UnexpectedReplyException ex) {
            return withoutFolder(ex.getMessage());
        }
    }

    /** Each application has a folder of its own. */
    private static String withoutFolder(String message) {
        return message.replaceAll("file:\\S*/", "");
    }

    @ParameterizedTest
    @CsvSource({"script, --", "script, #!lua", "function, --"})
    void resultsAndExceptionsStayTheSame(String mode, String firstLine) {
        if (mode.equals("function") || firstLine.startsWith("#!")) {
            assumeRedis7("Function mode, or a #!lua line,");
        }
        String script = firstLine + "\n" + SCRIPT;
        RedisServer.shared().run(jedis -> jedis.set(KEY, "text"));
        try (App plainApp = app(mode, script);
                App probedApp = app(mode, script).with(ScriptProbe.class)) {
            Bodies plain = plainApp.start(Bodies.class);
            Bodies probed = probedApp.start(Bodies.class);
            assertThat(outcome(() -> plain.run(KEY, "14"))).contains("not an integer", "at run.lua:22");

            SoftAssertions softly = new SoftAssertions();
            for (BiFunction<Bodies, String, Object> method : List.<BiFunction<Bodies, String, Object>>of(
                    (bodies, body) -> bodies.run(KEY, body), (bodies, body) -> bodies.once(KEY, body))) {
                for (int i = 0; i < BODIES.size(); i++) {
                    String body = Integer.toString(i);
                    softly.assertThat(outcome(() -> method.apply(probed, body)))
                            .as(BODIES.get(i))
                            .isEqualTo(outcome(() -> method.apply(plain, body)));
                }
            }
            softly.assertAll();
        }
    }
}
