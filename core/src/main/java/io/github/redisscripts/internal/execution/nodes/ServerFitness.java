package io.github.redisscripts.internal.execution.nodes;

import io.github.redisscripts.internal.client.connection.NodeConnection;
import io.github.redisscripts.internal.client.connection.Query;
import io.github.redisscripts.internal.client.protocol.Hello;
import io.github.redisscripts.internal.client.protocol.Result;
import io.github.redisscripts.internal.client.topology.Router;
import io.github.redisscripts.internal.execution.Refusal;
import io.github.redisscripts.internal.program.MissingFunctionsScript;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Asks a server, without writing, whether it can run the Lua that the library sends. */
final class ServerFitness {

    /** {@code GETEX} came with 6.2. Without its arguments it only shows whether the server knows it. */
    static final List<List<byte[]>> QUESTIONS = List.of(
            Query.words("EVAL", MissingFunctionsScript.SOURCE, "0"),
            Query.words("GETEX"),
            Query.words("INFO", "server"));

    private ServerFitness() {}

    /**
     * Whether a master needs these questions. A server that has said that it is a supported Redis or Valkey does not.
     */
    static boolean isInDoubt(Router.Member node) {
        return node.master()
                && node.connection().get() instanceof NodeConnection connection
                && !connection.hello().isSupportedVersion();
    }

    /** What the server that gave these answers lacks, or null. A question that it refuses shows nothing. */
    static @Nullable String lackIn(List<Result> answers) {
        if (answers.get(0) instanceof Result.Value missing && !missing.text().isEmpty()) {
            return "its Lua lacks " + missing.text() + ", which the library's own Lua calls after a script has written";
        }
        // The version alone does not tell, since Kvrocks says 4.0.0.
        String version = answers.get(2) instanceof Result.Value info ? info.infoField("redis_version") : null;
        return Refusal.of(answers.get(1)) == Refusal.NO_SUCH_COMMAND && version != null && Hello.isBefore62(version)
                ? "it is Redis " + version + ", and scripts need 6.2 or later"
                : null;
    }
}
