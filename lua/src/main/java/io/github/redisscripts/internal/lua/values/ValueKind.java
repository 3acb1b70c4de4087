package io.github.redisscripts.internal.lua.values;

import java.util.Locale;

/** The types of Lua, with true and false as separate kinds because a condition distinguishes them. */
public enum ValueKind {
    NIL,
    FALSE,
    TRUE,
    NUMBER,
    STRING,
    TABLE,
    FUNCTION,
    /** Any value at all. */
    UNKNOWN;

    /** What Lua's {@code type} calls this kind. */
    public String luaName() {
        return switch (this) {
            case FALSE, TRUE -> "boolean";
            case UNKNOWN -> "";
            default -> name().toLowerCase(Locale.ROOT);
        };
    }
}
