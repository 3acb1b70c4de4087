/** Spring Boot auto-configuration: scanning, properties, failure analysis, Actuator and AOT hints. */
@NullMarked
package io.github.redisscripts.autoconfigure;

import org.jspecify.annotations.NullMarked;
