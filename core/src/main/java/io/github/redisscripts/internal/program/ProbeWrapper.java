package io.github.redisscripts.internal.program;

import io.github.redisscripts.internal.lua.LuaFragment;
import io.github.redisscripts.internal.lua.LuaScript;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The Lua that watches a script for a test. It gives the script a {@code redis} of its own, which records each command,
 * and sends a {@link ProbeReport} with the reply, so it stores nothing. It lies outside the receipt's wrapper, whose
 * commands and receipts it leaves alone.
 *
 * <p>A call brings the {@linkplain #clock clock} after the script's arguments. The reply is the report, and then the
 * reply that the call would have had.
 */
public final class ProbeWrapper {

    private static final LuaFragment LUA =
            LuaFragment.read(ProbeWrapper.class, "probe.lua").with("POSITION_OF_LEVEL", ReplyWrapper.POSITION_OF_LEVEL);

    private ProbeWrapper() {}

    /** The argument that sets a script's clock: to a fixed time if there is one, and else this far ahead of Redis's. */
    public static String clock(@Nullable Instant fixed, Duration ahead) {
        if (fixed != null) {
            return "=" + fixed.getEpochSecond() + " " + fixed.getNano() / 1000;
        }
        return ahead.isZero() ? "" : "+" + ahead.toSeconds() + " " + ahead.toNanosPart() / 1000;
    }

    /** The part inside all other wrappers, so that only the script's own commands are watched. */
    static Chunk watch(Chunk chunk, LuaScript script, HelperNames helpers) {
        // Valkey also calls it server. On Redis, reading that name is an error.
        boolean usesServer = script.globals().containsKey("server");
        return chunk.startingWith("local redis = " + helpers.of("probe") + ".watch(redis, table.remove(ARGV)); "
                + (usesServer ? "local server = pcall(function() return server end) and redis or nil; " : ""));
    }

    /** The part outside all other wrappers. */
    static Chunk report(Chunk chunk, int lastLine, HelperNames helpers) {
        return chunk.calledBy(helpers.renameIn(LUA.with("LAST_LINE", lastLine).code()))
                .startingWith("local " + helpers.of("probe") + " = {}; ");
    }
}
