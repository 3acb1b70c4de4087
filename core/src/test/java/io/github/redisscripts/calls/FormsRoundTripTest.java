package io.github.redisscripts.calls;

import static java.time.temporal.ChronoUnit.MICROS;
import static java.time.temporal.ChronoUnit.MILLIS;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Fields;
import io.github.redisscripts.Json;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Serialized;
import io.github.redisscripts.Unit;
import io.github.redisscripts.scripts.Lua;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.springframework.data.redis.serializer.RedisSerializer;

/** Seeded records, times and documents come back from Redis as they went. */
class FormsRoundTripTest extends ContractTest {

    private static final int SAMPLES = 50;

    record Job(long id, String kind) implements Serializable {}

    @Fields
    record Account(
            String name,
            long balance,
            boolean active,
            Optional<String> email,
            @Nullable Double rating,
            @Unit(MILLIS) Instant seen,
            @Json List<Job> jobs,
            @Serialized("java") Job current) {}

    record Lease(String owner, @Unit(MICROS) Duration length) {}

    record Score(String member, double points) {}

    @RedisScript
    interface Store {

        @Lua("""
                redis.call('DEL', KEYS.key)
                redis.call('HSET', KEYS.key, unpack(ARGV.account))
                return redis.call('HGETALL', KEYS.key)""")
        Account hash(@Key String key, @Arg Account account);

        @Lua("return {ARGV.lease.owner, ARGV.lease.length}")
        Lease record(@Arg Lease lease);

        @Lua("return ARGV.jobs")
        List<@Json Job> json(@Arg List<@Json Job> jobs);

        @Lua("return ARGV")
        Map<String, @Serialized("java") Job> serialized(@Arg Map<String, @Serialized("java") Job> jobs);

        @Lua("""
                redis.call('DEL', KEYS.key)
                for _, score in ipairs(ARGV.scores) do redis.call('ZADD', KEYS.key, score.points, score.member) end
                return redis.call('ZRANGE', KEYS.key, 0, -1, 'WITHSCORES')""")
        List<Score> ranked(@Key String key, @Arg List<Score> scores);
    }

    private final Random random = new Random(20_270_101);

    @Test
    void eachFormSurvives() {
        Store store = fixture.with(builder -> builder.serializer("java", RedisSerializer.java()))
                .start(Store.class);
        for (int i = 0; i < SAMPLES; i++) {
            Account account = new Account(
                    text(),
                    random.nextLong(),
                    random.nextBoolean(),
                    random.nextBoolean() ? Optional.of(text()) : Optional.empty(),
                    random.nextBoolean() ? random.nextGaussian() : null,
                    Instant.ofEpochMilli(random.nextLong() >> 12),
                    some(this::job),
                    job());
            assertThat(store.hash("hash", account)).isEqualTo(account);

            Lease lease = new Lease(text(), Duration.of(random.nextLong() >> random.nextInt(64), MICROS));
            assertThat(store.record(lease)).isEqualTo(lease);

            List<Job> jobs = some(this::job);
            assertThat(store.json(jobs)).isEqualTo(jobs);

            Map<String, Job> byId = jobs.stream().collect(Collectors.toMap(job -> "id" + job.id(), job -> job));
            assertThat(store.serialized(byId)).isEqualTo(byId);

            List<Score> scores = some(() -> new Score(random.nextLong() + text(), random.nextGaussian()));
            assertThat(store.ranked("board", scores))
                    .isEqualTo(scores.stream()
                            .sorted(Comparator.comparingDouble(Score::points))
                            .toList());
        }
    }

    private Job job() {
        return new Job(random.nextLong(), text());
    }

    private <T> List<T> some(Supplier<T> values) {
        return Stream.generate(values).limit(random.nextInt(4)).toList();
    }

    private String text() {
        int[] codePoints = random.ints(random.nextInt(6), 0, 0x800).toArray();
        return new String(codePoints, 0, codePoints.length);
    }
}
