/**
 * Keeps numbers exact: finds the arguments that Lua would round, and rewrites the places where it would drop digits.
 */
@NullMarked
package io.github.redisscripts.definition.numbers;

import org.jspecify.annotations.NullMarked;
