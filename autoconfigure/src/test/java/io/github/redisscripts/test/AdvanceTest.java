package io.github.redisscripts.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.autoconfigure.App;
import io.github.redisscripts.scripts.Lua;
import io.github.redisscripts.servers.RedisCluster;
import io.github.redisscripts.servers.RedisServer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;

class AdvanceTest {

    private static final Duration HOUR = Duration.ofHours(1);
    private static final Instant PAST = Instant.parse("2020-01-01T00:00:00Z");

    @AutoClose
    private final App app = new App().with(ScriptProbe.class);

    private final String key = "{" + UUID.randomUUID() + "}";

    @RedisScript(unchecked = "undeclared-key")
    interface Scripts {
        @Lua("""
                redis.call('SET', KEYS.key, 1, 'EX', 7200)
                redis.call('MSET', KEYS.key .. '\\255 +%', 1, KEYS.key .. ':kept', KEYS.key .. ':value')
                redis.call('EXPIRE', KEYS.key .. '\\255 +%', 3600)
                if ARGV.fails == '1' then error('late') end""")
        void fill(@Key String key, @Arg int fails);

        @Lua(
                "return {redis.call('EXISTS', KEYS.key), redis.call('EXISTS', KEYS.key .. '\\255 +%'), redis.call('EXISTS', KEYS.key .. ':kept')}")
        List<Integer> left(@Key String key);

        @Lua("return redis.call('INCR', KEYS.key)")
        long once(@RequestId(value = "once", keep = "2h") String id, @Key String key);

        @Lua("return redis.call('TIME')")
        List<Long> time();

        @Lua("return redis.call(unpack(ARGV))")
        @Nullable Object command(@Arg List<String> words);
    }

    @ParameterizedTest
    @ValueSource(strings = {"script", "function", "cluster"})
    void agesDeclaredKeysBuiltKeysAndReceipts(String setup) {
        if (setup.equals("function")) {
            RedisServer.assumeRedis7("Function mode");
        }
        Scripts scripts = (setup.equals("cluster")
                        ? app.with(RedisCluster.shared().properties())
                        : app.on(RedisServer.shared()).with("redis-scripts.mode=" + setup))
                .with("redis-scripts.key-prefix=stage:")
                .start(Scripts.class);
        List<String> keys =
                Stream.of("a", "b", "c").map(tag -> "{" + tag + "}" + key).toList();
        keys.forEach(each -> scripts.fill(each, 0));
        assertThat(scripts.once("id", key)).isOne();

        probe().advance(HOUR);
        assertThat(keys).allSatisfy(each -> assertThat(scripts.left(each)).containsExactly(1, 0, 1));
        assertThat(scripts.once("id", key)).isOne();

        probe().advance(HOUR);
        assertThat(keys).allSatisfy(each -> assertThat(scripts.left(each)).containsExactly(0, 0, 1));
        assertThat(scripts.once("id", key)).isEqualTo(2);
    }

    @Test
    void agesTheKeysOfAFailedCallAndNoKeyThatIsOnlyAValue() {
        Scripts scripts = start();
        StringRedisTemplate redis = app.get(StringRedisTemplate.class);
        redis.opsForValue().set(key + ":value", "1", HOUR);
        assertThatThrownBy(() -> scripts.fill(key, 1)).hasMessageContaining("late");

        probe().advance(HOUR);

        assertThat(scripts.left(key)).containsExactly(1, 0, 1);
        assertThat(redis.hasKey(key + ":value")).isTrue();
    }

    @RedisScript(connectionFactory = "second")
    interface Second {
        @Lua("return redis.call('TTL', KEYS.key)")
        long ttl(@Key String key);
    }

    @Test
    void keyThatTwoFactoriesReachAgesOnce() {
        app.context()
                .registerBean(
                        "second",
                        LettuceConnectionFactory.class,
                        () -> new LettuceConnectionFactory(
                                RedisServer.HOST, RedisServer.shared().port()),
                        definition -> ((AbstractBeanDefinition) definition).setDefaultCandidate(false));
        app.on(RedisServer.shared()).start(Scripts.class, Second.class).fill(key, 0);
        assertThat(app.get(Second.class).ttl(key)).isGreaterThan(3600);

        probe().advance(HOUR);

        assertThat(app.get(Second.class).ttl(key)).isBetween(3000L, 3600L);
    }

    @Test
    void movesARunningClockAndAFixedOne() {
        Scripts scripts = start();
        long start = scripts.time().get(0);

        probe().advance(HOUR);
        probe().advance(HOUR.plusMillis(999));
        assertThat(scripts.time().get(0)).isBetween(start + 7200, start + 7800);

        probe().setTime(PAST.plusMillis(600));
        probe().advance(Duration.ofMillis(500));
        assertThat(scripts.time()).containsExactly(PAST.getEpochSecond() + 1, 100_000L);

        probe().resetTime();
        assertThat(scripts.time().get(0)).isBetween(start, start + 600);
        assertThatIllegalArgumentException().isThrownBy(() -> probe().advance(HOUR.negated()));
    }

    @Test
    void timeOfExpiryCountsByTheScriptsClock() {
        Scripts scripts = start();
        for (Instant now : List.of(PAST, Instant.parse("2100-01-01T00:00:00Z"))) {
            for (String command : List.of(
                    "EXPIREAT K S", "pexpireat K M", "SET K exat EXAT S", "SET K 1 XX pxat M", "GETEX K EXAT S")) {
                Instant end = now.plus(HOUR).plus(HOUR);
                Map<String, String> values =
                        Map.of("K", key, "S", "" + end.getEpochSecond(), "M", "" + end.toEpochMilli());
                probe().setTime(now);
                scripts.command(List.of("SET", key, "1"));
                scripts.command(Stream.of(command.split(" "))
                        .map(word -> values.getOrDefault(word, word))
                        .toList());

                probe().advance(HOUR);
                assertThat((Long) scripts.command(List.of("TTL", key)))
                        .as(command)
                        .isBetween(3000L, 3600L);
                if (RedisServer.isRedis7()) {
                    assertThat((Long) scripts.command(List.of("EXPIRETIME", key)))
                            .isBetween(end.getEpochSecond() - 600, end.getEpochSecond());
                }
                probe().advance(HOUR);
                assertThat(scripts.command(List.of("EXISTS", key))).as(command).isEqualTo(0L);
            }
        }
    }

    private Scripts start() {
        return app.on(RedisServer.shared()).start(Scripts.class);
    }

    private ScriptProbe probe() {
        return app.get(ScriptProbe.class);
    }

    @Test
    void keyThatTheTestHasSetAgesBeforeAScriptReadsIt() {
        Scripts scripts = start();
        StringRedisTemplate redis = app.get(StringRedisTemplate.class);
        redis.opsForValue().set(key, "1", HOUR);
        redis.opsForValue().set(key + "renewed", "1", HOUR);

        probe().advance(HOUR.dividedBy(2));
        probe().advance(HOUR.dividedBy(2));
        redis.expire(key + "renewed", HOUR.dividedBy(2));

        assertThat(scripts.left(key).get(0)).isZero();
        assertThat(scripts.left(key + "renewed").get(0)).isOne();
    }
}
