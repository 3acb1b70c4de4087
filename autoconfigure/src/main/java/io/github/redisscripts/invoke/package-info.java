/** Internal: builds one plan per method, and runs calls and batches by it. */
@NullMarked
package io.github.redisscripts.invoke;

import org.jspecify.annotations.NullMarked;
