/** For tests: the startup checks with no Redis, and a probe that sees inside a running script. */
@NullMarked
package io.github.redisscripts.test;

import org.jspecify.annotations.NullMarked;
