package io.github.redisscripts.internal.execution.receipts;

import io.github.redisscripts.internal.client.connection.Query;
import io.github.redisscripts.internal.client.protocol.Result;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads from {@code INFO memory} whether a node may evict keys, which includes receipts. */
public final class Eviction {

    public static final List<byte[]> QUESTION = Query.words("INFO", "memory");

    private static final String RUNS_TWICE = ", and a request whose receipt was evicted would run twice. ";
    private static final String UNKNOWN = RUNS_TWICE
            + "If the policy is noeviction, or you accept the risk, set redis-scripts.receipts.allow-eviction=true";

    private static final String REMEDIES =
            "Use maxmemory-policy noeviction: on ElastiCache set it in the parameter group, "
                    + "on Memorystore in the instance's configuration, and on Azure Managed Redis and Redis Cloud as the "
                    + "database's eviction policy. ElastiCache Serverless cannot change it, so use a node-based cluster. "
                    + "Or accept the risk with redis-scripts.receipts.allow-eviction=true";

    public static final String BEHIND_PROXY = "a proxy cannot be asked whether its servers evict keys" + UNKNOWN;

    private Eviction() {}

    /**
     * Why receipts are not known to be safe on the node that gave this answer, with the remedy; or null if they are.
     */
    public static @Nullable String riskIn(Result answer) {
        if (!(answer instanceof Result.Value info)) {
            return "Redis refuses INFO, which would show whether it evicts keys" + UNKNOWN;
        }
        String policy = info.infoField("maxmemory_policy");
        if ("noeviction".equals(policy) || "0".equals(info.infoField("maxmemory"))) {
            return null;
        }
        return policy == null
                ? "the maxmemory-policy of Redis is unknown, since INFO leaves it out" + UNKNOWN
                : "Redis may evict keys (maxmemory-policy is " + policy + ")" + RUNS_TWICE + REMEDIES;
    }
}
