/** Moving money exactly once, however often a client repeats its request. */
@NullMarked
package io.github.redisscripts.sample.wallet;

import org.jspecify.annotations.NullMarked;
