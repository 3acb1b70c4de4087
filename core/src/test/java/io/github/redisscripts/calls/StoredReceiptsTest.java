package io.github.redisscripts.calls;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Json;
import io.github.redisscripts.Key;
import io.github.redisscripts.OutcomeUnknownException;
import io.github.redisscripts.Receipt;
import io.github.redisscripts.ReceiptOf;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.RequestIdReusedException;
import io.github.redisscripts.ScriptFailedException;
import io.github.redisscripts.Status;
import io.github.redisscripts.StoredOutcome;
import io.github.redisscripts.scripts.Lua;
import io.github.redisscripts.servers.RedisServer;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.core.io.ClassPathResource;

/** Receipts byte for byte. Users have these stored, so no expected value here may ever change. */
class StoredReceiptsTest {

    sealed interface Payment {
        @Status(0)
        record Paid(long run, String note) implements Payment {}

        @Status(200)
        record Declined(long run) implements Payment {}
    }

    /** The methods that wrote receipts-format-1.txt, with the annotations that startup asks for. */
    @RedisScript
    @Key(name = "total", value = "total:<shop>")
    interface Stored {

        @Lua("return {redis.call('INCR', KEYS.key), #ARGV.card, 'paid'}")
        @Nullable Object plain(@RequestId(value = "Stored.plain", key = "key") String id, @Key String key, @Arg String card);

        @ReceiptOf("Stored.plain")
        Optional<StoredOutcome<Object>> findPlain(String id, String key);

        @Lua("redis.call('HSET', KEYS.hash, unpack(ARGV.fields)) return redis.call('INCR', KEYS.key)")
        long map(
                @RequestId(value = "Stored.map", key = "key") String id,
                @Key String key,
                @Key String hash,
                @Arg Map<String, Integer> fields);

        @Lua("return redis.call('INCRBYFLOAT', KEYS.key, ARGV.amount)")
        BigDecimal decimal(
                @RequestId(value = "Stored.decimal", key = "key") long id, @Key String key, @Arg BigDecimal amount);

        @Lua("return redis.call('INCR', KEYS.key) + #ARGV.document")
        long json(
                @RequestId(value = "Stored.json", key = "key") String id,
                @Key String key,
                @Arg @Json Map<String, BigDecimal> document);

        @Lua("return tostring(redis.call('INCR', KEYS.key) / 3)")
        double fraction(@RequestId(value = "Stored.fraction", key = "key") String id, @Key String key);

        @Lua(
                "local run = redis.call('INCR', KEYS.key) if ARGV.good == '1' then return {0, run, 'thanks'} end return {200, run}")
        Receipt<Payment> status(
                @RequestId(value = "Stored.status", key = "key") String id, @Key String key, @Arg boolean good);

        @Lua("return redis.call('INCR', KEYS.key) + #KEYS.others + #ARGV.a + #ARGV.b")
        long spreads(
                @RequestId(value = "Stored.spreads", key = "key") String id,
                @Key List<String> others,
                @Key String key,
                @Arg List<String> a,
                @Arg List<String> b);

        @Lua("error('broke at ' .. redis.call('INCR', KEYS.key))")
        void fail(@RequestId(value = "Stored.fail", key = "key") String id, @Key String key);

        @Lua("redis.call('INCR', KEYS.total) return redis.call('INCR', KEYS.key)")
        long sell(@RequestId(value = "OwnAndShared.sell", key = "key") String id, @Key String key, String shop);
    }

    @RedisScript
    @Key(name = "wallet", value = "wallet:<user>")
    interface OneShared {

        @Lua("return redis.call('INCRBY', KEYS.wallet, ARGV.cents)")
        long credit(@RequestId("OneShared.credit") String id, String user, @Arg int cents);
    }

    private static final byte[] PLAIN_KEY = "redis-scripts:receipt:{k}3aCBA-e_8jvbDrzr4PHpqU16i58".getBytes(UTF_8);
    private static final String FORMAT_ONE_HEAD = "3179c3516db53ec364ec698d0631bfac70";
    private static final HexFormat HEX = HexFormat.of();

    @AutoClose
    private final RedisServer redis = RedisServer.start();

    @AutoClose
    private final Scripts fixture = new Scripts().on(redis);

    private final Stored stored = fixture.start(Stored.class, OneShared.class);

    private static String resource(String name) throws IOException {
        return new ClassPathResource(name, StoredReceiptsTest.class).getContentAsString(UTF_8);
    }

    private static <T> Map<String, T> zBeforeA(T z, T a) {
        Map<String, T> map = new LinkedHashMap<>();
        map.put("z", z);
        map.put("a", a);
        return map;
    }

    private Object pay() {
        return stored.plain("id", "k", "card-4242");
    }

    private Object payAfterStoring(String hex) {
        redis.run(jedis -> jedis.set(PLAIN_KEY, HEX.parseHex(hex)));
        return pay();
    }

    private void assertNothingRan() {
        assertThat(redis.<Set<String>>ask(jedis -> jedis.keys("*")))
                .allMatch(key -> key.startsWith("redis-scripts:receipt:"));
    }

    @Test
    void receiptsOfFormatOneGiveTheirFirstOutcome() throws IOException {
        resource("receipts-format-1.txt")
                .lines()
                .skip(1)
                .map(line -> line.split(" ", -1))
                .forEach(
                        receipt -> redis.run(jedis -> jedis.set(receipt[1].getBytes(UTF_8), HEX.parseHex(receipt[2]))));

        assertThat(pay()).isEqualTo(List.of(1L, 9L, "paid"));
        assertThat(stored.map("id", "k", "h", zBeforeA(1, 2))).isOne();
        assertThat(stored.decimal(7, "k", new BigDecimal("10.50"))).isEqualByComparingTo("10.5");
        assertThat(stored.json("id", "k", zBeforeA(new BigDecimal("1.50"), BigDecimal.TEN)))
                .isEqualTo(18);
        assertThat(stored.fraction("id", "k")).isEqualTo(1 / 3.0);
        assertThat(stored.status("id", "k", true))
                .extracting(Receipt::value, Receipt::replayed)
                .containsExactly(new Payment.Paid(1, "thanks"), true);
        assertThat(stored.status("other", "k", false).value()).isEqualTo(new Payment.Declined(1));
        assertThat(stored.spreads("id", List.of("x", "y"), "k", List.of("1"), List.of("2", "3")))
                .isEqualTo(6);
        assertThatThrownBy(() -> stored.fail("id", "k"))
                .isInstanceOf(ScriptFailedException.class)
                .hasMessageContaining("broke at 1");
        assertThat(fixture.get(OneShared.class).credit("id", "ann", 5)).isEqualTo(5);
        assertThat(stored.sell("id", "k", "oslo")).isOne();
        assertThatThrownBy(() -> stored.sell("id", "k", "bergen")).isInstanceOf(RequestIdReusedException.class);
        assertNothingRan();
    }

    @Test
    void eachOutcomeOfFormatOneOpens() {
        assertThat(payAfterStoring(FORMAT_ONE_HEAD + "0ac0")).isNull();
        assertThatThrownBy(() -> payAfterStoring(FORMAT_ONE_HEAD + "0a81a3657272a64e4f20776179"))
                .hasMessageContaining("failed: NO way");
        assertThatThrownBy(() -> payAfterStoring(FORMAT_ONE_HEAD)).hasMessageContaining("already run");
        assertNothingRan();
    }

    /**
     * The programs are those that commits 9864744 and 267569b made of {@link Stored#plain}; the last argument is a
     * claim.
     */
    @ParameterizedTest
    @CsvSource({"program-format-1.lua, " + FORMAT_ONE_HEAD, "program-format-2.lua, 320000"})
    void earlierReleaseDoesNotRunTheScriptAgain(String file, String claim) throws IOException {
        pay();
        byte[] program = resource(file).getBytes(UTF_8);
        List<byte[]> keys = List.of("k".getBytes(UTF_8), PLAIN_KEY);
        List<byte[]> arguments = List.of("card-4242".getBytes(UTF_8), HEX.parseHex(claim));

        Object reply = redis.ask(jedis -> jedis.eval(program, keys, arguments));

        assertThat(reply).as("its answer for a format that it does not know").isEqualTo(List.of(21L));
        assertThat(redis.<String>ask(jedis -> jedis.get("k"))).isEqualTo("1");
    }

    @Test
    void receiptOfFormatThreeIsAsDocumented() throws NoSuchAlgorithmException {
        pay();

        byte[] parameters = list(list(utf8("key"), utf8("vk")), list(utf8("card"), utf8("vcard-4242")));
        assertThat(HEX.formatHex(redis.ask(jedis -> jedis.get(PLAIN_KEY))))
                .matches(
                        "330023" + HEX.formatHex(sha256(parameters), 0, 16) + ".{16}" + "42.{20}" + "930109a470616964");
        assertThat(redis.<Long>ask(jedis -> jedis.ttl(PLAIN_KEY))).isBetween(86_000L, 86_400L);
    }

    @Test
    void fingerprintOfJsonIsAsDocumented() throws NoSuchAlgorithmException {
        String name = "z".repeat(300);
        stored.json("id", "k", Map.of(name, new BigDecimal("10.50"), "a", BigDecimal.TEN));

        byte[] members = list(tagged('#', sha256(utf8("s" + name))), utf8("n105e-1"), utf8("sa"), utf8("n1e1"));
        byte[] parameters = list(list(utf8("key"), utf8("vk")), list(utf8("document"), tagged('{', members)));
        byte[] receipt = redis.ask(
                jedis -> jedis.get(utf8(jedis.keys("redis-scripts:*").iterator().next())));
        assertThat(HEX.formatHex(receipt, 3, 19)).isEqualTo(HEX.formatHex(sha256(parameters), 0, 16));
    }

    @Test
    void receiptOfALaterFormatStopsTheScriptToo() {
        assertThatThrownBy(() -> payAfterStoring("340000"))
                .isInstanceOf(OutcomeUnknownException.class)
                .hasMessageContaining("format");
        assertNothingRan();
    }

    private static byte[] utf8(String text) {
        return text.getBytes(UTF_8);
    }

    private static byte[] sha256(byte[] bytes) throws NoSuchAlgorithmException {
        return MessageDigest.getInstance("SHA-256").digest(bytes);
    }

    private static byte[] tagged(char kind, byte[] content) {
        return ByteBuffer.allocate(1 + content.length)
                .put((byte) kind)
                .put(content)
                .array();
    }

    private static byte[] list(byte[]... parts) {
        ByteBuffer bytes = ByteBuffer.allocate(1_000);
        Stream.of(parts).forEach(part -> bytes.putInt(part.length).put(part));
        return Arrays.copyOf(bytes.array(), bytes.position());
    }

    @Test
    void receiptOfFormatOneIsForgotten() {
        payAfterStoring(FORMAT_ONE_HEAD + "0a07");
        StoredOutcome<?> first = stored.findPlain("id", "k").orElseThrow();

        assertThat(first.get()).isEqualTo(7L);
        assertThat(first.forget()).isTrue();
        assertThat(pay()).isEqualTo(List.of(1L, 9L, "paid"));
        assertThat(first.forget()).isFalse();
    }
}
