package io.github.redisscripts.docs;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.autoconfigure.App;
import io.github.redisscripts.servers.RedisServer;
import io.github.redisscripts.servers.TcpProxy;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class GuaranteesPageTest {

    @RedisScript
    interface Wallet {

        @Script(idempotent = true, timeout = "2s")
        long credit(
                @Key(name = "balance", value = "wallet:{<user>}:balance") String user,
                @Key(name = "receipt", value = "wallet:{<user>}:paid:<payment>") UUID payment,
                @Arg long cents);
    }

    private static final String CREDIT = """
            local earlier = redis.call('GET', KEYS.receipt)
            if earlier then return earlier end
            local balance = redis.call('INCRBY', KEYS.balance, ARGV.cents)
            redis.call('SET', KEYS.receipt, balance, 'EX', 86400)
            return balance
            """;

    @Test
    void paymentWhoseReplyIsLostIsCreditedOnce() {
        try (RedisServer redis = RedisServer.start();
                TcpProxy proxy = new TcpProxy(redis);
                App app = new App()
                        .on(proxy.port())
                        .with("redis-scripts.target=cluster", "redis-scripts.warnings-as-errors=true")) {
            Wallet wallet = app.file("credit.lua", CREDIT).start(Wallet.class);
            proxy.dropNextReply(TcpProxy.Close.FIN);
            assertThat(wallet.credit("ann", UUID.randomUUID(), 500)).isEqualTo(500);
            assertThat(redis.calls("evalsha")).isEqualTo(2);
        }
    }
}
