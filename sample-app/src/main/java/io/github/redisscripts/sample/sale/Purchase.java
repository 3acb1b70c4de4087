package io.github.redisscripts.sample.sale;

import io.github.redisscripts.Status;

/** Every way in which a purchase can end. */
public sealed interface Purchase {
    @Status(0)
    record Bought(long remaining) implements Purchase {}

    @Status(100)
    record AlreadyBought() implements Purchase {}

    @Status(200)
    record SoldOut(long available) implements Purchase {}
}
