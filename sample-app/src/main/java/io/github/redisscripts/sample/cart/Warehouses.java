package io.github.redisscripts.sample.cart;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.Status;
import java.util.List;

/** A warehouse is the hash tag of its keys, so one call can reach all its products, also on a Cluster. */
@RedisScript("warehouses")
@Key(name = "stock", value = "warehouse:{<warehouse>}:stock:<sku>")
@Key(name = "stocks", value = "warehouse:{<warehouse>}:stock:<lines.sku>")
@Key(name = "orders", value = "warehouse:{<warehouse>}:orders")
interface Warehouses {

    /** Takes all the lines out of stock, or none. */
    Checkout checkOut(String warehouse, @Arg List<Line> lines);

    @Script(source = "return redis.call('INCRBY', KEYS.stock, ARGV.quantity)")
    long receive(String warehouse, String sku, @Arg int quantity);

    @Script(source = "return redis.call('GET', KEYS.stock) or 0", readOnly = true)
    long level(String warehouse, String sku);

    sealed interface Checkout {
        @Status(0)
        record Ordered(long number) implements Checkout {}

        @Status(200)
        record TooFew(String sku, long available) implements Checkout {}
    }
}
