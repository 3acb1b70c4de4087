package io.github.redisscripts.internal.execution;

import io.github.redisscripts.internal.client.protocol.Result;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The errors with which a server refuses a script before starting it. They are recognised by their error code, since
 * servers word the rest differently. That is safe because a script's own errors arrive as data, and never as error
 * replies.
 */
public enum Refusal {
    CACHE_MISS("NOSCRIPT|Function not found", "Redis does not have the script, and it could not be loaded"),
    NO_SUCH_COMMAND(
            "(?i:unknown command)",
            "the server lacks the command that runs it. redis-scripts.mode=function needs Redis 7, and a service that has functions"),
    REDIRECT(
            "MOVED|ASK",
            "Redis is in Cluster mode and the key is on another node. Configure spring.data.redis.cluster.nodes"),
    MIGRATING("TRYAGAIN", "its slot is being migrated (TRYAGAIN). Call again when the migration has ended"),
    CROSS_SLOT(
            "CROSSSLOT", "its keys are in different Cluster slots (CROSSSLOT). Give them one hash tag, as in {<id>}"),
    BUSY(
            "BUSY",
            "Redis is BUSY with a script that has run too long. SCRIPT KILL (or FUNCTION KILL) stops one that has not "
                    + "written yet; after a write, wait for it or use SHUTDOWN NOSAVE"),
    LOADING("LOADING", "Redis is LOADING its data. Call again when it has finished"),
    CLUSTER_DOWN("CLUSTERDOWN", "the cluster is down (CLUSTERDOWN). Call again when every slot has a master"),
    MASTER_DOWN("MASTERDOWN", "the replica has lost its master (MASTERDOWN). Call again when it has caught up"),
    NO_PERMISSION("NOPERM", "the ACL denies it (NOPERM). Grant the user @scripting and the script's keys"),
    NO_AUTHENTICATION("NOAUTH", "Redis wants authentication (NOAUTH). Set spring.data.redis.password"),
    OUT_OF_MEMORY(
            "OOM",
            "Redis is out of memory (OOM). Free some or raise maxmemory; a script that only frees memory can declare "
                    + "#!lua flags=allow-oom"),
    READ_ONLY(
            "READONLY", "the server is a replica (READONLY). Connect to the master, or call again after the failover"),
    CANNOT_SAVE(
            "MISCONF", "Redis cannot write to its disk (MISCONF), and refuses writes until it can. Its log says why"),
    NO_REPLICAS(
            "NOREPLICAS",
            "the master has fewer replicas than min-replicas-to-write (NOREPLICAS). Call again when they are back"),
    WRONG_FLAGS(
            "Can not (run|execute) (a )?script",
            "the flags of its #!lua line do not allow it here. A readOnly method needs no-writes, and a cluster refuses no-cluster"),
    NO_KEYS(
            "Lua scripts without any input keys",
            "the server runs no script without a key, as on ElastiCache Serverless. Give the method a @Key"),
    UNKNOWN_FLAG(
            "Unexpected flag in script shebang",
            "the server does not know a flag of its #!lua line. Correct or remove it"),
    NOT_COMPILED(
            "Error compiling script",
            "the server cannot compile it. A #!lua line needs Redis 7; with redis-scripts.preload on, startup names the cause"),
    TOO_LARGE(
            "Protocol error",
            "the request is larger than the server accepts. Send less, or raise its proto-max-bulk-len");

    private final Pattern start;
    private final String reason;

    Refusal(String start, String reason) {
        this.start = Pattern.compile("(ERR )?(" + start + ")\\b");
        this.reason = reason;
    }

    /** The refusal, or null for an error that does not prove that nothing ran. */
    public static @Nullable Refusal of(String error) {
        return Stream.of(values())
                .filter(refusal -> refusal.start.matcher(error).lookingAt())
                .findFirst()
                .orElse(null);
    }

    public static @Nullable Refusal of(Result result) {
        return result instanceof Result.ServerError error ? of(error.text()) : null;
    }

    /** Whether the cause goes away by itself. */
    public boolean isTemporary() {
        return this == LOADING || this == CLUSTER_DOWN || this == MASTER_DOWN || this == BUSY || this == READ_ONLY;
    }

    public String reason() {
        return reason;
    }
}
