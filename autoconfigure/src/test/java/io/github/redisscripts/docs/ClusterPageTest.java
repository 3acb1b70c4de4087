package io.github.redisscripts.docs;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.autoconfigure.App;
import io.github.redisscripts.servers.RedisCluster;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ClusterPageTest {

    @RedisScript
    interface Orders {

        @Key(name = "items", value = "order:{<id>}:items")
        @Key(name = "total", value = "order:{<id>}:total")
        long add(long id, @Arg String sku, @Arg long cents);
    }

    @Test
    void keysWithOneHashTagShareASlot() {
        try (App app = new App().with(RedisCluster.shared().property(), "redis-scripts.warnings-as-errors=true")) {
            Orders orders = app.file(
                            "add.lua",
                            "redis.call('RPUSH', KEYS.items, ARGV.sku) return redis.call('INCRBY', KEYS.total, ARGV.cents)")
                    .start(Orders.class);
            assertThat(LongStream.range(0, 20).map(id -> orders.add(id, "tea", 350)))
                    .containsOnly(350L);
        }
    }
}
