/** Internal: what Redis and the result type make of the values that a script returns. */
@NullMarked
package io.github.redisscripts.check.replies;

import org.jspecify.annotations.NullMarked;
