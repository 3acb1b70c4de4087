package io.github.redisscripts.lua;

import org.jspecify.annotations.Nullable;

/** One of the two tables that a script is given. */
public enum Input {
    KEYS,
    ARGV;

    /** The table that an expression certainly is, by its own name or through an alias. */
    public static @Nullable Input of(Node expression) {
        Node origin = expression.origin();
        if (origin.isGlobal("KEYS")) {
            return KEYS;
        }
        return origin.isGlobal("ARGV") ? ARGV : null;
    }
}
