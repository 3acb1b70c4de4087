package io.github.redisscripts.internal.lua;

import io.github.redisscripts.internal.lua.Expression.Index;
import org.jspecify.annotations.Nullable;

/** One of the two tables that a script is given. */
public enum Input {
    KEYS,
    ARGV;

    /** The table that an expression certainly is, by its own name or through an alias. */
    public static @Nullable Input of(Expression expression) {
        Expression origin = expression.origin();
        if (origin.isGlobal("KEYS")) {
            return KEYS;
        }
        return origin.isGlobal("ARGV") ? ARGV : null;
    }

    /** The table that an expression certainly is an entry of, as written or through an alias. */
    public static @Nullable Input ofEntry(Expression expression) {
        return expression.origin() instanceof Index index ? of(index.table()) : null;
    }
}
