/** A lock with a lease, which only its owner can release. */
@NullMarked
package io.github.redisscripts.sample.lock;

import org.jspecify.annotations.NullMarked;
