package io.github.redisscripts.sample.sale;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.OnStatus;
import io.github.redisscripts.RedisScript;

/** What buyers and suppliers do while a sale is open. */
@RedisScript("flash-sale") // scripts are in classpath:scripts/flash-sale/
public interface FlashSale {

    @Key(name = "stock", value = "sale:{<sku>}:stock")
    @Key(name = "buyers", value = "sale:{<sku>}:buyers")
    Purchase buy(String sku, @Arg String user, @Arg int quantity); // buy.lua

    @OnStatus(code = 200, raise = SaleClosedException.class)
    long restock(@Key("sale:{<sku>}:stock") String sku, @Arg int quantity); // restock.lua
}
