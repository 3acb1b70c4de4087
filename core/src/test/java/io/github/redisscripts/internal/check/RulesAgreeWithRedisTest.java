package io.github.redisscripts.internal.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.internal.check.facts.RedisCall;
import io.github.redisscripts.internal.check.facts.TypedScript;
import io.github.redisscripts.internal.lua.Lua;
import io.github.redisscripts.servers.RedisServer;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisDataException;

/** The facts about Redis that the rules rest on. */
@Tag("compiler")
class RulesAgreeWithRedisTest {

    private static RedisServer server;
    private static Jedis redis;

    @BeforeAll
    static void start() {
        server = RedisServer.start();
        redis = server.connect();
    }

    @AfterAll
    static void stop() {
        redis.close();
        server.close();
    }

    private static List<String> rulesAgainst(String code) throws Exception {
        return Checked.problems("keyless", DeploymentKind.STANDALONE, code).stream()
                .map(Problem::rule)
                .filter(rule -> !rule.equals("reply-shape"))
                .toList();
    }

    @Test
    void everyGlobalOfTheServerIsKnown() throws Exception {
        List<?> globals =
                (List<?>) redis.eval("local all = {} for name in pairs(_G) do all[#all + 1] = name end return all");

        assertThat(globals).hasSizeGreaterThan(25);
        for (Object global : globals) {
            assertThat(Checked.problems("keyless", DeploymentKind.STANDALONE, "return type(" + global + ")"))
                    .noneMatch(problem -> problem.level() == Problem.Level.ERROR);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"return missing", "mine = 1", "type = 1", "function f() end"})
    void aGlobalThatIsReportedFails(String code) throws Exception {
        assertThat(rulesAgainst(code)).containsExactly("global");
        assertThatThrownBy(() -> redis.eval(code)).isInstanceOf(JedisDataException.class);
    }

    @Test
    void eachCommandThatIsSaidToReplyWithAStatusDoes() throws Exception {
        List<String> commands = List.of(
                "SET a 1 NX",
                "SETEX b 9 1",
                "PSETEX c 9000 1",
                "MSET d 1",
                "HMSET e f 1",
                "TYPE a",
                "RENAME a g",
                "LSET list 0 1",
                "LTRIM list 0 0",
                "PFMERGE h",
                "XGROUP CREATE i group $ MKSTREAM");
        redis.rpush("list", "1");

        for (String command : commands) {
            String call = "redis.call('" + command.replace(" ", "', '") + "')";
            assertThat(redis.eval("return type(" + call + ".ok)")).as(command).isEqualTo("string");
            assertThat(rulesAgainst("return " + call + " == 'OK'")).containsExactly("reply-comparison");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "GET k1",
                "MSET k1 v k2 v",
                "DEL k1 k2 k3",
                "BITOP AND k1 k2 k3",
                "BLPOP k1 k2 0",
                "SMOVE k1 k2 v",
                "ZUNIONSTORE k1 2 k2 k3 WEIGHTS 1 2",
                "XREAD COUNT 1 STREAMS k1 k2 0 0",
                "XREADGROUP GROUP g c STREAMS k1 0",
                "XGROUP CREATE k1 g $",
                "GEORADIUS k1 0 0 1 km STORE k2"
            })
    void keysStandWhereTheServerFindsThem(String command) throws Exception {
        RedisCall call = TypedScript.of(
                        Checked.contract(Signatures.class, "keyless"),
                        Lua.parse("redis.call('" + command.replace(" ", "', '") + "')"))
                .calls()
                .get(0);

        assertThat(call.keys())
                .map(key -> key.string())
                .containsExactlyInAnyOrderElementsOf(redis.commandGetKeys(command.split(" ")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"redis", "string", "table", "math", "bit", "struct", "cjson", "cmsgpack"})
    void aLibraryIsReadOnly(String library) throws Exception {
        RedisServer.assumeRedis7("read-only libraries");
        for (String code : List.of("function " + library + ".mine() end", "rawset(" + library + ", 'mine', 1)")) {
            assertThat(rulesAgainst(code)).containsExactly("global");
            assertThatThrownBy(() -> redis.eval(code)).hasMessageContaining("readonly");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"bit.band(2^32 + 1, 0xffffffffffff)", "bit.lshift(1, 32)"})
    void theBitLibraryDropsAllBut32Bits(String call) throws Exception {
        assertThat(rulesAgainst("return " + call)).containsExactly("lost-value");
        assertThat(redis.eval("return " + call)).isEqualTo(1L);
    }
}
