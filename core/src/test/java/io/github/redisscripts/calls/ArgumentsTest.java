package io.github.redisscripts.calls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.Arg;
import io.github.redisscripts.InvalidScriptArgumentException;
import io.github.redisscripts.Json;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.ScriptFailedException;
import io.github.redisscripts.factory.RedisScriptFactory.Target;
import io.github.redisscripts.factory.RedisScriptFactoryBuilder;
import io.github.redisscripts.scripts.Lua;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.json.JsonMapper;

/** What is asserted to arrive is what users have stored: these expectations must never change. */
@Tag("spring")
class ArgumentsTest extends ContractTest {

    enum Tier {
        GOLD {
            @Override
            public String toString() {
                return "not the name";
            }
        }
    }

    record Order(long id, Customer customer) {}

    static class Customer {
        public String getName() {
            return "ann";
        }
    }

    record Item(String sku, int count) {}

    record Sku(String code) {}

    /** Each method returns its keys, a bar, and its arguments. */
    @RedisScript(unchecked = "unused")
    interface Echo {
        @Script("echo")
        List<String> scalars(@Arg int a, @Arg double b, @Arg BigDecimal c, @Arg boolean d, @Arg Tier e, @Arg UUID f);

        @Script("echo")
        List<String> doubles(@Arg double... values);

        @Script("echo")
        List<String> longs(@Arg long... values);

        @Script("echo")
        List<String> floats(@Arg float... values);

        @Script("echo")
        List<String> decimals(@Arg BigDecimal... values);

        @Script("echo")
        List<String> times(
                @Arg LocalDate a,
                @Arg LocalDateTime b,
                @Arg OffsetDateTime c,
                @Arg YearMonth d,
                @Key("at:<at>") Instant at);

        @Script("echo")
        List<String> seconds(@Arg(unit = ChronoUnit.SECONDS) Duration ttl);

        @Script("echo")
        List<String> millis(@Arg(unit = ChronoUnit.MILLIS) Instant at, @Arg(unit = ChronoUnit.MILLIS) Duration ttl);

        @Script("echo")
        List<String> nanos(@Arg(unit = ChronoUnit.NANOS) Duration ttl);

        @Script("echo")
        List<String> optionals(@Arg Optional<String> a, @Arg Optional<String> b, @Arg Optional<Integer> c);

        @Script("echo")
        List<String> text(@Key("a:{<key>}:b") String key, @Arg String value);

        @Script("echo")
        List<byte[]> bytes(@Key("a:<key>") byte[] key, @Arg byte[] value);

        @Script("echo")
        ScriptCall<List<byte[]>> bytesLater(@Arg byte[] value);

        @Script("echo")
        List<String> spreads(@Key String first, @Key("item:<items.sku>") List<Item> items, @Arg Set<Long> ids);

        @Script("echo")
        List<String> pairs(@Arg String first, @Arg Map<String, Integer> fields);

        @Script("echo")
        List<String> json(@Arg @Json Item item, @Arg @Json List<Item> items);

        @Script("echo")
        List<String> carried(@Arg long id);

        @Script("echo")
        @Key("${shop.prefix}:{<order.id>}:<order.customer.name>")
        @Key("${shop.missing:fallback}")
        List<String> templates(@Key(name = "a") @Key(name = "b", value = "x:<both>") @Arg String both, Order order);

        @Lua("return tonumber(ARGV.amount) > 0")
        boolean positive(@Arg long amount);

        @Lua("local sum = 0 for i = 1, #ARGV do sum = sum + tonumber(ARGV[i]) end return sum")
        long sum(@Arg long... amounts);

        @Lua("return tonumber(ARGV.limit or 10)")
        long limit(@Arg Optional<Integer> limit);

        @Lua("return redis.call('RPUSH', KEYS.list, unpack(ARGV))")
        long pushAll(@Key String list, @Arg List<Integer> values);
    }

    private Echo echo() {
        return fixture.property("shop.prefix", "<shop>").file("echo.lua", """
                        local all = {}
                        for i = 1, #KEYS do all[#all + 1] = KEYS[i] end
                        all[#all + 1] = '|'
                        for i = 1, #ARGV do all[#all + 1] = ARGV[i] end
                        return all""").start(Echo.class);
    }

    private void assertRefused(ThrowingCallable call, String... fragments) {
        long sent = redis.calls("evalsha") + redis.calls("fcall");
        assertThatThrownBy(call)
                .isInstanceOf(InvalidScriptArgumentException.class)
                .hasMessageContainingAll(fragments);
        assertThat(redis.calls("evalsha") + redis.calls("fcall")).isEqualTo(sent);
    }

    @Test
    void valuesArePlainText() {
        Echo echo = echo();
        UUID id = new UUID(1, 2);
        assertThat(echo.scalars(5, 1.0E7, new BigDecimal("1E+3"), true, Tier.GOLD, id))
                .containsExactly("|", "5", "10000000", "1000", "1", "GOLD", "00000000-0000-0001-0000-000000000002");
        assertThat(echo.doubles(0.1, -0.0, 5, 1e-7, Double.parseDouble("2e23"), 0.1 + 0.2))
                .containsExactly("|", "0.1", "0", "5", "0.0000001", "200000000000000000000000", "0.30000000000000004");
        assertThat(echo.longs(0, -1, 9, 10, -10, Long.MAX_VALUE, Long.MIN_VALUE))
                .containsExactly("|", "0", "-1", "9", "10", "-10", "9223372036854775807", "-9223372036854775808");
        assertThat(echo.floats(0.1f, 16777216f)).containsExactly("|", "0.1", "16777216");
        assertThat(echo.decimals(new BigDecimal("19.90"))).containsExactly("|", "19.90");
        LocalDateTime noon = LocalDateTime.of(2026, 1, 2, 12, 0);
        assertThat(echo.times(
                        noon.toLocalDate(),
                        noon,
                        noon.atOffset(ZoneOffset.ofHours(8)),
                        YearMonth.from(noon),
                        Instant.EPOCH))
                .containsExactly(
                        "at:1970-01-01T00:00:00Z",
                        "|",
                        "2026-01-02",
                        "2026-01-02T12:00",
                        "2026-01-02T12:00+08:00",
                        "2026-01");
    }

    @Test
    void durationsAndInstantsAreCountedInTheirUnit() {
        Echo echo = echo();
        assertThat(echo.seconds(Duration.ofMinutes(1))).containsExactly("|", "60");
        assertThat(echo.millis(Instant.ofEpochSecond(1_700_000_000, 999_999_999), Duration.ofMillis(-1500)))
                .containsExactly("|", "1700000000999", "-1500");
        assertThat(echo.millis(Instant.ofEpochSecond(0, -1), Duration.ZERO)).containsExactly("|", "-1", "0");
        assertThat(echo.millis(Instant.EPOCH, Duration.ofNanos(1))).containsExactly("|", "0", "1");
        assertThat(echo.millis(Instant.EPOCH, Duration.ofNanos(1_999_000_001))).containsExactly("|", "0", "2000");
        assertThat(echo.millis(Instant.EPOCH, Duration.ofNanos(-1_500_000))).containsExactly("|", "0", "-1");
        assertRefused(
                () -> echo.seconds(Duration.ofMillis(500)),
                "Echo.seconds",
                "echo.lua",
                "parameter 'ttl'",
                "whole number of SECONDS");
        assertRefused(() -> echo.nanos(Duration.ofDays(200_000)), "parameter 'ttl' is too large");
    }

    @Test
    void valueThatCannotBeSentIsRefusedByName() {
        Echo echo = echo();
        assertRefused(() -> echo.text("k", null), "parameter 'value' is null");
        assertRefused(() -> echo.text(null, "v"), "parameter 'key' is null");
        assertRefused(() -> echo.text("", "v"), "parameter 'key' is empty");
        for (String half : List.of("\uD83D", "\uDE00", "\uD83Da", "😀\uDE00", "\uD83D😀")) {
            assertRefused(() -> echo.text(half, "v"), "parameter 'key' holds half of a surrogate pair");
        }
        assertRefused(() -> echo.doubles(Double.NaN), "parameter 'values' is not a number");
        assertRefused(() -> echo.floats(Float.NaN), "parameter 'values' is not a number");
        assertRefused(() -> echo.decimals(new BigDecimal("1E+999999999")), "parameter 'values' has a scale");
        assertRefused(() -> echo.decimals(BigDecimal.ONE, null), "an element of parameter 'values' is null");
        assertRefused(() -> echo.pairs("a", null), "parameter 'fields' is null");
        assertRefused(
                () -> echo.pairs("a", Collections.singletonMap("f", null)), "a value of parameter 'fields' is null");
        assertRefused(
                () -> echo.templates("a", new Order(1, null)), "<order.customer.name> of parameter 'order' is null");
    }

    @Test
    void emptyOptionalIsLeftOutOnlyWhenTrailing() {
        Echo echo = echo();
        assertThat(echo.optionals(Optional.of("a"), Optional.empty(), Optional.empty()))
                .containsExactly("|", "a");
        assertThat(echo.optionals(Optional.empty(), Optional.empty(), Optional.of(3)))
                .containsExactly("|", "", "", "3");
        assertThat(echo.optionals(Optional.empty(), Optional.of(""), Optional.empty()))
                .containsExactly("|", "", "");
        assertThat(echo.limit(Optional.empty())).isEqualTo(10);
    }

    @Test
    void anyTextOrBytesArriveAsTheyAre() {
        Echo echo = echo();
        for (String text : List.of("'\"", "a\r\nb", "]]", "<key>", "${shop.prefix}", "库存", "😀", "\0", " ", "}{")) {
            assertThat(echo.text(text, text)).containsExactly("a:{" + text + "}:b", "|", text);
        }
        byte[] bytes = {(byte) 0xFF, 0, '\r', '\n'};
        assertThat(echo.bytes(bytes, bytes))
                .containsExactly(new byte[] {'a', ':', (byte) 0xFF, 0, '\r', '\n'}, new byte[] {'|'}, bytes);
    }

    @Test
    void boundCallKeepsTheBytesThatItWasGiven() {
        byte[] buffer = {1};
        ScriptCall<List<byte[]>> call = echo().bytesLater(buffer);
        buffer[0] = 2;
        assertThat(call.execute().get(1)).containsExactly(1);
    }

    @Test
    void methodsKeysComeFirstAndTemplatesReachProperties() {
        assertThat(echo().templates("v", new Order(7, new Customer())))
                .containsExactly("<shop>:{7}:ann", "fallback", "v", "x:v", "|", "v");
    }

    @Test
    void collectionsSpreadAndMapsSpreadAsPairs() {
        Echo echo = echo();
        assertThat(echo.spreads("k", List.of(new Item("a", 1), new Item("b", 2)), new TreeSet<>(List.of(1L, 2L))))
                .containsExactly("k", "item:a", "item:b", "|", "1", "2");
        assertThat(echo.spreads("k", List.of(), Set.of())).containsExactly("k", "|");
        assertThat(echo.pairs("x", new TreeMap<>(Map.of("a", 1, "b", 2))))
                .containsExactly("|", "x", "a", "1", "b", "2");
    }

    @Test
    void jsonIsOneArgument() {
        Item item = new Item("a", 1);
        assertThat(echo().json(item, List.of(item)))
                .containsExactly("|", "{\"sku\":\"a\",\"count\":1}", "[{\"sku\":\"a\",\"count\":1}]");
    }

    @Test
    void longThatLuaWouldRoundIsRefusedOnlyWhereItBecomesANumber() {
        Echo echo = echo();
        long big = (1L << 53) + 1;
        assertThat(echo.carried(big)).containsExactly("|", "9007199254740993");
        assertThat(echo.positive(big - 1)).isTrue();
        assertRefused(() -> echo.positive(big), "parameter 'amount' is beyond 2^53");
        assertRefused(() -> echo.positive(Long.MIN_VALUE), "parameter 'amount' is beyond 2^53");
        assertRefused(() -> echo.sum(1, big), "an element of parameter 'amounts' is beyond 2^53");
    }

    @Test
    void explainsTheLimitOfUnpack() {
        Echo echo = echo();
        assertThat(echo.pushAll("list", Collections.nCopies(7_000, 1))).isEqualTo(7_000);
        assertThatThrownBy(() -> echo.pushAll("list", Collections.nCopies(8_000, 1)))
                .isInstanceOf(ScriptFailedException.class)
                .hasMessageContaining("chunks of 1,000");
    }

    @RedisScript
    interface Converted {
        @Lua("redis.call('SET', KEYS.sku, ARGV.sku) return ARGV.sku")
        Sku store(@Key("sku:<sku>") @Arg Sku sku);

        @Lua("return ARGV.tier")
        String tier(@Arg Tier tier);

        @Lua("return ARGV.item")
        String json(@Arg @Json Item item);
    }

    private static void addConversions(RedisScriptFactoryBuilder builder) {
        builder.converter(Sku.class, String.class, sku -> "#" + sku.code());
        builder.converter(String.class, Sku.class, text -> new Sku(text.substring(1)));
        builder.converter(Tier.class, String.class, Tier::toString);
        builder.jsonMapper(JsonMapper.builder()
                .propertyNamingStrategy(PropertyNamingStrategies.UPPER_CAMEL_CASE)
                .build());
    }

    @Test
    void applicationsConvertersAndMapperServeOtherTypesOnly() {
        Converted scripts = fixture.with(ArgumentsTest::addConversions).start(Converted.class);
        assertThat(scripts.store(new Sku("a"))).isEqualTo(new Sku("a"));
        assertThat(stored("sku:#a")).isEqualTo("#a");
        assertThat(scripts.tier(Tier.GOLD)).isEqualTo("GOLD");
        assertThat(scripts.json(new Item("a", 1))).isEqualTo("{\"Sku\":\"a\",\"Count\":1}");
    }

    @RedisScript
    interface TwoKeys {
        @Lua("return redis.call('EXISTS', KEYS.from, KEYS.to)")
        long existing(@Key String from, @Key String to);
    }

    @ParameterizedTest
    @ValueSource(strings = {"cluster", "proxy"})
    void laptopCatchesKeysInTwoSlotsWhenToldTheTarget(String target) {
        TwoKeys scripts =
                fixture.target(Target.valueOf(target.toUpperCase(Locale.ROOT))).start(TwoKeys.class);
        assertThat(scripts.existing("{a}1", "{a}2")).isZero();
        assertRefused(() -> scripts.existing("a", "b"), "'from' in slot 15495", "'to' in slot 3300", "hash tag");
    }
}
