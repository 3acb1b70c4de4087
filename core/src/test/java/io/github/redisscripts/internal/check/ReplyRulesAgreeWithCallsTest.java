package io.github.redisscripts.internal.check;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.redisscripts.RedisScriptException;
import io.github.redisscripts.internal.codec.Conversions;
import io.github.redisscripts.internal.codec.JsonOnlyConversions;
import io.github.redisscripts.internal.codec.replies.ReplyDecoder;
import io.github.redisscripts.internal.codec.replies.ResultType;
import io.github.redisscripts.internal.contract.MethodContract;
import io.github.redisscripts.internal.lua.Lua;
import io.github.redisscripts.servers.RedisServer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;

/** An error about a return is true only if the reply that Redis makes of it cannot be decoded. */
@Tag("compiler")
class ReplyRulesAgreeWithCallsTest {

    // No fraction, inner nil, named field or stray negative code: those decode well, to the wrong value.
    private static final List<String> VALUES = List.of(
            "nil",
            "false",
            "true",
            "0",
            "1",
            "2",
            "-2",
            "100",
            "200",
            "300",
            "''",
            "'0'",
            "'1'",
            "'1.5'",
            "'OK'",
            "'CLOSED'",
            "'{}'",
            "{ok = 'OK'}",
            "{}",
            "{0}",
            "ARGV[1]",
            "redis.call('DBSIZE')");

    private static final Conversions CONVERSIONS = new JsonOnlyConversions();

    private static List<String> scripts() {
        List<String> scripts = new ArrayList<>();
        for (String value : VALUES) {
            for (String form : List.of("?", "{?}", "{0, ?}", "{100, ?}", "{200, ?}", "{0, 1, ?}", "{200, 1, 'a', ?}")) {
                scripts.add("return " + form.replace("?", value));
            }
        }
        // A list that has lost the nil at its end decodes well, to the wrong value.
        scripts.removeIf(script -> script.endsWith("nil}"));
        return scripts;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "buy", "deduct", "restock", "release", "create", "migrate", "find", "raw", "count", "score", "price",
                "test", "run", "list", "json"
            })
    void eachErrorIsACallThatFails(String method) throws Exception {
        MethodContract contract = Checked.contract(Signatures.class, method);
        ResultType type = ResultType.of(contract.result(), CONVERSIONS, problem -> {
            throw new AssertionError(problem);
        });
        ReplyDecoder decoder = new ReplyDecoder(type, method);
        List<byte[]> arguments = Collections.nCopies(contract.arguments().size(), "1".getBytes(UTF_8));
        int errors = 0;
        try (Jedis redis = RedisServer.shared().connect()) {
            // So that DBSIZE is not 0, which a void method takes.
            redis.set("not-empty", "");
            for (String script : scripts()) {
                if (Checked.run(contract, Lua.parse(script), DeploymentKind.STANDALONE, false).stream()
                        .anyMatch(problem ->
                                Set.of("reply-shape", "unmapped-status").contains(problem.rule()))) {

                    Object reply = redis.eval(script.getBytes(UTF_8), List.of(), arguments);
                    assertThat(catchThrowable(() -> decoder.decode(reply, false)))
                            .as(script)
                            .isInstanceOf(RedisScriptException.class);
                    errors++;
                }
            }
        }

        assertThat(errors).isPositive();
    }
}
