package io.github.redisscripts.internal.program;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.redisscripts.internal.lua.Edits;
import io.github.redisscripts.internal.lua.LuaFragment;
import io.github.redisscripts.internal.lua.LuaScript;

/**
 * A method's script for other clients. It is rewritten as a {@link Program} is, but raises its errors and packs
 * nothing.
 */
public final class PlainProgram {

    private static final String ANSWER =
            LuaFragment.read(PlainProgram.class, "export-reply.lua").code();

    private static final String REFUSE =
            "if refusal then return redis.error_reply('ERR the reply is ' .. refusal) end\n";

    private PlainProgram() {}

    /**
     * The text of the file.
     *
     * @param edits the edits that the method needs; more are added here
     * @param comment whole lines, which go first, or after a {@code #!lua} line
     */
    public static byte[] of(LuaScript script, Edits edits, boolean exactNumbers, String comment) {
        NumberPrelude numbers = new NumberPrelude(HelperNames.avoiding(script));
        if (exactNumbers) {
            NumberText.rewrite(script, edits, numbers);
        }
        String walk = ReplyWalk.of(script);
        Chunk chunk = Chunk.of(edits.apply())
                .calledBy(numbers.definitions() + "local reply = script()\n" + (walk.isEmpty() ? "" : walk + REFUSE)
                        + ANSWER)
                .startingWith(numbers.declaration());
        return chunk.startingWith(new String(comment.getBytes(UTF_8), ISO_8859_1))
                .bytes();
    }
}
