package io.github.redisscripts.internal.execution.nodes;

import io.github.redisscripts.internal.client.connection.Query;
import io.github.redisscripts.internal.client.protocol.Result;
import io.github.redisscripts.internal.execution.Refusal;
import io.github.redisscripts.internal.lua.LuaFragment;
import io.github.redisscripts.internal.program.Program;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Asks a server, without writing, whether it can run the Lua that the library sends. */
final class ServerFitness {

    private static final String MISSING_FUNCTIONS =
            LuaFragment.read(Program.class, "missing-functions.lua").code();

    /** {@code GETEX} came with 6.2. Without its arguments it only shows whether the server knows it. */
    static final List<List<byte[]>> QUESTIONS =
            List.of(Query.words("EVAL", MISSING_FUNCTIONS, "0"), Query.words("GETEX"), Query.words("INFO", "server"));

    private static final Pattern BEFORE_6_2 = Pattern.compile("[1-5]\\.|6\\.0\\.");

    private ServerFitness() {}

    /** What the server that gave these answers lacks, or null. A question that it refuses shows nothing. */
    static @Nullable String lackIn(List<Result> answers) {
        if (answers.get(0) instanceof Result.Value missing && !missing.text().isEmpty()) {
            return "its Lua lacks " + missing.text() + ", which the library's own Lua calls after a script has written";
        }
        // The version alone does not tell, since Kvrocks says 4.0.0.
        String version = answers.get(2) instanceof Result.Value info ? info.infoField("redis_version") : null;
        return Refusal.of(answers.get(1)) == Refusal.NO_SUCH_COMMAND
                        && version != null
                        && BEFORE_6_2.matcher(version).lookingAt()
                ? "it is Redis " + version + ", and scripts need 6.2 or later"
                : null;
    }
}
