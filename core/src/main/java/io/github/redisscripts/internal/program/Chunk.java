package io.github.redisscripts.internal.program;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.redisscripts.internal.lua.Edits;
import io.github.redisscripts.internal.lua.LuaFragment;
import org.springframework.util.StringUtils;

/**
 * Lua code on its way through the wrappers. Each wrapper starts on the code's first line and ends after its last, so no
 * line moves.
 *
 * @param shebang the first line if it must stay first, as {@code #!lua} must, without its line break, or the empty
 *     string
 * @param code one char for each byte; after a shebang it starts with that line's break
 */
record Chunk(String shebang, String code) {

    private static final String REPLICATE_COMMANDS =
            LuaFragment.read(Chunk.class, "replicate-commands.lua").oneLine();

    static Chunk of(byte[] source) {
        // ISO 8859-1 maps each byte to itself, whatever the file's encoding.
        String text = new String(source, ISO_8859_1);
        int split = Edits.headerLength(text);
        return new Chunk(text.substring(0, split), text.substring(split));
    }

    /** Puts Lua before the code. A line break in it would move the code's lines. */
    Chunk startingWith(String statements) {
        return new Chunk(shebang, shebang.isEmpty() ? statements + code : "\n" + statements + code.substring(1));
    }

    /**
     * Turns the code into the local function {@code script}, and appends Lua that calls it. The code cannot see the
     * locals of that Lua.
     */
    Chunk calledBy(String lua) {
        return new Chunk(shebang, startingWith("local script = " + functionHeader("")).code + "\nend\n" + lua);
    }

    /**
     * The start of a function that has the code as its body. It takes {@code ...} only if the code may read that,
     * because Lua 5.1 otherwise builds a table named {@code arg} on every call.
     */
    String functionHeader(String parameters) {
        String varargs = parameters.isEmpty() ? "..." : ", ...";
        return "function(" + parameters + (code.contains("...") ? varargs : "") + ") ";
    }

    /** Makes {@code redis.replicate_commands()} succeed, which scripts written for Redis before 5 start with. */
    Chunk withReplicateCommands() {
        return code.contains("replicate_commands") ? startingWith(REPLICATE_COMMANDS) : this;
    }

    int lines() {
        return StringUtils.countOccurrencesOf(code, "\n") + 1;
    }

    byte[] bytes() {
        return (shebang + code).getBytes(ISO_8859_1);
    }
}
