/** Internal: turns Java values into bytes, and replies into Java values. */
@NullMarked
package io.github.redisscripts.codec;

import org.jspecify.annotations.NullMarked;
