package io.github.redisscripts.internal.lua;

import org.jspecify.annotations.Nullable;

/** A script that cannot be read, or that Redis would not load. The message gives the cause and the remedy. */
public final class InvalidLuaException extends Exception {

    private final String rule;
    private final transient @Nullable SourceLocation location;

    InvalidLuaException(String rule, @Nullable SourceLocation location, String message) {
        super(message);
        this.rule = rule;
        this.location = location;
    }

    public static InvalidLuaException file(@Nullable SourceLocation location, String message) {
        return new InvalidLuaException("file", location, message);
    }

    /** {@code syntax} or {@code file}. */
    public String rule() {
        return rule;
    }

    public @Nullable SourceLocation location() {
        return location;
    }
}
