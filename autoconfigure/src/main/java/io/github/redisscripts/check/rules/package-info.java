/** Internal: one class for each rule, and nothing else. */
@NullMarked
package io.github.redisscripts.check.rules;

import org.jspecify.annotations.NullMarked;
