package io.github.redisscripts.lua.values;

/** The types of Lua, with the two booleans apart because a condition tells them apart. */
public enum ValueKind {
    NIL("nil"),
    FALSE("boolean"),
    TRUE("boolean"),
    NUMBER("number"),
    STRING("string"),
    TABLE("table"),
    FUNCTION("function"),
    /** Any value at all. */
    UNKNOWN("");

    @SuppressWarnings("EnumOrdinal") // The bit is never stored.
    final int bit = 1 << ordinal();

    private final String luaName;

    ValueKind(String luaName) {
        this.luaName = luaName;
    }

    /** What Lua's {@code type} calls it. */
    public String luaName() {
        return luaName;
    }
}
