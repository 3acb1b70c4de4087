/** Internal: what the rules know about a method and its script, and the words in which they report it. */
@NullMarked
package io.github.redisscripts.internal.check.facts;

import org.jspecify.annotations.NullMarked;
