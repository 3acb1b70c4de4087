package io.github.redisscripts.calls;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Json;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.autoconfigure.Lua;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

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

    private final Random random = new Random(20_261_231);

    @Test
    void scalars() {
        app.start(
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
        Structures scripts = app.start(Structures.class);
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

    private <T> void survive(Class<? extends Store<T>> type, Supplier<T> values) {
        Store<T> store = app.get(type);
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
