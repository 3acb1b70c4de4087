/** Internal: the settings of the checks, and the problems that the checks report. */
@NullMarked
package io.github.redisscripts.internal.check;

import org.jspecify.annotations.NullMarked;
