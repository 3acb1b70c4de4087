package io.github.redisscripts.execution;

import static java.util.Objects.requireNonNullElse;

import io.github.redisscripts.transport.Query;
import io.github.redisscripts.transport.Result;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads from {@code INFO memory} whether a node may evict keys, and so receipts. */
final class Eviction {

    static final List<byte[]> QUESTION = Query.words("INFO", "memory");

    static final String BEHIND_PROXY = "a proxy cannot be asked whether its servers evict keys";

    static final String REMEDY =
            ", and a request whose receipt was evicted would run twice. Use maxmemory-policy noeviction, or accept the "
                    + "risk with redis-scripts.receipts.allow-eviction=true";

    private Eviction() {}

    /** Why receipts are not safe on the node that gave this answer, or null if they are. */
    static @Nullable String riskIn(Result answer) {
        if (!(answer instanceof Result.Value info)) {
            return "Redis refuses INFO, which would show whether it evicts keys";
        }
        String policy = info.infoField("maxmemory_policy");
        return "noeviction".equals(policy) || "0".equals(info.infoField("maxmemory"))
                ? null
                : "Redis may evict keys (maxmemory-policy is " + requireNonNullElse(policy, "not shown") + ")";
    }
}
