/** A flash-sale service: each package is one feature, with its script interface and its controller. */
@NullMarked
package io.github.redisscripts.sample;

import org.jspecify.annotations.NullMarked;
