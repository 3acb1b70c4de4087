package io.github.redisscripts.calls;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.factory.RedisScriptFactory;
import io.github.redisscripts.servers.RedisServer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Scripts that are unusual but legal give the same result as under {@code EVAL}, whatever goes around them. */
class OddScriptsTest {

    @AutoClose
    private static final RedisServer REDIS = RedisServer.withCappedMemory();

    @AutoClose
    private static final Scripts SCRIPTS = new Scripts(REDIS);

    @RedisScript(unchecked = {"unused", "invalid-call", "wrong-type", "always-true", "missing-value", "pitfall"})
    interface Odd {
        @Script("odd")
        String plain(@Key String key);

        @Script(value = "odd", exactlyOnce = true)
        String withReceipt(@Key String key);
    }

    static Stream<String> scripts() {
        Stream<String> caught = Stream.of(
                        "cjson.decode, '{'",
                        "cjson.decode",
                        "cjson.encode, {type}",
                        "cjson.encode, {type, 1e15}",
                        "cjson.encode, 1e15, 2",
                        "table.concat, {1, {}}",
                        "string.format, '%d', 'x'",
                        "string.format, '%s'",
                        "string.rep, 'x'",
                        "string.gsub, 'a', '(', 'b'",
                        "string.gsub, 'a', 'a', function() error('own') end",
                        "struct.pack, 'i', 'x'",
                        "redis.sha1hex",
                        "function() return cjson.encode({type}) end",
                        "function() return table.concat({{}}) end",
                        "function() local decode = cjson.decode return decode('{') end",
                        "function() local format = string.format return format('%d', {}) end",
                        "function() local find = string.find local at = find('a', '(') return at end",
                        "function() return redis.sha1hex() end",
                        "function() return redis.sha1hex(two()) end",
                        "function() return tostring(none()) end",
                        "function() return string.format('%s', none()) end",
                        "function() return string.rep(two()) end",
                        "function() return select('#', string.byte(none() or '')) end")
                .map(call -> "local function none() end local function two() return 1, 2 end\n"
                        + "local ran, result = pcall(" + call + ")\n"
                        + "return tostring(ran) .. ' ' .. tostring(result)");
        return Stream.concat(
                caught,
                Stream.of(
                        "local __text, __writer, ___text = 1, 2, 3 return __text .. table.concat({__writer, ___text})",
                        "local __setresp = 2 redis.setresp(__setresp) return 'a' .. __setresp",
                        "local script, reply, ran, type, string, cmsgpack = 1, 2, 3, 4, 5, 6 return 'a' .. script .. type",
                        "local t = {1, 2} return '<' .. table.concat(t, ',', 1, math.huge) .. '>'",
                        "local t = {1, 2} return select(2, pcall(table.concat, t, ',', 1, 2^32 + 2))",
                        "local t = {1, 2} return select(2, pcall(table.concat, t, ',', -math.huge, 2))",
                        "KEYS[1], KEYS[2], ARGV[1] = nil, 'other', 'argument' return KEYS[2]",
                        "redis.call('FLUSHDB') return 'flushed'"));
    }

    @ParameterizedTest
    @MethodSource("scripts")
    void givesWhatEvalGives(String lua) {
        Object expected = REDIS.ask(jedis -> jedis.eval(lua, 1, "key"));
        try (RedisScriptFactory factory = SCRIPTS.builder(lua).build()) {
            Odd odd = factory.create(Odd.class);

            assertThat(odd.plain("key")).isEqualTo(expected);
            assertThat(odd.withReceipt("key")).isEqualTo(expected);
        }
    }
}
