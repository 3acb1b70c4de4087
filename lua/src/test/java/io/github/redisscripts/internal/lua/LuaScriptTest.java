package io.github.redisscripts.internal.lua;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.internal.lua.values.Flow;
import io.github.redisscripts.internal.lua.values.ReturnSite;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("compiler")
class LuaScriptTest {

    private static String rewrite(String code) throws InvalidLuaException {
        return new String(
                Lua.rewrite(Lua.parse(code), Map.of("stock", 1), Map.of("user", 1, "end", 2, "数量", 3)), UTF_8);
    }

    @Test
    void namesBecomePositions() throws Exception {
        assertThat(rewrite("return {KEYS.stock, ARGV.user, ARGV['end'], ARGV[ [[user]] ], ARGV[\"数量\"]}"))
                .isEqualTo("return {KEYS[1], ARGV[1], ARGV[2], ARGV[1], ARGV[3]}");
    }

    @Test
    void aNameSplitOverLinesMovesNoLine() throws Exception {
        assertThat(rewrite("return KEYS -- the key\n  .stock, 1")).isEqualTo("return KEYS[1\n], 1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "return {KEYS[1], ARGV[2]}",
                "return 'KEYS.stock', [[ARGV.user]] -- KEYS.stock",
                "--[==[ ARGV.user ]==] return 1",
                "return KEYS.user, ARGV.stock",
                "local ARGV = {user = 1} return ARGV.user",
                "local function f(KEYS) return KEYS.stock end",
                "local t = {} return t.ARGV.user",
                "local args = ARGV return args.user",
                "function ARGV.user() end"
            })
    void allElseIsSentUnchanged(String code) throws Exception {
        assertThat(rewrite(code)).isEqualTo(code);
    }

    @Test
    void flagsComeFromTheFirstLine() throws Exception {
        assertThat(Lua.parse("#!lua flags=no-writes,allow-stale\nreturn 1").flags())
                .containsExactly("no-writes", "allow-stale");
        assertThat(Lua.parse("#!lua\nreturn 1").flags()).isEmpty();
        assertThat(Lua.parse("-- #!lua\nreturn 1").flags()).isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            return {0, 1}                                                 | true  | false
            return {}                                                     | true  | false
            return -1                                                     | false | true
            return 'OK'                                                   | false | true
            return true                                                   | false | true
            return {ok = 'X'}                                             | false | true
            return redis.status_reply('X')                                | false | true
            return {err = 'X'}                                            | false | false
            return redis.error_reply('X')                                 | false | false
            if x then return nil elseif y then return false end return    | false | false
            return redis.call('GET', KEYS[1])                             | false | false
            local SOLD_OUT = -1 return SOLD_OUT                           | false | true
            local n = 0 n = n + 1 return n                                | false | false
            local FULL = {200} return FULL                                | true  | false
            local all = {} all[1] = 1 return all                          | false | false
            local function f() return 1 end return {f()}                  | true  | false
            local function f() return {1} end return f()                  | true  | false
            local function f() return {1} end f = g return f()            | false | false
            local function f(n) return n > 0 and f(n - 1) or 0 end return f(3) | false | true
            return x and {0} or -1                                        | true  | true
            """)
    void literalReturnsAreTheScriptsOwn(String code, boolean table, boolean scalar) throws Exception {
        List<ReturnSite.Shape> shapes =
                Flow.returnsOf(Lua.parse(code)).stream().map(ReturnSite::shape).toList();
        assertThat(shapes.contains(ReturnSite.Shape.ARRAY)).as("table").isEqualTo(table);
        assertThat(shapes.contains(ReturnSite.Shape.SCALAR)).as("scalar").isEqualTo(scalar);
    }
}
