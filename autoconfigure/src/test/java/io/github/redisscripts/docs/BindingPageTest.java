package io.github.redisscripts.docs;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Json;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.autoconfigure.App;
import io.github.redisscripts.servers.RedisServer;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

class BindingPageTest {

    private final RedisServer redis = RedisServer.shared();

    @AutoClose
    private final App app = new App().on(redis);

    @RedisScript
    interface Orders {
        @Key(name = "orders", value = "${shop.prefix}:{<order.customer>}:orders")
        long place(
                @Key(name = "order", value = "${shop.prefix}:{<order.customer>}:order:<order.id>") @Arg @Json
                        Order order);
    }

    record Order(long id, String customer) {}

    @RedisScript
    interface Scores {
        List<Long> addToAll(@Key("score:{<game>}:<players>") List<String> players, String game, @Arg int points);
    }

    @BeforeEach
    void empty() {
        redis.run(Jedis::flushAll);
    }

    @Test
    void templatesTakePropertiesOfParametersAndOfTheApplication() {
        Orders orders = app.with("shop.prefix=eu").file("place.lua", """
                redis.call('SET', KEYS.order, ARGV.order)
                return redis.call('INCR', KEYS.orders)
                """).start(Orders.class);

        assertThat(orders.place(new Order(7, "ann"))).isEqualTo(1);
        assertThat(redis.<List<String>>ask(jedis -> jedis.mget("eu:{ann}:orders", "eu:{ann}:order:7")))
                .containsExactly("1", "{\"id\":7,\"customer\":\"ann\"}");
    }

    @Test
    void aListSpreadsIntoKeys() {
        Scores scores = app.file("add-to-all.lua", """
                local scores = {}
                for i, key in ipairs(KEYS) do scores[i] = redis.call('INCRBY', key, ARGV.points) end
                return scores
                """).start(Scores.class);
        redis.run(jedis -> jedis.set("score:{go}:bob", "10"));

        assertThat(scores.addToAll(List.of("ann", "bob"), "go", 5)).containsExactly(5L, 15L);
    }
}
