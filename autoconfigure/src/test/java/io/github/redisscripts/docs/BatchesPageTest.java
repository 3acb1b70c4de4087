package io.github.redisscripts.docs;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.OnStatus;
import io.github.redisscripts.Outcome;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RedisScripts;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.autoconfigure.App;
import io.github.redisscripts.servers.RedisServer;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class BatchesPageTest {

    static class OutOfStockException extends RuntimeException {}

    @RedisScript
    interface Stock {

        @OnStatus(code = -1, raise = OutOfStockException.class)
        ScriptCall<Long> deduct(@Key("stock:{<shop>}:<sku>") String sku, String shop, @Arg int quantity);
    }

    @Test
    void oneCallsFailureHidesNoOtherResult() {
        RedisServer redis = RedisServer.shared();
        redis.run(jedis -> jedis.mset("stock:{oslo}:tea", "10", "stock:{oslo}:cups", "1"));
        try (App app = new App().on(redis)) {
            Stock stock = app.file("deduct.lua", """
                            if tonumber(redis.call('GET', KEYS.sku)) < tonumber(ARGV.quantity) then return -1 end
                            return redis.call('DECRBY', KEYS.sku, ARGV.quantity)""").start(Stock.class);
            RedisScripts redisScripts = app.get(RedisScripts.class);

            List<ScriptCall<Long>> calls = List.of(stock.deduct("tea", "oslo", 2), stock.deduct("cups", "oslo", 6));
            List<Outcome<Long>> outcomes = redisScripts.pipeline(calls); // or transaction(calls)

            long teaLeft = outcomes.get(0).get();
            Optional<RuntimeException> noCups = outcomes.get(1).failure();

            assertThat(teaLeft).isEqualTo(8);
            assertThat(noCups).containsInstanceOf(OutOfStockException.class);
            assertThat(redisScripts.transaction(calls).get(0).get()).isEqualTo(6);
        }
    }
}
