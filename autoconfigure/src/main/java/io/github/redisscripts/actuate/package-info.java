/** What an operator sees: the health contributor, the counters and the Actuator endpoint. */
@NullMarked
package io.github.redisscripts.actuate;

import org.jspecify.annotations.NullMarked;
