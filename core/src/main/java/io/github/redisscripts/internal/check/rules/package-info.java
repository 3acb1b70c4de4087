/** Internal: the rules, each of which finds one kind of fault in a script. */
@NullMarked
package io.github.redisscripts.internal.check.rules;

import org.jspecify.annotations.NullMarked;
