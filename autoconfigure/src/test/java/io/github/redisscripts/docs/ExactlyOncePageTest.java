package io.github.redisscripts.docs;

import static io.github.redisscripts.servers.RedisServer.HOST;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.OnStatus;
import io.github.redisscripts.Receipt;
import io.github.redisscripts.ReceiptOf;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.RequestIdReusedException;
import io.github.redisscripts.Script;
import io.github.redisscripts.StoredOutcome;
import io.github.redisscripts.autoconfigure.App;
import io.github.redisscripts.servers.RedisServer;
import io.github.redisscripts.servers.TcpProxy;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class ExactlyOncePageTest {

    @RedisScript
    interface Wallet {

        @Script(value = "credit", exactlyOnce = true)
        long reward(@Key("wallet:{<user>}") String user, @Arg long cents);

        @Script(
                source =
                        "redis.call('SET', KEYS.wallet .. ':at', ARGV.sentAt) return redis.call('INCRBY', KEYS.wallet, ARGV.cents)",
                unchecked = "undeclared-key")
        Receipt<Long> pay(
                @RequestId(value = "pay", key = "wallet", ignore = "sentAt") UUID payment,
                @Key(name = "wallet", value = "w:{<user>}") String user,
                @Arg long cents,
                @Arg(unit = ChronoUnit.MILLIS) Instant sentAt);
    }

    @RedisScript
    interface Refunds {

        @Script(value = "credit", exactlyOnce = true, replicas = 1)
        long refund(@Key("wallet:{<user>}") String user, @Arg long cents);
    }

    @RedisScript
    interface Charges {

        @Script(source = """
                if tonumber(redis.call('GET', KEYS.wallet) or 0) < tonumber(ARGV.cents) then return -1 end
                return redis.call('DECRBY', KEYS.wallet, ARGV.cents)""")
        @OnStatus(code = -1, raise = InsufficientFundsException.class)
        long charge(@RequestId("charge") String order, @Key String wallet, @Arg long cents);

        @ReceiptOf("charge")
        Optional<StoredOutcome<Long>> find(String order, String wallet);
    }

    static class InsufficientFundsException extends RuntimeException {}

    @Test
    void refusedChargeIsLookedUpAndTriedAgain() {
        try (App app = new App().on(RedisServer.shared())) {
            Charges charges = app.start(Charges.class);
            String wallet = UUID.randomUUID().toString();
            assertThatThrownBy(() -> charges.charge("order-7", wallet, 500))
                    .isInstanceOf(InsufficientFundsException.class);
            RedisServer.shared().run(jedis -> jedis.set(wallet, "600"));

            StoredOutcome<Long> first = charges.find("order-7", wallet).orElseThrow();
            if (first.failure().orElse(null) instanceof InsufficientFundsException) {
                first.forget();
                charges.charge("order-7", wallet, 500);
            }

            assertThat(charges.find("order-7", wallet).orElseThrow().get()).isEqualTo(100);
        }
    }

    private static final String CREDIT = """
            return redis.call('INCRBY', KEYS[1], ARGV.cents)
            """;

    @Test
    void lostReplyAndRepeatedRequestAreCreditedOnce() {
        try (RedisServer redis = RedisServer.start();
                RedisServer replica = RedisServer.start("replicaof " + HOST + " " + redis.port());
                TcpProxy proxy = new TcpProxy(redis);
                App app = new App()
                        .on(proxy.port())
                        .with("redis-scripts.target=cluster", "redis-scripts.warnings-as-errors=true")) {
            Wallet wallet = app.file("credit.lua", CREDIT).start(Wallet.class, Refunds.class);
            proxy.dropNextReplyStarting(":");
            assertThat(wallet.reward("ann", 500)).isEqualTo(500);
            assertThat(redis.calls("evalsha")).isEqualTo(2);

            UUID payment = UUID.randomUUID();
            Receipt<Long> paid = wallet.pay(payment, "ann", 100, Instant.EPOCH);
            assertThat(wallet.pay(payment, "ann", 100, Instant.now())).isEqualTo(new Receipt<>(100L, true, paid.key()));

            assertThat(app.get(Refunds.class).refund("ann", 1)).isEqualTo(501);
            assertThat(replica.<String>ask(jedis -> jedis.get("wallet:{ann}"))).isEqualTo("501");
        }
    }

    @RedisScript
    interface BeforeRename {
        @Script(source = "return redis.call('INCR', KEYS[1])")
        long count(@RequestId("renamed") String id, @Key("count:<user>") String user);
    }

    @RedisScript
    interface AfterRename {
        @Script(source = "return redis.call('INCR', KEYS[1])")
        long count(@RequestId("renamed") String id, @Key("count:<customer>") String customer);
    }

    @Test
    void repeatIsRefusedAfterAKeyParameterIsRenamed() {
        String user = UUID.randomUUID().toString();
        try (App before = new App().on(RedisServer.shared());
                App after = new App().on(RedisServer.shared())) {
            before.start(BeforeRename.class).count("first", user);
            AfterRename renamed = after.start(AfterRename.class);

            assertThatThrownBy(() -> renamed.count("first", user)).isInstanceOf(RequestIdReusedException.class);
        }
    }
}
