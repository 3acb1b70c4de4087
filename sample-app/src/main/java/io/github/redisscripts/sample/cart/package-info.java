/** Checking out a cart of several products in one call. */
@NullMarked
package io.github.redisscripts.sample.cart;

import org.jspecify.annotations.NullMarked;
