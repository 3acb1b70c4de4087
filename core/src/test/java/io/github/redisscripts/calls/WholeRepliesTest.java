package io.github.redisscripts.calls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Json;
import io.github.redisscripts.Key;
import io.github.redisscripts.OnStatus;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Reply;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptFailedException;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.Status;
import io.github.redisscripts.factory.RedisScriptFactory.Preload;
import io.github.redisscripts.scripts.Lua;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** What a script returns reaches its caller unchanged, and a value is never taken for a status. */
class WholeRepliesTest extends ContractTest {

    record User(
            String id, Optional<Boolean> active, @Nullable Boolean admin, Optional<String> note) {}

    record Priced(String price, @Json Double rate) {}

    record Job(String err, long id) {}

    record Report(Job last, Optional<String> done) {}

    record Count(long used, long limit) {}

    sealed interface Redemption {
        record Done(long left, Optional<String> coupon) implements Redemption {}

        record Spent() implements Redemption {}

        @Status(7)
        record Blocked(String why) implements Redemption {}
    }

    enum Switch {
        @Status(0)
        OFF,
        @Status(1)
        ON
    }

    static class MissingException extends RuntimeException {}

    static class TwoException extends RuntimeException {
        TwoException(long available) {
            super("available " + available);
        }

        TwoException(String sku) {
            super("sku " + sku);
        }
    }

    private static final String DECODED = "return cjson.decode(ARGV.json)";
    private static final String MISSING = "local function find() return RESULT.MissingException{} end ";

    @RedisScript
    interface Whole {
        @Lua("return {id = 'a', active = false, admin = false, note = false}")
        User user();

        @Lua(DECODED)
        Map<String, Object> document(@Arg String json);

        @Script("document")
        Map<String, Map<String, Long>> nested(@Arg String json);

        @Script("document")
        Priced priced(@Arg String json);

        @Lua("return {last = {err = 'timeout', id = 1}, done = redis.pcall(unpack(ARGV))}")
        Report report(@Arg String... command);

        @Lua("return setmetatable({a = 1}, {__index = function(t, k) t[k] = 0 return 0 end})")
        Map<String, Long> creating();

        @Lua("return setmetatable({used = 1, limit = 2}, {__index = function(t, k) error(k) end})")
        Count raising();

        @Lua("return {9.99, string.rep('x', 200)}")
        List<String> besideALongString();

        @Lua("return {[7] = 10, [2] = 20}")
        Map<Long, Long> numbered();

        @Lua(
                "redis.setresp(3) local hash = redis.call('HGETALL', KEYS.key) redis.setresp(ARGV.resp) return {hash, false}")
        List<@Nullable Object> protocol(@RequestId("protocol") String id, @Key String key, @Arg int resp);

        @Lua("-- setresp\nreturn {redis.call('INCR', KEYS.key), false}")
        List<@Nullable Long> commented(@RequestId("commented") String id, @Key String key);

        @Lua("return {map = {a = 1}}")
        Map<String, Long> spelled();

        @Lua("""
                if ARGV.n == '0' then return RESULT.Spent elseif ARGV.n == '9' then return RESULT.Blocked{why = 'x'} end
                local r = RESULT.Done{left = tonumber(ARGV.n)}
                r.left = r.left - 1
                if r.left == 0 then r.coupon = 'X' end
                return r""")
        Redemption redeem(@Arg int n);

        @Lua(MISSING + "return {used = find(), limit = 1}")
        @OnStatus(code = 200, raise = MissingException.class)
        @Script(unchecked = "reply-shape")
        Count inField();

        @Lua(MISSING + "return {find()}")
        @OnStatus(code = 200, raise = MissingException.class)
        @Script(unchecked = "reply-shape", reply = Reply.BARE)
        List<Object> inList();

        @Lua("if ARGV.n == '0' then return RESULT.MissingException end return tonumber(ARGV.n)")
        @OnStatus(code = -1, raise = MissingException.class)
        long balance(@Arg int n);

        @Lua("if ARGV.n == '0' then return RESULT.MissingException end return {tonumber(ARGV.n), 5}")
        @OnStatus(code = 200, raise = MissingException.class)
        Count counted(@Arg int n);

        @Lua("local x = 0 if ARGV.on == '1' then x = 1 end return x")
        Switch computed(@Arg boolean on);

        @Lua(
                "if ARGV.bySku == '1' then return RESULT.TwoException{sku = '123'} end return RESULT.TwoException{available = '123'}")
        @OnStatus(code = 200, raise = TwoException.class)
        void two(@Arg boolean bySku);
    }

    @Test
    void tableWithNamesArrivesExactly() {
        Whole whole = fixture.start(Whole.class);

        assertThat(whole.user()).isEqualTo(new User("a", Optional.of(false), false, Optional.empty()));
        assertThat(whole.document(
                        "{\"price\": 9.99, \"addr\": {\"city\": \"Oslo\", \"zip\": null}, \"flags\": [true, false]}"))
                .hasSize(3)
                .containsEntry("price", 9.99)
                .containsEntry("flags", List.of(true, false))
                .extractingByKey("addr", InstanceOfAssertFactories.MAP)
                .containsOnly(entry("city", "Oslo"), entry("zip", null));
        assertUnexpected(() -> whole.document("{\"id\": 9007199254740993}"), "2^53");
        assertThat(whole.priced("{\"price\": 9.99, \"rate\": 0.5}")).isEqualTo(new Priced("9.99", 0.5));
        assertThat(whole.nested("{\"map\": {\"a\": 1}}")).isEqualTo(Map.of("map", Map.of("a", 1L)));
        assertThat(whole.besideALongString()).containsExactly("9.99", "x".repeat(200));
        assertThat(whole.creating()).isEqualTo(Map.of("a", 1L));
        assertThat(whole.raising()).isEqualTo(new Count(1, 2));
        assertThat(whole.numbered()).isEqualTo(Map.of(7L, 10L, 2L, 20L));
        assertThat(whole.report("SET", "k", "v")).isEqualTo(new Report(new Job("timeout", 1), Optional.of("OK")));
        assertThatThrownBy(() -> whole.report("LPUSH", "k", "v"))
                .isInstanceOf(ScriptFailedException.class)
                .hasMessageContaining("WRONGTYPE");

        assertThat(whole.spelled()).isEqualTo(Map.of("a", 1L));
        redis.run(jedis -> jedis.hset("hash", "a", "1"));
        for (int call = 0; call < 2; call++) {
            assertThat(whole.protocol("three", "hash", 3)).containsExactly(Map.of("a", "1"), 0L);
            assertThat(whole.protocol("two", "hash", 2)).containsExactly(Map.of("a", "1"), null);
            assertThat(whole.commented("id", "runs")).containsExactly(1L, null);
        }
    }

    @Test
    void resultIsATableWithNamesAndIsNeverData() {
        Whole whole = fixture.start(Whole.class);

        assertThat(whole.redeem(5)).isEqualTo(new Redemption.Done(4, Optional.empty()));
        assertThat(whole.redeem(1)).isEqualTo(new Redemption.Done(0, Optional.of("X")));
        assertThat(whole.redeem(0)).isEqualTo(new Redemption.Spent());
        assertThat(whole.redeem(9)).isEqualTo(new Redemption.Blocked("x"));
        assertUnexpected(whole::inField, "a RESULT stands inside it");
        assertUnexpected(whole::inList, "a RESULT stands inside it");
        assertThat(whole.balance(-1)).isEqualTo(-1);
        assertThat(whole.counted(200)).isEqualTo(new Count(200, 5));
        assertThatThrownBy(() -> whole.balance(0)).isInstanceOf(MissingException.class);
        assertThatThrownBy(() -> whole.counted(0)).isInstanceOf(MissingException.class);
        assertThat(List.of(whole.computed(false), whole.computed(true))).containsExactly(Switch.values());
        assertThatThrownBy(() -> whole.two(true)).hasMessage("sku 123");
        assertThatThrownBy(() -> whole.two(false)).hasMessage("available 123");
    }

    @RedisScript
    interface Doubtful {
        @Lua("return {redis.call('INCR', KEYS.key), 10}")
        @OnStatus(code = 200, raise = MissingException.class)
        Count count(@Key String key);

        @Lua("if ARGV.n == '0' then return {1, tonumber(ARGV.n)} end return {0, tonumber(ARGV.n)}")
        @OnStatus(code = 200, raise = MissingException.class)
        Count allowed(@Arg int n);

        @Lua("return {[1] = 10, [2] = 20}")
        Map<Long, Long> spelled();

        @Lua("local stock = {} for _, id in ipairs(ARGV.ids) do stock[tonumber(id)] = 5 end return stock")
        Map<Long, Long> byId(@Arg List<Long> ids);

        @Lua(
                "local pairs = {} for _, id in ipairs(ARGV.ids) do pairs[#pairs + 1] = id pairs[#pairs + 1] = 5 end return pairs")
        Map<Long, Long> inPairs(@Arg List<Long> ids);
    }

    @Test
    void startupAsksWhereAReplyHasTwoReadings() {
        assertThat(fixture.report(Doubtful.class))
                .contains(
                        "Found 4 errors",
                        "count.lua returns an array that may be a value or a tuple",
                        "allowed.lua returns an array that may be a value or a tuple",
                        "error [reply-shape] Doubtful.spelled",
                        "error [reply-shape] Doubtful.byId",
                        "Make the key a string");
    }

    @RedisScript
    interface Flagged {
        @Lua("#!lua flags=no-such-flag\nreturn redis.call('INCR', KEYS.key)")
        long count(@Key String key);
    }

    @Test
    void scriptThatTheServerCannotLoadIsNotRun() {
        Flagged flagged = fixture.preload(Preload.OFF).start(Flagged.class);

        assertThatThrownBy(() -> flagged.count("k"))
                .isInstanceOf(ScriptNotRunException.class)
                .hasMessageFindingMatch("flag|cannot compile");
    }
}
