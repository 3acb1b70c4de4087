package io.github.redisscripts.test;

import static io.github.redisscripts.servers.RedisServer.assumeRedis7;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Fields;
import io.github.redisscripts.Json;
import io.github.redisscripts.Key;
import io.github.redisscripts.OnStatus;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Reply;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptFailedException;
import io.github.redisscripts.Status;
import io.github.redisscripts.UnexpectedReplyException;
import io.github.redisscripts.autoconfigure.App;
import io.github.redisscripts.scripts.Lua;
import io.github.redisscripts.servers.RedisServer;
import io.lettuce.core.protocol.ProtocolVersion;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;
import tools.jackson.core.JacksonException;

/** A script answers by name: with {@code RESULT}, and with tables that have names. */
@ParameterizedClass
@EnumSource(NamedResultsTest.Variant.class)
class NamedResultsTest {

    final RedisServer redis = RedisServer.shared();

    @AutoClose
    final App app = new App().on(redis);

    @Parameter
    Variant variant;

    @BeforeEach
    void configure() {
        switch (variant) {
            case RESP2 -> app.clientOptions(options -> options.protocolVersion(ProtocolVersion.RESP2));
            case RESP3 -> app.clientOptions(options -> options.protocolVersion(ProtocolVersion.RESP3));
            case FUNCTIONS -> {
                assumeRedis7("Function mode");
                app.with("redis-scripts.mode=function");
            }
        }
        redis.run(Jedis::flushAll);
    }

    String stored(String key) {
        return redis.ask(jedis -> jedis.get(key));
    }

    static void assertUnexpected(ThrowingCallable call, String... fragments) {
        assertThatThrownBy(call).isInstanceOf(UnexpectedReplyException.class).hasMessageContainingAll(fragments);
    }

    enum Variant {
        RESP2,
        RESP3,
        FUNCTIONS
    }

    record Usage(long left, double spent) {}

    record Tree(String name, Optional<Usage> usage, List<Tree> children) {}

    record Marked(boolean ok, String set, Map<String, Long> map) {}

    @Fields
    record Item(String name, BigDecimal price, Optional<String> note) {}

    record Job(long id) {}

    sealed interface Purchase {
        @Status(0)
        record Bought(long remaining, Optional<String> note, BigDecimal total, Usage usage) implements Purchase {}

        @Status(text = "GONE")
        record Gone() implements Purchase {}

        @Status(200)
        record SoldOut(String err, long available) implements Purchase {}

        @Status(201)
        @Fields
        record Listed(String name, double price) implements Purchase {}
    }

    enum Release {
        @Status(0)
        RELEASED,
        @Status(100)
        NOT_OWNER
    }

    enum Colour {
        RED,
        GREEN
    }

    static class Closed extends RuntimeException {}

    static class TooLow extends RuntimeException {
        TooLow(String wallet, double balance) {
            super(wallet + " has " + balance);
        }
    }

    private static final String SOLD_OUT = """
            local function soldOut(n) return RESULT.SoldOut{available = n, err = 'none'} end
            local function ofAnotherMethod() return RESULT.Elsewhere{x = 1} end""";

    @RedisScript
    interface Named {
        @Lua("""
                --- @include "lib/answers"
                if ARGV.n == '0' then return RESULT.Gone end
                if ARGV.n == '1' then return soldOut(7) end
                if ARGV.n == '2' then return RESULT.Listed({price = 1 / 3, name = 'tea'}) end
                if ARGV.n == '3' then return {200, 'by position', 1} end
                return RESULT.Bought
                {
                  usage = {spent = 0.1 + 0.2, left = redis.call('INCR', KEYS.key)}, -- first
                  note = nil;
                  total = 0.1 + 0.2,
                  ['remaining'] = ARGV.n == '5' and error('here') or redis.call('INCR', KEYS.key),
                }""")
        Purchase buy(@RequestId(scope = "buy") String id, @Key String key, @Arg int n);

        @Lua("""
                local function check() return ARGV.owner == 'ann' and RESULT.RELEASED or RESULT.NOT_OWNER end
                if check() == RESULT.NOT_OWNER then return RESULT.NOT_OWNER end
                return RESULT.RELEASED{}""")
        Release release(@Arg String owner);

        @Lua("return RESULT.NOT_OWNER")
        @Script(reply = Reply.TUPLE)
        Release releaseAsTuple();

        @Lua("return RESULT.GREEN")
        Colour colour();

        @Lua("""
                if ARGV.n == '0' then return RESULT.Closed{} end
                if ARGV.n == '1' then return RESULT.TooLow{balance = 0.25, wallet = 'ann'} end
                if ARGV.n == '2' then return RESULT.TooLow{'bob', 1.5} end
                return tonumber(ARGV.n)""")
        @OnStatus(code = 200, raise = Closed.class)
        @OnStatus(to = -1, raise = TooLow.class)
        long pay(@Arg int n);

        @Lua(
                "if ARGV.n == '0' then return RESULT.TooLow{wallet = 'ann', balance = 1} end return {spent = 0.5, left = 3}")
        @OnStatus(code = 200, raise = TooLow.class)
        Usage use(@Arg int n);

        @Lua("if ARGV.n == '0' then return RESULT.Closed end return redis.call('LRANGE', KEYS.key, 0, -1)")
        @OnStatus(code = 200, raise = Closed.class)
        List<String> list(@Key String key, @Arg int n);

        @Lua("redis.setresp(3) return RESULT.Bought{remaining = 1, total = 2, usage = {left = 3, spent = 4}}")
        Purchase inResp3();

        @Lua("return loadstring(ARGV.lua)()")
        Optional<Tree> tree(@Arg String lua);

        @Lua("return loadstring(ARGV.lua)()")
        Map<String, Double> map(@Arg String lua);

        @Lua("return loadstring(ARGV.lua)()")
        Item item(@Arg String lua);

        @Lua("return {ok = true, set = 'a', map = {ok = 1, set = 2}}")
        Marked marked();

        @Lua("return redis.call('LPOP', KEYS.key, 3)")
        List<@Json Job> pop(@Key String key);

        @Lua("""
                redis.call('INCR', KEYS[1])
                table.insert(ARGV, redis.error_reply('TRYAGAIN x'))
                return ARGV[#ARGV]""")
        Object sly(@Key String key);
    }

    private Named start() {
        return app.file("lib/answers.lua", SOLD_OUT).start(Named.class);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void resultGivesTheCaseThatItNames(boolean probed) {
        if (probed) {
            app.with(ScriptProbe.class);
        }
        Named named = start();
        Purchase bought = new Purchase.Bought(2, Optional.empty(), new BigDecimal("0.3"), new Usage(1, 0.1 + 0.2));
        assertThat(named.buy("a", "k", 0)).isEqualTo(new Purchase.Gone());
        assertThat(named.buy("b", "k", 1)).isEqualTo(new Purchase.SoldOut("none", 7));
        assertThat(named.buy("c", "k", 2)).isEqualTo(new Purchase.Listed("tea", 1 / 3.0));
        assertThat(named.buy("d", "k", 3)).isEqualTo(new Purchase.SoldOut("by position", 1));
        assertThat(named.buy("e", "k", 4)).isEqualTo(bought);
        assertThat(named.buy("e", "k", 4)).as("the replay").isEqualTo(bought);
        assertThatThrownBy(() -> named.buy("f", "k", 5)).hasMessageContaining("buy.lua:11");
        assertThat(named.inResp3())
                .isEqualTo(new Purchase.Bought(1, Optional.empty(), BigDecimal.valueOf(2), new Usage(3, 4)));

        assertThat(named.release("ann")).isEqualTo(Release.RELEASED);
        assertThat(named.release("bob")).isEqualTo(Release.NOT_OWNER);
        assertThat(named.releaseAsTuple()).isEqualTo(Release.NOT_OWNER);
        assertThat(named.colour()).isEqualTo(Colour.GREEN);

        assertThatThrownBy(() -> named.pay(0)).isInstanceOf(Closed.class);
        assertThatThrownBy(() -> named.pay(1)).hasMessage("ann has 0.25");
        assertThatThrownBy(() -> named.pay(2)).hasMessage("bob has 1.5");
        assertThat(named.pay(200)).as("a value that equals a code").isEqualTo(200);
        assertThatThrownBy(() -> named.use(0)).hasMessage("ann has 1.0");
        assertThat(named.use(1)).isEqualTo(new Usage(3, 0.5));
        redis.run(jedis -> jedis.rpush("list", "200", "b"));
        assertThat(named.list("list", 1)).containsExactly("200", "b");
        assertThatThrownBy(() -> named.list("list", 0)).isInstanceOf(Closed.class);
    }

    @Test
    void aTableIsReadByItsNamesAtAnyDepth() {
        Named named = start();
        Tree leaf = new Tree("leaf", Optional.of(new Usage(3, 0.5)), List.of());
        assertThat(named.tree("return {children = {{'leaf', {spent = 0.5, left = 3}, {}}}, name = 'root'}"))
                .contains(new Tree("root", Optional.empty(), List.of(leaf)));
        assertThat(named.tree(
                        "return cjson.decode('{\"name\": \"a\", \"usage\": null, \"children\": [], \"more\": 1}')"))
                .contains(new Tree("a", Optional.empty(), List.of()));
        assertThat(named.tree("return {}")).isEmpty();
        assertUnexpected(() -> named.tree("return {nil, {}, {}}"), "in element 1 (name)", "got nil");
        assertUnexpected(() -> named.tree("return {'a', false, {}, name = 'b'}"), "both names and positions");
        assertUnexpected(() -> named.tree("return {nam = 'a', children = {}}"), "the field 'name'", "got nil");
        assertThatThrownBy(() -> named.tree("return {err = 'NO way', name = 'a'}"))
                .isInstanceOf(ScriptFailedException.class)
                .hasMessageContaining("NO way");

        assertThat(named.map("return {a = 0.5, ok = 1, double = 2}"))
                .isEqualTo(Map.of("a", 0.5, "ok", 1.0, "double", 2.0));
        assertThat(named.map("return {map = 1.5}")).isEqualTo(Map.of("map", 1.5));
        assertThat(named.map("return {map = {a = 1.5}}")).isEqualTo(Map.of("a", 1.5));
        assertThat(named.map("return {7, 0.5}")).isEqualTo(Map.of("7", 0.5));
        assertThat(named.map("return {}")).isEmpty();
        assertThat(named.map("return {3, 4, [7] = 1, b = 2}"))
                .isEqualTo(Map.of("1", 3.0, "2", 4.0, "7", 1.0, "b", 2.0));
        assertUnexpected(() -> named.map("return {[7] = 1, ['7'] = 2}"), "same key");

        Item tea = new Item("tea", new BigDecimal("1.5"), Optional.empty());
        assertThat(named.item("return {price = 1.5, name = 'tea'}")).isEqualTo(tea);
        assertThat(named.item("return {'price', 1.5, 'name', 'tea'}")).isEqualTo(tea);
        assertThat(named.marked()).isEqualTo(new Marked(true, "a", Map.of("ok", 1L, "set", 2L)));
    }

    @Test
    void whatAScriptHasDoneIsNeitherLostNorRepeated() {
        Named named = start();
        List<String> jobs = List.of("{\"id\": 1}", "secret", "{\"id\": 3}");
        redis.run(jedis -> jedis.rpush("jobs", jobs.toArray(String[]::new)));
        UnexpectedReplyException unfit = catchThrowableOfType(UnexpectedReplyException.class, () -> named.pop("jobs"));
        assertThat(unfit.getReply()).isEqualTo(jobs);
        assertThat(unfit)
                .hasCauseInstanceOf(JacksonException.class)
                .hasMessageContaining("element 2")
                .hasMessageNotContaining("secret");

        assertThatThrownBy(() -> named.sly("runs"))
                .isInstanceOf(ScriptFailedException.class)
                .hasMessageContaining("TRYAGAIN x");
        assertThat(stored("runs")).isEqualTo("1");
    }

    record Failing(String err, long n) {}

    @RedisScript
    interface Wrong {
        @Lua("""
                if ARGV.n == '0' then return RESULT.SoldOt{available = 1} end
                if ARGV.n == '1' then return RESULT.SoldOut{availble = 1, err = ''} end
                if ARGV.n == '2' then return RESULT.SoldOut{err = ''} end
                if ARGV.n == '3' then return RESULT.SoldOut{'', 1} end
                if ARGV.n == '4' then return RESULT.SoldOut{err = '', available = 'many'} end
                if ARGV.n == '5' then return RESULT.SoldOut{err = '', available = 0.5} end
                if ARGV.n == '6' then RESULT.Gone{} end
                if ARGV.n == '7' then return RESULT.Gone{why = 1} end
                return RESULT[ARGV.n]""")
        Purchase buy(@Arg int n);

        @Lua("""
                if ARGV.n == '0' then return {lefft = 1, spent = 2} end
                if ARGV.n == '1' then return {left = 1} end
                if ARGV.n == '2' then return {left = 1.5, spent = 1.5} end
                return {left = {}, spent = 1}""")
        Usage use(@Arg int n);

        @Lua("return {err = '', n = 1}")
        Failing failing();

        @Lua("if ARGV.n == '0' then return RESULT.Closed elseif ARGV.n == '1' then return {-1} end return {7, 1}")
        @OnStatus(code = -1, raise = Closed.class)
        Usage unclear(@Arg int n);
    }

    @Test
    void startupChecksEachNameAndField() {
        assertThat(app.report(Wrong.class))
                .contains(
                        "Found 15 errors",
                        "no result named 'SoldOt'. Did you mean SoldOut?",
                        "SoldOut has no component named 'availble'. Did you mean available?",
                        "SoldOut needs the field 'available'",
                        "Give each value the name of its component",
                        "in the field 'available', expected long, got a string of 4 bytes that is not a valid long",
                        "buy.lua:6: error [reply-shape]",
                        "buy.lua:7: error [unknown-name]",
                        "Gone takes no fields",
                        "buy.lua:9: error [unknown-name]",
                        "Usage has no component named 'lefft'. Did you mean left?",
                        "Usage needs the field 'spent'",
                        "use.lua:3: error [reply-shape]",
                        "in the field 'left', expected long, got an empty array",
                        "a string in err for an error",
                        "returns an array that may be a value or a tuple");
    }
}
