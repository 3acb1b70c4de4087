/** A Redis process of the sample's own, for when none is configured; a real service needs none of this. */
@NullMarked
package io.github.redisscripts.sample.local;

import org.jspecify.annotations.NullMarked;
