package io.github.redisscripts.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.Arg;
import io.github.redisscripts.InvalidScriptArgumentException;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.autoconfigure.App;
import io.github.redisscripts.servers.RedisServer;
import java.math.BigDecimal;
import org.junit.jupiter.api.Test;

class NumbersPageTest {

    @RedisScript
    interface Wallet {
        BigDecimal deposit(@Key String wallet, @Arg BigDecimal amount);
    }

    @RedisScript
    interface Ids {
        long next(@Key String counter);
    }

    @Test
    void theExamplesAreExact() {
        RedisServer redis = RedisServer.shared();
        redis.run(jedis -> jedis.mset("wallet", "0", "ids", "301605131024012345"));
        try (App app = new App().on(redis)) {
            app.file("deposit.lua", """
                    local balance = tonumber(redis.call('GET', KEYS.wallet) or '0') + tonumber(ARGV.amount)
                    redis.call('SET', KEYS.wallet, tostring(balance))
                    return tostring(balance)
                    """);
            app.file("next.lua", """
                    redis.call('INCR', KEYS.counter)
                    return redis.call('GET', KEYS.counter)
                    """);
            Wallet wallet = app.start(Wallet.class, Ids.class);

            wallet.deposit("wallet", new BigDecimal("0.1"));
            assertThat(wallet.deposit("wallet", new BigDecimal("0.2"))).isEqualTo("0.3");
            assertThat(wallet.deposit("wallet", new BigDecimal("1234567890123.45")))
                    .isEqualTo("1234567890123.75");
            assertThatThrownBy(() -> wallet.deposit("wallet", new BigDecimal("12345678901234.56")))
                    .isInstanceOf(InvalidScriptArgumentException.class);
            assertThat(redis.<String>ask(jedis -> jedis.get("wallet"))).isEqualTo("1234567890123.75");
            assertThat(app.get(Ids.class).next("ids")).isEqualTo(301605131024012346L);
        }
    }
}
