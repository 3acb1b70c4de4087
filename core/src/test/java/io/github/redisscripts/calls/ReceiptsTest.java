package io.github.redisscripts.calls;

import static io.github.redisscripts.servers.RedisServer.assumeRedis7;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptFailedException;
import io.github.redisscripts.scripts.Lua;
import io.github.redisscripts.servers.RedisServer;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a receipt holds, and that the script cannot tell that it has one. */
@ParameterizedClass
@ValueSource(strings = {"script", "function"})
class ReceiptsTest {

    private static final AtomicInteger IDS = new AtomicInteger();

    @AutoClose
    private final Scripts fixture = new Scripts().on(RedisServer.shared());

    private final String mode;
    private final String key = "receipts:" + IDS.incrementAndGet();

    ReceiptsTest(String mode) {
        this.mode = mode;
    }

    @BeforeEach
    void chooseMode() {
        if (mode.equals("function")) {
            assumeRedis7("Function mode");
        }
        fixture.mode(mode);
    }

    @RedisScript
    interface Any {

        /** The test's expression is data to the library. The script compiles it itself. */
        @Lua("""
                redis.call('INCR', KEYS[1])
                return loadstring('local KEYS, ARGV, redis = ... ' .. ARGV[1])(KEYS, ARGV, redis)""")
        @Nullable Object plain(@Key String key, @Arg String lua);

        @Script("plain")
        @Nullable Object once(@RequestId("once") String id, @Key String key, @Arg String lua);
    }

    private long runs() {
        return Long.parseLong(RedisServer.shared().ask(jedis -> jedis.get(key)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "return {1, cjson.null, 3}",
                "return {1, function() end, 3}",
                "return {map = {a = 1, b = 2}}",
                "return setmetatable({1}, {})"
            })
    void replyThatIsNotPlainDataIsReplayedToo(String lua) {
        Any any = fixture.start(Any.class);

        assertThat(List.of(any.once("id", key, lua), any.once("id", key, lua))).containsOnly(any.plain(key, lua));
        assertThat(runs()).isEqualTo(2);
    }

    @Test
    void receiptThatTheScriptDeletesIsWrittenAgainWithItsExpiry() {
        try (RedisServer own = RedisServer.start()) {
            Any any = fixture.on(own).start(Any.class);
            String lua = "redis.call('FLUSHDB') return redis.call('INCR', KEYS[1])";
            assertThat(List.of(any.once("id", key, lua), any.once("id", key, lua)))
                    .containsOnly(1L);
            assertThat(own.calls("flushdb")).isOne();
            assertThat(own.info("db0")).startsWith("keys=2,expires=1");
        }
    }

    @Test
    void deepestTableThatAReceiptHoldsIsReplayedWhole() {
        Any any = fixture.start(Any.class);
        String lua = "local t = 1 for i = 1, 15 do t = {t} end return t";
        assertThat(List.of(any.once("id", key, lua), any.once("id", key, lua))).containsOnly(any.plain(key, lua));
    }

    @Test
    void scriptSeesOnlyItsOwnKeysAndArguments() {

        assertThat(fixture.start(Sizes.class).see("id", key, List.of("b", "c"), List.of("x", "y")))
                .containsExactly(3L, 2L, "c", "y", 1L);
    }

    @RedisScript
    interface Sizes {

        @Lua("return {#KEYS, #ARGV, KEYS[#KEYS], ARGV[#ARGV], redis.replicate_commands() and 1}")
        List<Object> see(
                @RequestId(value = "see", key = "first") String id,
                @Key String first,
                @Key List<String> keys,
                @Arg List<String> values);
    }

    @Test
    void scriptHasNoVarargsAndNoArgTable() {
        Varargs varargs = fixture.start(Varargs.class);

        assertThat(varargs.count("id", key)).isZero();
        assertThat(varargs.seesArg("id", key)).isFalse();
    }

    @RedisScript
    interface Varargs {

        @Script(source = "return select('#', ...)", unchecked = "unused")
        long count(@RequestId("count") String id, @Key String key);

        @Script(source = "return (pcall(function() return #arg end))", unchecked = "unused")
        boolean seesArg(@RequestId("seesArg") String id, @Key String key);
    }

    @RedisScript
    interface Failing {

        @Script(unchecked = "write-before-failure")
        long fail(@RequestId(scope = "failing") String id, @Key String key, @Arg String how);
    }

    private static final String FAILING = """
            redis.call('INCR', KEYS.key)
            local function push()
              return redis.call('L' .. 'PUSH', KEYS[1] .. '', 'x')
            end
            if ARGV.how == 'command' then push() end
            if ARGV.how == 'error' then error('broke') end
            return cjson.decode('{}').absent + 1""";

    @ParameterizedTest
    @CsvSource({"command, WRONGTYPE, 3", "error, broke, 6", "runtime, attempt to perform arithmetic, 7"})
    void failureAfterAWriteIsReplayedWithItsLine(String how, String error, int line) {
        Failing failing = fixture.file("fail.lua", FAILING).start(Failing.class);

        Throwable first = catchThrowable(() -> failing.fail("id", key, how));
        assertThat(first)
                .isInstanceOf(ScriptFailedException.class)
                .hasMessageContainingAll(error, "fail.lua:" + line + ":");
        assertThatThrownBy(() -> failing.fail("id", key, how))
                .isInstanceOf(ScriptFailedException.class)
                .hasMessageContaining("in a replay of its receipt redis-scripts:receipt:{")
                .hasMessageEndingWith(
                        first.getMessage().substring(first.getMessage().indexOf(" failed: ")));

        try (Scripts edited = new Scripts()
                .on(RedisServer.shared())
                .file("fail.lua", "redis.call('INCR', KEYS.key)\nreturn #ARGV.how")) {
            Failing next = edited.start(Failing.class);
            assertThatThrownBy(() -> next.fail("id", key, how))
                    .hasMessageContaining(error)
                    .hasMessageNotContaining("fail.lua:");
        }
        assertThat(runs()).isOne();
    }
}
