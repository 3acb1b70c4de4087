package io.github.redisscripts.sample.sale;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.OnStatus;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** What the shop does to its sales. */
@RedisScript("sales")
public interface Sales {

    /** Creates the sale unless it exists, or its product is locked. */
    @Key(name = "stock", value = "sale:{<sku>}:stock")
    @Key(name = "buyers", value = "sale:{<sku>}:buyers")
    @Key(name = "lock", value = "lock:{<sku>}")
    Opening open(String sku, @Arg int stock, @Arg(unit = ChronoUnit.SECONDS) Duration ttl);

    /** Takes items out of the sale, and returns how many remain. */
    @OnStatus(code = -1, raise = OutOfStockException.class)
    long deduct(@Key(name = "stock", value = "sale:{<sku>}:stock") String sku, @Arg int quantity);

    @Script(readOnly = true)
    Optional<Long> remaining(@Key(name = "stock", value = "sale:{<sku>}:stock") String sku);
}
