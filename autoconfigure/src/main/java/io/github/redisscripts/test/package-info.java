/** The startup checks, for unit tests. */
@NullMarked
package io.github.redisscripts.test;

import org.jspecify.annotations.NullMarked;
