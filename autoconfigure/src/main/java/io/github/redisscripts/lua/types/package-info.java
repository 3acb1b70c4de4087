/** Internal: infers what each expression of a script may be. */
@NullMarked
package io.github.redisscripts.lua.types;

import org.jspecify.annotations.NullMarked;
