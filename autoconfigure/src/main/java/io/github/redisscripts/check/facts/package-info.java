/** Internal: the facts about a script and its method that several rules share. */
@NullMarked
package io.github.redisscripts.check.facts;

import org.jspecify.annotations.NullMarked;
