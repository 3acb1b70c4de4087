/** Product details in a hash. */
@NullMarked
package io.github.redisscripts.sample.product;

import org.jspecify.annotations.NullMarked;
