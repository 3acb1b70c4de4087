package io.github.redisscripts.calls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.OnStatus;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Reply;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptFailedException;
import io.github.redisscripts.UnexpectedReplyException;
import io.github.redisscripts.servers.RedisServer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.core.convert.converter.Converter;
import org.springframework.data.redis.core.StringRedisTemplate;

/** What {@code EVAL} would lose of a reply arrives, or is an error. */
class ValuesTest {

    @AutoClose
    private final Scripts scripts = new Scripts(RedisServer.shared());

    private final String key = UUID.randomUUID().toString();

    private static final String DECODE = "return cjson.decode(ARGV.json)";

    record Sku(String name) {}

    @RedisScript
    interface Values {
        @Script(source = DECODE)
        Object object(@Arg String json);

        @Script(source = DECODE)
        List<String> strings(@Arg String json);

        @Script(source = DECODE)
        long integer(@Arg String json);

        @Script(source = DECODE)
        boolean truth(@Arg String json);

        @Script(source = DECODE, unchecked = "exact-numbers")
        long wholePart(@Arg String json);

        @Script(source = DECODE, unchecked = "exact-numbers")
        Object asFromEval(@Arg String json);

        @Script(source = DECODE, reply = Reply.EITHER)
        @OnStatus(code = 200, raise = IllegalStateException.class)
        Object coded(@Arg String json);

        @Script(source = "return {[1] = 'a', [tonumber(ARGV.last)] = 'z'}")
        List<@Nullable String> sparse(@Arg long last);

        @Script(source = "local reply = {200} reply[ARGV.name] = 1 return reply", reply = Reply.EITHER)
        @OnStatus(code = 200, raise = IllegalStateException.class)
        Object codeAmongNames(@Arg String name);

        @Script(source = "return {ok = ARGV.text}")
        String status(@Arg String text);

        @Script(source = """
                local out = {}
                for i, key in ipairs(KEYS) do out[i] = tonumber(redis.call('GET', key)) end
                out[#KEYS + 1] = 0
                return out""")
        List<Optional<Long>> counts(@Key List<String> keys);

        @Script(source = "local r = {} for i, key in ipairs(KEYS) do r[i] = redis.pcall('INCR', key) end return r")
        List<Long> increment(@Key List<String> keys);

        @Script(source = "return ARGV.name")
        CompletableFuture<Sku> sku(@Arg String name);
    }

    private Values values(Converter<String, Sku> converter) {
        return scripts.open(scripts.builder().converter(String.class, Sku.class, converter))
                .create(Values.class);
    }

    private Values values() {
        return values(Sku::new);
    }

    @Test
    void gapIsAnAbsentElement() {
        RedisServer.shared().run(jedis -> jedis.mset(key + 1, "1", key + 3, "3"));

        assertThat(values().counts(List.of(key + 1, key + 2, key + 3)))
                .containsExactly(Optional.of(1L), Optional.empty(), Optional.of(3L), Optional.of(0L));
    }

    @Test
    void longArrayThatIsMostlyGapsIsAnError() {
        Values values = values();

        assertThat(values.sparse(1000)).hasSize(1000).startsWith("a", null).endsWith(null, "z");
        assertUnexpected(() -> values.sparse(1001), "more than 1000 elements that is mostly gaps", "Declare a Map");
        assertUnexpected(() -> values.sparse(1L << 40), "mostly gaps");
    }

    @Test
    void tableWithNamesIsAMapWhereverItStands() {
        Values values = values();
        Map<String, Object> item = Map.of("ok", "yes", "price", 9.99);
        String json = "{\"ok\": \"yes\", \"price\": 9.99}";

        assertThat(values.object(json)).isEqualTo(item);
        assertThat(values.object("[" + json + "]")).isEqualTo(List.of(item));
        assertThat(values.object("{\"item\": " + json + "}")).isEqualTo(Map.of("item", item));
        assertThat(values.object("{\"set\": {\"a\": 1}}")).isEqualTo(Map.of("set", Map.of("a", 1L)));
        assertUnexpected(() -> values.strings(json), "got a table with names");
        assertUnexpected(() -> values.strings("{\"set\": {\"a\": 1}}"), "got a table with names");
    }

    @Test
    void fractionIsNeverCutUnlessTheMethodAsks() {
        Values values = values();

        assertThat(values.object("9.99")).isEqualTo(9.99);
        assertThat(values.object("[9.99]")).isEqualTo(List.of(9.99));
        assertUnexpected(() -> values.integer("9.99"), "got a number with a fraction", "math.floor");
        assertUnexpected(() -> values.truth("0.5"), "got a number with a fraction");
        assertUnexpected(() -> values.coded("[200.5]"), "an integer or a string first");
        assertThat(values.coded("200.5")).isEqualTo(200.5);
        assertThat(values.wholePart("9.99")).isEqualTo(9);
        assertThat(values.asFromEval("[9.99]")).isEqualTo(List.of(9L));
    }

    @Test
    void codeAmongNamesIsNotTakenForData() {
        assertUnexpected(() -> values().codeAmongNames("note"), "both names and positions");
    }

    @Test
    void statusKeepsEveryByte() {
        assertThat(values().status("a\r\nb\0c")).isEqualTo("a\r\nb\0c");
    }

    @Test
    void errorAmongResultsComesWithTheWholeReply() {
        RedisServer.shared().run(jedis -> jedis.set(key + 2, "text"));

        assertThatThrownBy(() -> values().increment(List.of(key + 1, key + 2, key + 3)))
                .isInstanceOfSatisfying(
                        ScriptFailedException.class,
                        failure -> assertThat(failure.getReply())
                                .isEqualTo(List.of(1L, Map.of("err", failure.getError()), 1L)));
    }

    @Test
    void converterOfAnAsyncMethodMayBlock() {
        StringRedisTemplate template = new StringRedisTemplate(scripts.connections());
        template.opsForValue().set(key, "tea");
        Values other = values();
        Values values = values(name -> new Sku(template.opsForValue().get(name) + other.integer("7")));

        assertThat(values.sku(key).join()).isEqualTo(new Sku("tea7"));
    }

    private static void assertUnexpected(ThrowingCallable call, String... fragments) {
        assertThatThrownBy(call).isInstanceOf(UnexpectedReplyException.class).hasMessageContainingAll(fragments);
    }
}
