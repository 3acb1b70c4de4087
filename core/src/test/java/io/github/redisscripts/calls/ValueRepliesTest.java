package io.github.redisscripts.calls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Json;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptFailedException;
import io.github.redisscripts.UnexpectedReplyException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DayOfWeek;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.util.Assert;
import reactor.core.publisher.Mono;

class ValueRepliesTest extends ContractTest {

    record Limit(boolean allowed, long remaining, String reason) {}

    record Score(String member, int points) {}

    record Tree(String name, List<Tree> children) {}

    @SuppressWarnings("ArrayRecordComponent")
    record Cart(List<String> items, int[] counts, Map<String, List<Score>> scores, Long total) {}

    record Receipt(long id, @Json Score score) {}

    record Positive(int value) {
        Positive {
            Assert.isTrue(value > 0, "Not positive");
        }
    }

    /** Each method returns what the Lua that it is given returns. */
    @RedisScript
    interface Values {
        @Script(source = "redis.setresp(3) return {true, false, {double = 1.5}, {set = {a = true}}}")
        Object ofResp3();

        @Script(source = "redis.setresp(3) return {false, true}")
        List<Long> flagsOfResp3();

        @Script(source = "local r = redis r.setresp(3) return false")
        long flagOfResp3();

        @Script(source = "redis.setresp(ARGV.protocol) return redis.call('HGETALL', KEYS.key)")
        Map<String, Long> hash(@Key String key, @Arg int protocol);

        @Script("run")
        long asLong(@Arg String lua);

        @Script("run")
        int asInt(@Arg String lua);

        @Script("run")
        BigInteger asBigInteger(@Arg String lua);

        @Script("run")
        double asDouble(@Arg String lua);

        @Script("run")
        BigDecimal asDecimal(@Arg String lua);

        @Script("run")
        boolean asBoolean(@Arg String lua);

        @Script("run")
        String asString(@Arg String lua);

        @Script("run")
        byte[] asBytes(@Arg String lua);

        @Script("run")
        Object asObject(@Arg String lua);

        @Script("run")
        Optional<Long> asOptional(@Arg String lua);

        @Script("run")
        @Nullable String asNullable(@Arg String lua);

        @Script("run")
        Mono<String> asMono(@Arg String lua);

        @Script("run")
        Mono<Boolean> asBooleanMono(@Arg String lua);

        @Script("run")
        CompletableFuture<String> asFuture(@Arg String lua);

        @Script("run")
        CompletableFuture<@Nullable String> asNullableFuture(@Arg String lua);

        @Script("run")
        Map<String, Long> asMap(@Arg String lua);

        @Script("run")
        List<String> asList(@Arg String lua);

        @Script("run")
        List<@Nullable String> asListWithGaps(@Arg String lua);

        @Script("run")
        Set<DayOfWeek> asSet(@Arg String lua);

        @Script("run")
        long[] asArray(@Arg String lua);

        @Script("run")
        Limit asRecord(@Arg String lua);

        @Script("run")
        List<Score> asRecords(@Arg String lua);

        @Script("run")
        Tree asTree(@Arg String lua);

        @Script("run")
        Positive asPositive(@Arg String lua);

        @Script("run")
        Receipt asReceipt(@Arg String lua);

        @Script("run")
        @Json
        Cart asJson(@Arg String lua);

        @Script("run")
        @Json
        Optional<List<Score>> asJsonList(@Arg String lua);
    }

    private Values values;

    @BeforeEach
    void start() {
        values = fixture.file("run.lua", "return loadstring(ARGV.lua)()").start(Values.class);
    }

    @Test
    void integersAndDigitsAreInterchangeable() {
        for (String lua : List.of("return 1", "return '1'")) {
            assertThat(values.asLong(lua)).isEqualTo(1);
            assertThat(values.asInt(lua)).isEqualTo(1);
            assertThat(values.asString(lua)).isEqualTo("1");
        }
        assertThat(values.asLong("return '1234567890123456789'")).isEqualTo(1234567890123456789L);
    }

    @Test
    void numberThatDoesNotFitIsRefused() {
        assertUnexpected(
                () -> values.asLong("return {409, 7}"),
                "Values.asLong",
                "run.lua",
                "expected long, got an array of 2 elements");
        assertUnexpected(() -> values.asInt("return 3000000000"), "expected int");
        assertUnexpected(() -> values.asLong("return '1.5'"), "not a valid long");
        assertUnexpected(() -> values.asLong("return tostring(1e15)"), "not a valid long");
        assertUnexpected(() -> values.asDouble("return '1e999'"), "not a valid double");
    }

    @Test
    void integerThatLuaHasRoundedIsRefused() {
        assertThat(values.asLong("return 2^53 - 1")).isEqualTo((1L << 53) - 1);
        for (String lua : List.of("return 2^53", "return -2^53", "return 1234567890123456789")) {
            assertUnexpected(() -> values.asLong(lua), "Lua has rounded", "as a string");
            assertUnexpected(() -> values.asBigInteger(lua), "Lua has rounded");
            assertUnexpected(() -> values.asString(lua), "Lua has rounded");
            assertUnexpected(() -> values.asObject(lua), "Lua has rounded");
        }
    }

    @Test
    void fractionComesAsANumberOrAsText() {
        assertThat(values.asDouble("return '19.99'")).isEqualTo(19.99);
        assertThat(values.asDecimal("return '19.99'")).isEqualTo(new BigDecimal("19.99"));
        assertThat(values.asDouble("return 19.99")).isEqualTo(19.99);
        assertThat(values.asDecimal("return 19.99")).isEqualTo(new BigDecimal("19.99"));
    }

    @Test
    void booleanIsOneOrZeroAndNothingElse() {
        String setIfAbsent = "return redis.call('SET', 'lock', 'a', 'NX')";
        assertThat(values.asBoolean(setIfAbsent)).isTrue();
        assertThat(values.asBoolean(setIfAbsent)).isFalse();
        assertThat(List.of("return 1", "return true", "return '1'")).allMatch(values::asBoolean);
        assertThat(List.of("return 0", "return false", "return nil", "return '0'"))
                .noneMatch(values::asBoolean);
        List.of("return 2", "return -1", "return 'yes'", "return {}")
                .forEach(lua -> assertUnexpected(() -> values.asBoolean(lua), "a boolean"));
        assertThat(values.asBooleanMono("return false").block()).isFalse();
    }

    @Test
    void nilNeedsATypeThatCanBeEmpty() {
        assertThat(values.asOptional("return nil")).isEmpty();
        assertThat(values.asNullable("return nil")).isNull();
        assertThat(values.asMono("return nil").blockOptional()).isEmpty();
        assertThat(values.asNullableFuture("return nil").join()).isNull();
        assertThat(values.asListWithGaps("return {'a', false, 'b'}")).containsExactly("a", null, "b");
        assertUnexpected(() -> values.asString("return nil"), "expected String, got nil", "Optional");
        assertUnexpected(() -> values.asLong("return nil"), "got nil");
        assertUnexpected(() -> values.asList("return nil"), "got nil");
        assertUnexpected(() -> values.asList("return {'a', false}"), "in element 2", "got nil");
        assertThatThrownBy(values.asFuture("return nil")::join).hasCauseInstanceOf(UnexpectedReplyException.class);
    }

    @Test
    void hashBecomesAMapInOrder() {
        redis.run(jedis -> List.of("z", "a", "m").forEach(field -> jedis.hincrBy("hash", field, field.charAt(0))));
        for (int protocol : List.of(2, 3)) {
            assertThat(values.hash("hash", protocol)).containsOnly(entry("z", 122L), entry("a", 97L), entry("m", 109L));
        }
        assertThat(values.asMap("return redis.call('HGETALL', 'hash')").keySet())
                .containsExactly("z", "a", "m");
        assertUnexpected(() -> values.asMap("return {'a', 1, 'b'}"), "pairs");
        assertUnexpected(() -> values.asMap("return {'a', 1, 'a', 2}"), "same key");
    }

    @Test
    void typesOfResp3ReadAsTheyDoUnderResp2() {
        assertThat(values.ofResp3()).isEqualTo(List.of(1L, 0L, "1.5", List.of("a")));
    }

    @Test
    void falseIsZeroUnderResp3AndPassesTheChecksForANumber() {
        assertThat(values.flagsOfResp3()).containsExactly(0L, 1L);
        assertThat(values.flagOfResp3()).isZero();
    }

    @Test
    void arraysFillRecordsAndCollectionsByPosition() {
        assertThat(values.asRecord("return {1, 9, 'a'}")).isEqualTo(new Limit(true, 9, "a"));
        assertThat(values.asRecords("return {{'a', 1}, {'b', 2}}"))
                .containsExactly(new Score("a", 1), new Score("b", 2));
        assertThat(values.asSet("return {'MONDAY', 'SUNDAY'}")).containsExactly(DayOfWeek.MONDAY, DayOfWeek.SUNDAY);
        assertThat(values.asArray("return {1, '2'}")).containsExactly(1, 2);
        assertThat(values.asList("return {}")).isEmpty();
        assertThat(values.asTree("return {'a', {{'b', {}}}}"))
                .isEqualTo(new Tree("a", List.of(new Tree("b", List.of()))));
        assertUnexpected(() -> values.asRecord("return {1, 9}"), "expected 3 elements for Limit, got 2");
        assertUnexpected(() -> values.asRecord("return {1, 9, 'a', 'b'}"), "expected 3 elements for Limit, got 4");
        assertUnexpected(() -> values.asPositive("return {0}"), "the constructor of Positive refused it");
    }

    @Test
    void emptyTableFromCjsonIsAnEmptyListAtAnyDepth() {
        Cart cart = values.asJson("return cjson.encode({items = {}, counts = {}, scores = {a = {}}})");
        assertThat(cart.items()).isEmpty();
        assertThat(cart.counts()).isEmpty();
        assertThat(cart.scores()).containsExactly(entry("a", List.of()));
        assertThat(values.asJsonList("return cjson.encode({})")).contains(List.of());
        assertThat(values.asJsonList("return nil")).isEmpty();
        assertThat(values.asReceipt("return {7, cjson.encode({member = 'a', points = 1})}"))
                .isEqualTo(new Receipt(7, new Score("a", 1)));
    }

    @Test
    void jsonThatDoesNotFitIsRefusedWithoutQuotingIt() {
        assertUnexpected(() -> values.asJson("return cjson.encode({items = {a = 1}})"), "at 'items'");
        assertUnexpected(() -> values.asJson("return '{\"total\": 1.2345678901235e+18}'"), "at 'total'");
        assertThatThrownBy(() -> values.asJson("return 'secret'"))
                .isInstanceOf(UnexpectedReplyException.class)
                .hasMessageNotContaining("secret");
    }

    @Test
    void bytesThatAreNotTextStayBytes() {
        assertThat(values.asBytes("return '\\255\\0\\128'")).containsExactly(0xFF, 0x00, 0x80);
        assertUnexpected(() -> values.asString("return '\\255\\0\\128'"), "not UTF-8", "byte[]");
    }

    @Test
    void statusThatLettuceSwallowsArrives() {
        assertThat(values.asString("return redis.status_reply('QUEUED')")).isEqualTo("QUEUED");
        assertThat(values.asList("return {'a', {ok = 'QUEUED'}, 'b'}")).containsExactly("a", "QUEUED", "b");
    }

    @Test
    void errorWithinAReplyIsAFailure() {
        redis.run(jedis -> jedis.set("text", "a"));
        assertThatThrownBy(() -> values.asObject("return {0, redis.pcall('LPUSH', 'text', 'a')}"))
                .isInstanceOf(ScriptFailedException.class)
                .hasMessageContainingAll("Values.asObject", "WRONGTYPE");
    }

    @Test
    void replyNestedBeyondTheLimitIsAClearError() {
        String nest = "local t = 1 for i = 1, %d do t = {t} end return t";
        assertThat(values.asObject(nest.formatted(15))).hasToString("[".repeat(15) + 1 + "]".repeat(15));
        for (String lua : List.of(nest.formatted(16), nest.formatted(1000), "local t = {} t.self = t return t")) {
            assertUnexpected(() -> values.asObject(lua), "more than 15 deep");
        }
        assertThat(values.asLong("return 1")).isOne();
    }
}
