package io.github.redisscripts.internal.program;

import io.github.redisscripts.internal.lua.LuaFragment;
import io.github.redisscripts.internal.lua.LuaScript;
import io.github.redisscripts.internal.lua.values.TreeProof;
import io.github.redisscripts.internal.msgpack.MessagePackReader;

/** The Lua that keeps a reply from being packed if its cycles or shared tables would block the server. */
public final class ReplyWalk {

    /** The note of an outcome whose reply had a cycle, or was nested too deep. */
    public static final String TOO_DEEP = "too-deep";

    /** The note of an outcome whose reply had the same tables too often. */
    public static final String TOO_REPETITIVE = "too-repetitive";

    /** How much the further copies of shared tables may add to a reply. */
    public static final int MAX_REPEATED_MEGABYTES = 16;

    /** What an entry of such a copy counts, beside its strings. */
    private static final int ENTRY_BYTES = 16;

    /** The copies of a table that is no larger, and has no table in it, do not count. */
    private static final int ROW_ENTRIES = 16;

    private static final LuaFragment LUA = LuaFragment.read(ReplyWalk.class, "reply-walk.lua")
            .with("MAX_DEPTH", MessagePackReader.MAX_DEPTH)
            .with("MAX_REPEATED_BYTES", MAX_REPEATED_MEGABYTES << 20)
            .with("ENTRY_BYTES", ENTRY_BYTES)
            .with("ROW_ENTRIES", ROW_ENTRIES)
            .with("TOO_DEEP", "'" + TOO_DEEP + "'")
            .with("TOO_REPETITIVE", "'" + TOO_REPETITIVE + "'");

    /**
     * The outcome of a refused reply. A receipt keeps this outcome, so a release without these notes must refuse its
     * value too. The value is therefore arrays that are nested too deep.
     */
    static final String OUTCOME = ReplyWrapper.PACK_NOTED + "(refusal, "
            + "{".repeat(MessagePackReader.MAX_DEPTH + 1)
            + "}".repeat(MessagePackReader.MAX_DEPTH + 1) + ")";

    private ReplyWalk() {}

    /**
     * The Lua that sets the local {@code refusal} to one of the notes, if the local {@code reply} must not be packed.
     * It is empty for a script that needs no walk.
     */
    static String of(LuaScript script) {
        TreeProof proof = new TreeProof(script);
        return proof.holds()
                ? ""
                : LUA.with("KEYS_MAY_BE_TABLES", !proof.hasNoTableKeys()).code();
    }
}
