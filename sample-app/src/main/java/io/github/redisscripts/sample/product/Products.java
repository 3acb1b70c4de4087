package io.github.redisscripts.sample.product;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.OnStatus;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import java.util.Map;

@RedisScript("products")
interface Products {

    /** Writes the fields, and returns how many the product has now. */
    @Script(idempotent = true)
    @OnStatus(code = 900, raise = NotAHashException.class)
    long describe(@Key(name = "product", value = "product:{<sku>}") String sku, @Arg Map<String, String> fields);

    /** The product's key holds something else, such as a string that an older system wrote. */
    class NotAHashException extends RuntimeException {}
}
