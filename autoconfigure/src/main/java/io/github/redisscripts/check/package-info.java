/** Internal: compares a method's contract with its Lua, one class per rule. */
@NullMarked
package io.github.redisscripts.check;

import org.jspecify.annotations.NullMarked;
