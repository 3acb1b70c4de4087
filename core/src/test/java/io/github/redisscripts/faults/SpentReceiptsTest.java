package io.github.redisscripts.faults;

import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.InvalidScriptArgumentException;
import io.github.redisscripts.Key;
import io.github.redisscripts.Outcome;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.servers.RedisCluster;
import io.github.redisscripts.servers.RedisServer;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.Jedis;

/** The receipts of {@code exactlyOnce} go once no attempt can still need them. */
class SpentReceiptsTest extends OwnServerTest {

    @RedisScript
    interface Spread {

        @Script(source = "for _, key in ipairs(KEYS) do redis.call('INCR', key) end return #KEYS", exactlyOnce = true)
        long count(@Key List<String> keys);
    }

    private static int receiptsOn(RedisServer server) {
        return server.ask(jedis -> jedis.keys("redis-scripts:receipt:*")).size();
    }

    /** Far longer than a test waits, so only deleting can remove them. */
    private Payments start() {
        return fixture.timeout(Duration.ofMinutes(10)).start(Payments.class);
    }

    @ParameterizedTest
    @EnumSource
    void spentReceiptGoesAndACallersStays(Way way) {
        Payments payments = start();
        send(way, payments.payOnce("id", "k", 1));

        send(way, payments.pay("k", 1));

        waitUntil("it is deleted", () -> redis.calls("del") > 0);
        assertThat(receiptsOn(redis)).isOne();
        assertThat(send(way, payments.payOnce("id", "k", 1))).isOne();
    }

    @Test
    void manyAreDeletedByFewCommands() {
        pipeline(Collections.nCopies(20_000, start().pay("k", 1)));

        waitUntil("all are deleted", () -> receiptsOn(redis) == 0);
        assertThat(redis.calls("del")).isLessThan(10_000);
    }

    @Test
    void receiptStaysWhileALostAttemptMayStillArrive() {
        Payments payments = start();
        proxy.dropNextReplyStarting(":");
        payments.pay("k", 1).execute();

        payments.pay("k", 1).execute();

        waitUntil("the second is deleted", () -> redis.calls("del") > 0);
        assertThat(receiptsOn(redis)).isOne();
    }

    @Test
    void whereDeletingIsDeniedTheyExpire() {
        redis.run(jedis -> jedis.aclSetUser("default", "-del"));
        Payments payments = start();

        payments.pay("k", 1).execute();

        waitUntil("it has been denied", () -> !redis.info("errorstat_NOPERM").isEmpty());
        assertThat(payments.pay("k", 1).execute()).isEqualTo(2);
        assertThat(redis.info("db0")).startsWith("keys=3,expires=2");
    }

    @Test
    void theyAreDeletedInEverySlotOfACluster() {
        RedisCluster cluster = RedisCluster.shared();
        cluster.masters().forEach(master -> master.run(Jedis::flushAll));
        fixture.on(cluster);
        Payments payments = start();

        pipeline(IntStream.range(0, 200).mapToObj(i -> payments.pay("k" + i, 1)).toList())
                .forEach(Outcome::get);

        waitUntil("all are deleted", () -> cluster.masters().stream().allMatch(master -> receiptsOn(master) == 0));
    }

    @Test
    void spreadOfKeysIsEnoughUnlessItIsEmpty() {
        Spread spread = fixture.start(Spread.class);
        proxy.dropNextReplyStarting(":");

        assertThat(spread.count(List.of("a", "b"))).isEqualTo(2);
        assertThat(runs("a")).isOne();
        assertThatThrownBy(() -> spread.count(List.of()))
                .isInstanceOf(InvalidScriptArgumentException.class)
                .hasMessageContaining("empty");
    }
}
