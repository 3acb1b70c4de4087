/** Spring Boot auto-configuration: scanning, properties and failure analysis. */
@NullMarked
package io.github.redisscripts.autoconfigure;

import org.jspecify.annotations.NullMarked;
