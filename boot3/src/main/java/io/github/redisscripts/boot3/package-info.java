/** Adapts the library to Spring Boot 3.5 and Jackson 2. Nothing else refers to this package. */
@NullMarked
package io.github.redisscripts.boot3;

import org.jspecify.annotations.NullMarked;
