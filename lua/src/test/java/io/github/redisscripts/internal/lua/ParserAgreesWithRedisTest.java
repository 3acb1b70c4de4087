package io.github.redisscripts.internal.lua;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.servers.RedisServer;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisDataException;

/** {@code -Dlua.scripts=50000} compares more scripts. */
@Tag("compiler")
class ParserAgreesWithRedisTest {

    private static final int SCRIPTS = Integer.getInteger("lua.scripts", 1_000);
    private static final int MUTANTS_OF_EACH = 4;

    private static RedisServer server;
    private static Jedis redis;
    private static boolean redis7;

    @BeforeAll
    static void start() {
        server = RedisServer.start();
        redis = server.connect();
        redis7 = RedisServer.isRedis7();
    }

    @AfterAll
    static void stop() {
        redis.close();
        server.close();
    }

    /** Empty if the script compiles. */
    private static String compileError(byte[] code) {
        if (!redis7) {
            // Redis 6.2 pastes a script into a function, which admits a stray "end" and changes the depth. With
            // loadstring its compiler gets the script alone, as it does from SCRIPT LOAD since Redis 7.
            byte[] compile = "return select(2, loadstring(ARGV[1])) or ''".getBytes(ISO_8859_1);
            return new String((byte[]) redis.eval(compile, 0, code), ISO_8859_1);
        }
        try {
            redis.scriptLoad(code);
            return "";
        } catch (JedisDataException refused) {
            assertThat(refused).hasMessageContaining("Error compiling script");
            return refused.getMessage();
        }
    }

    /** Returns whether the script is valid. */
    private static boolean assertAgreement(String code) {
        byte[] bytes = code.getBytes(ISO_8859_1);
        String error = compileError(bytes);
        if (error.contains("nesting of [[...]]")) {
            // Debian's build of Redis accepts this and others do not, so the parser leaves it to SCRIPT LOAD.
            return false;
        }
        try {
            byte[] rewritten = Lua.rewrite(Lua.parse(bytes), Map.of("stock", 1), Map.of("user", 1, "a", 2));
            assertThat(error).as("Redis refuses %s", code).isEmpty();
            assertThat(compileError(rewritten))
                    .as("Redis refuses the rewritten %s", code)
                    .isEmpty();
        } catch (InvalidLuaException refusal) {
            assertThat(error)
                    .as("'%s', but Redis accepts %s", refusal.getMessage(), code)
                    .isNotEmpty();
        }
        return error.isEmpty();
    }

    @Test
    void onGeneratedAndMutatedScripts() {
        int valid = 0;
        for (int seed = 0; seed < SCRIPTS; seed++) {
            ScriptGenerator generator = new ScriptGenerator(seed * 0x9E3779B97F4A7C15L);
            String script = generator.script();
            valid += assertAgreement(script) ? 1 : 0;
            for (int i = 0; i < MUTANTS_OF_EACH; i++) {
                String mutant = generator.mutate(script);
                // Redis reads such a line itself.
                valid += assertAgreement(mutant.startsWith("#!") ? " " + mutant : mutant) ? 1 : 0;
            }
        }
        int all = SCRIPTS * (1 + MUTANTS_OF_EACH);
        System.out.println(all + " scripts, " + valid + " of them valid");
        assertThat(valid).as("valid scripts").isBetween(all / 4, all * 3 / 4);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                ";",
                "a();;",
                "return;",
                "return 1; a()",
                "break",
                "do break end",
                "while a do break a() end",
                "while a do local f = function() break end end",
                "repeat break until a",
                "return ...",
                "local function f() return ... end",
                "local function f(..., a) end",
                "local function f(a,) end",
                "f\n(a)",
                "f;\n(a)()",
                "f --[[\n]] (a)",
                "f[[\n]](a)",
                "f:g\n(a)",
                "f\n{}",
                "f\n'a'",
                "return {f\n(a)}",
                "return {f.g\n(a)}",
                "return {1, f\n(a)\n(b)}",
                "return {a = f\n(a)}",
                "return [[ [[ ]]",
                "return [[ [=[ ]]",
                "return [=[ [[ ]=]",
                "return [=[ [=[ ]=]",
                "return [[[]]",
                "--[[ a[b[1]] ]]",
                "--[[ [[ ]]",
                "--[==",
                "return [==",
                "return a[=1]",
                "return a[[1]]",
                "return 1..2",
                "return 1 ..2",
                "return 0x",
                "return 0xg",
                "return 0x1p",
                "return 0x1p-1",
                "return 1e",
                "return 1e+",
                "return 0x1e+1",
                "return 0x.1",
                "return 1_0",
                "return 1f",
                "return 1e999",
                "return 08",
                "return 1and 2",
                "return '\\256'",
                "return '\\2555'",
                "return '\\.\\/'",
                "return 'a\\\r\nb'",
                "return 'a\\\n\rb'",
                "return 'a\\\r\rb'",
                "return 'a\\",
                "return 'a\0b'",
                "a, f() = 1",
                "(a) = 1",
                "(a).b = 1",
                "f() = 1",
                "a",
                "(f())",
                "(f)()",
                "a.b:c = 1",
                "function a:b.c() end",
                "local function a.b() end",
                "local a.b",
                "for a, b = 1, 2 do end",
                "for a = 1 do end",
                "for a = 1, 2, 3, 4 do end",
                "return {,}",
                "return {1,;}",
                "return {a = 1; [2] = 3,}",
                "return 'a':len()",
                "return {}[1]",
                "goto a",
                "::a::",
                "local goto = 1",
                "return 1 // 2",
                "return a != b",
                "return - - not # a",
                "return 2^-3",
                "end",
                "end do"
            })
    void onAwkwardScripts(String code) {
        assertAgreement(code);
    }

    private static String each(int count, String separator, IntFunction<String> item) {
        return IntStream.range(0, count).mapToObj(item).collect(joining(separator));
    }

    private static String names(int count) {
        return each(count, ",", i -> "v" + i);
    }

    private static Arguments limit(String what, IntFunction<String> script) {
        return Arguments.argumentSet(what, script);
    }

    static Stream<Arguments> limits() {
        return Stream.of(
                limit("locals", n -> "local " + names(n)),
                limit("locals in a loop", n -> "for i = 1, 2 do local " + names(n) + " end"),
                limit("loop variables", n -> "for " + names(n) + " in a do end"),
                limit("parameters", n -> "function a:b(" + names(n) + ", ...) end"),
                limit("upvalues", n -> "local " + names(n) + " return function() return {" + names(n) + "} end"),
                limit(
                        "upvalues passed through",
                        n -> "local " + names(n) + " function f() "
                                + each(n, " ", i -> "g = function() return v" + i + " end") + " end"),
                limit("arguments", n -> "f(" + names(n) + ")"),
                limit("returned values", n -> "local a, b return " + names(n)),
                limit("targets", n -> "do " + names(n) + " = 1 end"),
                limit("parentheses", n -> "return " + "(".repeat(n) + "1" + ")".repeat(n)),
                limit("tables", n -> "return " + "{".repeat(n) + "}".repeat(n)),
                limit("blocks", n -> "do ".repeat(n) + "end ".repeat(n)),
                limit("functions", n -> "return function() ".repeat(n) + "end ".repeat(n)),
                limit("concatenations", n -> "return " + each(n, "..", i -> "a")),
                limit("negations", n -> "return " + "not ".repeat(n) + "a"));
    }

    @ParameterizedTest
    @MethodSource("limits")
    void onWhereALimitLies(IntFunction<String> script) {
        int size = 55;
        while (size < 300
                && compileError(script.apply(size).getBytes(ISO_8859_1)).isEmpty()) {
            size++;
        }

        assertThat(assertAgreement(script.apply(size - 1))).isTrue();
        if (redis7) {
            assertThat(assertAgreement(script.apply(size))).isFalse();
        }
        // On Redis 6.2 the call of loadstring has itself used up a level.
        assertThat(assertAgreement(script.apply(size + 1))).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {" + a", " or a", ".a", "()", ":a()"})
    void onAChainThatLuaSetsNoLimit(String link) {
        assertThat(assertAgreement("return a" + link.repeat(10_000))).isTrue();
    }
}
