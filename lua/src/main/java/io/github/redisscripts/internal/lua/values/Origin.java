package io.github.redisscripts.internal.lua.values;

import io.github.redisscripts.internal.lua.LuaNode;
import org.jspecify.annotations.Nullable;

/**
 * Where a value entered the script. It stays with the value through variables, tables and calls, and through
 * {@code tonumber} and {@code tostring}. The {@link Inputs} have origins of their own.
 */
public interface Origin {

    /** The nil of a lookup that finds nothing: past the end of an input or a reply, or from a library function. */
    Origin ABSENT = new Origin() {};

    /** A nil test of one value counts for its whole group, such as all the elements of one reply. */
    default Object group() {
        if (this instanceof Replied reply) {
            return reply.call();
        }
        return this instanceof Failed error ? error.call() : this;
    }

    /**
     * A command's reply, or a part of it.
     *
     * @param element the position in an array of fixed length, from 1; 0 for the reply itself; else -1
     */
    record Replied(LuaNode call, String command, int element) implements Origin {}

    /** The error table that {@code redis.pcall} returns. */
    record Failed(LuaNode call) implements Origin {}

    /** The result of one of the {@code bit} functions. */
    record Bits(LuaNode call) implements Origin {}

    /**
     * What {@code cjson.decode} made of a text.
     *
     * @param field null for the whole document
     */
    record Decoded(Origin text, @Nullable String field) implements Origin {}
}
