/** Internal: one class for each rule, and the facts about a script that several rules share. */
@NullMarked
package io.github.redisscripts.check.rules;

import org.jspecify.annotations.NullMarked;
