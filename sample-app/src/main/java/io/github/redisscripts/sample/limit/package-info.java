/** A counter with a cap, and a rate limiter. */
@NullMarked
package io.github.redisscripts.sample.limit;

import org.jspecify.annotations.NullMarked;
