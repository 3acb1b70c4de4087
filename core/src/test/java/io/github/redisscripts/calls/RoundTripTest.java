package io.github.redisscripts.calls;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Fields;
import io.github.redisscripts.Json;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Serialized;
import io.github.redisscripts.Unit;
import io.github.redisscripts.scripts.Lua;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.springframework.data.redis.serializer.RedisSerializer;

/** Seeded values of each type come back from Redis as they went. */
class RoundTripTest extends ContractTest {

    private static final int SAMPLES = 200;

    record Item(String name, long count, List<String> tags) {}

    @RedisScript
    interface Store<T> {
        @Lua("redis.call('SET', KEYS.key, ARGV.value) return redis.call('GET', KEYS.key)")
        T store(@Key String key, @Arg T value);
    }

    interface Texts extends Store<String> {}

    interface Bytes extends Store<byte[]> {}

    interface Longs extends Store<Long> {}

    interface Doubles extends Store<Double> {}

    interface Floats extends Store<Float> {}

    interface Decimals extends Store<BigDecimal> {}

    interface BigIntegers extends Store<BigInteger> {}

    interface Booleans extends Store<Boolean> {}

    interface Ids extends Store<UUID> {}

    interface Days extends Store<DayOfWeek> {}

    interface Times extends Store<ZonedDateTime> {}

    @RedisScript
    interface Structures {
        @Lua("return ARGV")
        Map<String, Long> pairs(@Arg Map<String, Long> pairs);

        @Lua("return cjson.encode(cjson.decode(ARGV.item))")
        @Json
        Item json(@Arg @Json Item item);

        @Lua("return KEYS.key")
        String key(@Key("a:{<key>}") String key);
    }

    record Line(
            String sku,
            long quantity,
            @Unit(ChronoUnit.MILLIS) Duration hold) {}

    record Order(UUID id, List<Line> lines, Map<String, Long> totals) {}

    record Batch(List<String> first, List<String> second, List<Order> orders, String middle, List<String> tags) {}

    @Fields
    record Profile(
            String name,
            Optional<Long> visits,
            @Nullable BigDecimal credit,
            @Unit(ChronoUnit.MILLIS) Instant seen,
            @Json Item item,
            @Serialized("jdk") List<String> legacy) {}

    @RedisScript
    interface Tables {
        @Lua("""
                local orders = {}
                for i, order in ipairs(ARGV.orders) do
                  local lines = {}
                  for j, line in ipairs(order.lines) do lines[j] = {line.sku, line.quantity, line.hold} end
                  orders[i] = {order.id, lines, order.totals}
                end
                return {KEYS.first, KEYS.second, orders, ARGV.middle, ARGV.tags}""")
        Batch spreads(
                @Key List<String> first,
                @Key List<String> second,
                @Arg List<Order> orders,
                @Arg String middle,
                @Arg List<String> tags);

        @Lua("return {ARGV.line.sku, ARGV.line.quantity, ARGV.line.hold}")
        Line components(@Arg Line line);

        @Lua("""
                redis.call('DEL', KEYS.key)
                redis.call('HSET', KEYS.key, unpack(ARGV.profile))
                return redis.call('HGETALL', KEYS.key)""")
        Profile fields(@Key String key, @Arg Profile profile);

        @Lua("return ARGV.items")
        List<@Json Item> jsonElements(@Arg List<@Json Item> items);

        @Lua("return ARGV.items")
        Map<String, @Json Item> jsonValues(@Arg Map<String, @Json Item> items);
    }

    private final Random random = new Random(20_261_231);

    @Test
    void scalars() {
        fixture.start(
                Texts.class,
                Bytes.class,
                Longs.class,
                Doubles.class,
                Floats.class,
                Decimals.class,
                BigIntegers.class,
                Booleans.class,
                Ids.class,
                Days.class,
                Times.class);
        survive(Texts.class, this::text);
        survive(Bytes.class, () -> new BigInteger(random.nextInt(400), random).toByteArray());
        survive(Longs.class, () -> random.nextLong() >> random.nextInt(64));
        survive(Doubles.class, () -> Math.scalb(random.nextDouble() - 0.5, random.nextInt(2_000) - 1_000));
        survive(Floats.class, () -> Math.scalb(random.nextFloat() - 0.5f, random.nextInt(200) - 100));
        survive(Decimals.class, () -> BigDecimal.valueOf(random.nextLong(), random.nextInt(30)));
        survive(BigIntegers.class, () -> new BigInteger(200, random).negate());
        survive(Booleans.class, random::nextBoolean);
        survive(Ids.class, () -> new UUID(random.nextLong(), random.nextLong()));
        survive(Days.class, () -> DayOfWeek.of(1 + random.nextInt(7)));
        survive(
                Times.class,
                () -> Instant.ofEpochSecond(random.nextInt(), random.nextInt(1_000_000_000))
                        .atZone(ZoneId.of("Europe/Berlin")));
    }

    @Test
    void structuresAndKeys() {
        Structures scripts = fixture.start(Structures.class);
        for (int i = 0; i < SAMPLES; i++) {
            Map<String, Long> pairs = new LinkedHashMap<>();
            random.longs(random.nextInt(5)).forEach(value -> pairs.put(text(), value));
            assertThat(scripts.pairs(pairs)).containsExactlyEntriesOf(pairs);
            Item item = new Item(text(), random.nextInt(), List.copyOf(pairs.keySet()));
            assertThat(scripts.json(item)).isEqualTo(item);
            String key = "k" + text();
            assertThat(scripts.key(key)).isEqualTo("a:{" + key + "}");
        }
    }

    @Test
    void recordsAndSpreads() {
        Tables tables = fixture.with(builder -> builder.serializer("jdk", RedisSerializer.java()))
                .start(Tables.class);

        for (int i = 0; i < SAMPLES / 2; i++) {
            Batch batch = new Batch(
                    some(() -> "k" + text()),
                    some(() -> "k" + text()),
                    some(() -> new Order(new UUID(random.nextLong(), 0), some(this::line), pairs(random::nextLong))),
                    text(),
                    some(this::text));
            assertThat(tables.spreads(batch.first(), batch.second(), batch.orders(), batch.middle(), batch.tags()))
                    .isEqualTo(batch);
            Line line = line();
            assertThat(tables.components(line)).isEqualTo(line);
            Profile profile = new Profile(
                    text(),
                    Optional.of(random.nextLong()).filter(visits -> random.nextBoolean()),
                    random.nextBoolean() ? null : BigDecimal.valueOf(random.nextLong(), 2),
                    Instant.ofEpochMilli(random.nextLong() >> 16),
                    item(),
                    some(this::text));
            assertThat(tables.fields("key", profile)).isEqualTo(profile);
            List<Item> items = some(this::item);
            assertThat(tables.jsonElements(items)).isEqualTo(items);
            Map<String, Item> named = pairs(this::item);
            assertThat(tables.jsonValues(named)).isEqualTo(named);
        }
    }

    private Line line() {
        return new Line(text(), random.nextLong(), Duration.ofMillis(random.nextLong() >> 8));
    }

    private Item item() {
        return new Item(text(), random.nextLong(), some(this::text));
    }

    private <T> List<T> some(Supplier<T> values) {
        return Stream.generate(values).limit(random.nextInt(4)).toList();
    }

    private <T> Map<String, T> pairs(Supplier<T> values) {
        Map<String, T> pairs = new LinkedHashMap<>();
        some(this::text).forEach(key -> pairs.put(key, values.get()));
        return pairs;
    }

    private <T> void survive(Class<? extends Store<T>> type, Supplier<T> values) {
        Store<T> store = fixture.get(type);
        Stream.generate(values)
                .limit(SAMPLES)
                .forEach(value -> assertThat(store.store("key", value)).isEqualTo(value));
    }

    private String text() {
        int[] limits = {0x80, 0x800, 0xD800, Character.MAX_CODE_POINT};
        int[] codePoints = random.ints(random.nextInt(12), 0, limits[random.nextInt(limits.length)])
                .filter(codePoint -> Character.getType(codePoint) != Character.SURROGATE)
                .toArray();
        return new String(codePoints, 0, codePoints.length);
    }
}
