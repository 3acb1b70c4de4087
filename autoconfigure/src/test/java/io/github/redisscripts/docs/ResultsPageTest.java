package io.github.redisscripts.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Fields;
import io.github.redisscripts.Json;
import io.github.redisscripts.Key;
import io.github.redisscripts.OnStatus;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Reply;
import io.github.redisscripts.Script;
import io.github.redisscripts.Status;
import io.github.redisscripts.Unit;
import io.github.redisscripts.autoconfigure.App;
import io.github.redisscripts.servers.RedisServer;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResultsPageTest {

    private static final String BEFORE = """
            if redis.call('SET', KEYS.key, ARGV.value, 'NX') then return 'OK' end
            return 'EXISTS'
            """;

    private static final String AFTER = """
            if redis.call('SET', KEYS.key, ARGV.value, 'NX') then return RESULT.CREATED end
            return {100, 'exists'}
            """;

    @RedisScript
    interface Migrating {
        enum Creation {
            @Status(value = 0, text = "OK")
            CREATED,
            @Status(value = 100, text = "EXISTS")
            EXISTS
        }

        @Script(reply = Reply.EITHER)
        Creation create(@Key String key, @Arg String value);
    }

    private static final String HASH = "return redis.call('HGETALL', KEYS.user)";
    private static final String TOP = "return redis.call('ZREVRANGE', KEYS.board, 0, 9, 'WITHSCORES')";

    @RedisScript
    interface Reading {

        @Fields
        record Profile(String name, int visits, Optional<String> email) {}

        Optional<Profile> profile(@Key String user);

        record Score(String player, double points) {}

        List<Score> top(@Key String board);

        @Unit(ChronoUnit.MILLIS)
        @OnStatus(to = -1, raise = NoSuchElementException.class)
        @Script(source = "return redis.call('PTTL', KEYS.lock)", reply = Reply.BARE)
        Duration timeLeft(@Key String lock);

        @Script(source = "return redis.call('LPOP', KEYS.queue, ARGV.count) or {}")
        List<@Json Job> take(@Key String queue, @Arg int count);
    }

    record Job(long id) {}

    private static final String DEDUCT = """
            if tonumber(redis.call('GET', KEYS.stock) or '0') < tonumber(ARGV.quantity) then return -1 end
            return redis.call('DECRBY', KEYS.stock, ARGV.quantity)
            """;

    static class OutOfStockException extends RuntimeException {}

    @RedisScript
    interface Stock {
        @OnStatus(code = -1, raise = OutOfStockException.class)
        long deduct(@Key(name = "stock", value = "sale:{<sku>}:stock") String sku, @Arg int quantity);
    }

    @Test
    void bareCodeRaisesAndAnyOtherNumberIsTheValue() {
        String sku = UUID.randomUUID().toString();
        RedisServer.shared().run(jedis -> jedis.set("sale:{" + sku + "}:stock", "3"));
        try (App app = new App().on(RedisServer.shared()).file("deduct.lua", DEDUCT)) {
            Stock stock = app.start(Stock.class);

            assertThat(stock.deduct(sku, 2)).isOne();
            assertThatThrownBy(() -> stock.deduct(sku, 2)).isInstanceOf(OutOfStockException.class);
        }
    }

    @Test
    void readsHashesScoresTimesAndJson() {
        String key = UUID.randomUUID().toString();
        RedisServer.shared().run(jedis -> {
            jedis.hset(key + ":user", Map.of("name", "Ann", "visits", "3"));
            jedis.zadd(key + ":board", 1.5, "Ann");
            jedis.set(key + ":lock", "Ann");
            jedis.pexpire(key + ":lock", 600_000);
            jedis.rpush(key + ":queue", "{\"id\": 7}");
        });
        try (App app =
                new App().on(RedisServer.shared()).file("profile.lua", HASH).file("top.lua", TOP)) {
            Reading reading = app.start(Reading.class);

            assertThat(reading.profile(key + ":user")).contains(new Reading.Profile("Ann", 3, Optional.empty()));
            assertThat(reading.profile(key)).isEmpty();
            assertThat(reading.top(key + ":board")).containsExactly(new Reading.Score("Ann", 1.5));
            assertThat(reading.timeLeft(key + ":lock")).isBetween(Duration.ofMinutes(1), Duration.ofMinutes(10));
            assertThatThrownBy(() -> reading.timeLeft(key)).isInstanceOf(NoSuchElementException.class);
            assertThat(reading.take(key + ":queue", 5)).containsExactly(new Job(7));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {BEFORE, AFTER})
    void callersSeeNoDifferenceWhileAScriptMigrates(String script) {
        try (App app = new App().on(RedisServer.shared()).file("create.lua", script)) {
            Migrating migrating = app.start(Migrating.class);
            String key = UUID.randomUUID().toString();

            assertThat(migrating.create(key, "first")).isEqualTo(Migrating.Creation.CREATED);
            assertThat(migrating.create(key, "second")).isEqualTo(Migrating.Creation.EXISTS);
        }
    }
}
