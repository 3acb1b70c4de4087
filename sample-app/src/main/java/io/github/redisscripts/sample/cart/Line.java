package io.github.redisscripts.sample.cart;

import io.github.redisscripts.sample.Id;
import jakarta.validation.constraints.Positive;

/** One product in a cart. */
record Line(@Id String sku, @Positive int quantity) {}
