/** Opening a sale, buying from it and changing its stock. */
@NullMarked
package io.github.redisscripts.sample.sale;

import org.jspecify.annotations.NullMarked;
