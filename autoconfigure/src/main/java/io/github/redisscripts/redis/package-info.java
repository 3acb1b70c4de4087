/** Internal: all that touches Lettuce, which is sending, loading and routing. */
@NullMarked
package io.github.redisscripts.redis;

import org.jspecify.annotations.NullMarked;
