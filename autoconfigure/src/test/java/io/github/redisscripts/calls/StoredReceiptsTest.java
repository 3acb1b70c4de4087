package io.github.redisscripts.calls;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.OutcomeUnknownException;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.RequestIdReusedException;
import io.github.redisscripts.autoconfigure.App;
import io.github.redisscripts.autoconfigure.Lua;
import io.github.redisscripts.servers.RedisServer;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Receipts of format 1, byte for byte. Users have these stored, so no expected value here may ever change. */
class StoredReceiptsTest {

    private static final byte[] KEY = "redis-scripts:receipt:{jng}RHXahz6ya4un5b1riwoMJBje7XU".getBytes(UTF_8);
    private static final String HEAD = "3148233ed47e6ee89d3e9aa42c5834469f";

    @RedisScript
    interface Stored {

        @Lua("return {redis.call('INCR', KEYS.key), #ARGV.card, 'paid'}")
        @Nullable Object pay(@RequestId(scope = "stored") String id, @Key String key, @Arg String card);

        @Lua("redis.call('INCR', KEYS.key) return #ARGV.card / 2")
        double half(@RequestId(scope = "stored") String id, @Key String key, @Arg String card);
    }

    @AutoClose
    private final RedisServer redis = RedisServer.start();

    @AutoClose
    private final App app = new App().on(redis);

    private final Stored stored = app.start(Stored.class);

    private Object pay() {
        return stored.pay("order-1", "wallet:ann", "card-4242");
    }

    private Object payAfterStoring(String hex) {
        redis.run(jedis -> jedis.set(KEY, HexFormat.of().parseHex(hex)));
        return pay();
    }

    @Test
    void receiptHoldsAHashOfTheArgumentsAndTheOutcomeForADay() {
        pay();
        assertThat(HexFormat.of().formatHex(redis.ask(jedis -> jedis.get(KEY)))).isEqualTo(HEAD + "0a930109a470616964");
        assertThat(redis.<Long>ask(jedis -> jedis.ttl(KEY))).isBetween(86_000L, 86_400L);
    }

    @Test
    void storedReceiptsOpen() {
        assertThat(payAfterStoring(HEAD + "0a930709a470616964")).isEqualTo(List.of(7L, 9L, "paid"));
        assertThat(payAfterStoring(HEAD + "0ac0")).isNull();
        assertThat(payAfterStoring(HEAD + "0acb4045000000000000")).isEqualTo(42L);
        assertThatThrownBy(() -> payAfterStoring(HEAD + "0a81a3657272a64e4f20776179"))
                .hasMessageContaining("failed: NO way");
        assertThatThrownBy(() -> payAfterStoring(HEAD + "0ba94552522062726f6b65"))
                .hasMessageContaining("failed: ERR broke");
        assertThatThrownBy(() -> payAfterStoring(HEAD)).hasMessageContaining("already run");
        assertThatThrownBy(() -> payAfterStoring("31" + "00".repeat(16))).isInstanceOf(RequestIdReusedException.class);
        assertThat(redis.<String>ask(jedis -> jedis.get("wallet:ann"))).isNull();
    }

    @Test
    void storedFractionOpensAsTextAndIsNeverCut() {
        redis.run(jedis -> jedis.set(KEY, HexFormat.of().parseHex(HEAD + "0aa3342e35")));
        assertThat(stored.half("order-1", "wallet:ann", "card-4242")).isEqualTo(4.5);

        redis.run(jedis -> jedis.set(KEY, HexFormat.of().parseHex(HEAD + "0acb4012000000000000")));
        assertThatThrownBy(() -> stored.half("order-1", "wallet:ann", "card-4242"))
                .hasMessageContaining("cut a fraction");
        assertThat(redis.<String>ask(jedis -> jedis.get("wallet:ann"))).isNull();
    }

    @Test
    void receiptOfALaterFormatStopsTheScriptToo() {
        assertThatThrownBy(() -> payAfterStoring("32"))
                .isInstanceOf(OutcomeUnknownException.class)
                .hasMessageContaining("format");
        assertThat(redis.<String>ask(jedis -> jedis.get("wallet:ann"))).isNull();
    }
}
