package io.github.redisscripts.redis;

import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The errors with which Redis refuses a script before starting it. Only the whole message is proof, because a script
 * can write and then return an error that starts the same way.
 */
enum Refusal {
    CACHE_MISS(
            "NOSCRIPT No matching script\\.( Please use EVAL\\.)?|ERR Function not found",
            "Redis does not have the script, and it could not be loaded"),
    NO_SUCH_COMMAND(
            "(?is)ERR unknown command [`'](EVAL|EVALSHA|FCALL)(_RO)?[`'](, with args beginning with:.*)?",
            "the server lacks the command that runs it. redis-scripts.mode=function needs Redis 7"),
    REDIRECT(
            Redirect.FORM.pattern(),
            "Redis is in Cluster mode and the key is on another node. Configure spring.data.redis.cluster.nodes"),
    MIGRATING(
            "TRYAGAIN Multiple keys request during rehashing of slot",
            "its slot is being migrated (TRYAGAIN). Call again when the migration has ended"),
    CROSS_SLOT(
            "CROSSSLOT Keys in request don't hash to the same slot",
            "its keys are in different Cluster slots (CROSSSLOT). Give them one hash tag, as in {<id>}"),
    BUSY(
            "BUSY \\w+ is busy running a (script\\. You can only call (SCRIPT|FUNCTION) KILL or SHUTDOWN NOSAVE|module command)\\.",
            "Redis is BUSY with a script that has run too long. SCRIPT KILL (or FUNCTION KILL) stops one that has not "
                    + "written yet; after a write, wait for it or use SHUTDOWN NOSAVE"),
    LOADING(
            "LOADING \\w+ is loading the dataset in memory",
            "Redis is LOADING its data. Call again when it has finished"),
    CLUSTER_DOWN(
            "CLUSTERDOWN (The cluster is down( and only accepts read commands)?|Hash slot not served)",
            "the cluster is down (CLUSTERDOWN). Call again when every slot has a master"),
    MASTER_DOWN(
            "MASTERDOWN Link with MASTER is down( and replica-serve-stale-data is set to 'no'"
                    + "|, replica-serve-stale-data is set to 'no' and 'allow-stale' flag is not set on the script)\\.",
            "the replica has lost its master (MASTERDOWN). Call again when it has caught up"),
    NO_PERMISSION(
            "NOPERM ((this user|User \\S+) has no permissions to (run the '[a-z_|]+' command( or its subcommand)?"
                    + "|access one of the keys used as arguments)|No permissions to access a key)",
            "the ACL denies it (NOPERM). Grant the user @scripting and the script's keys"),
    NO_AUTHENTICATION(
            "NOAUTH Authentication required\\.", "Redis wants a password (NOAUTH). Set spring.data.redis.password"),
    OUT_OF_MEMORY(
            "OOM (command not allowed|allow-oom flag is not set on the script, can not run it) when used memory > 'maxmemory'\\.?",
            "Redis is out of memory (OOM). Free some or raise maxmemory; a script that only frees memory can declare "
                    + "#!lua flags=allow-oom"),
    READ_ONLY(
            "READONLY (You can't write against a read only replica\\.|Can not run script with write flag on readonly replica)",
            "the server is a replica (READONLY). Connect to the master, or call again after the failover"),
    CANNOT_SAVE(
            "MISCONF (\\w+ is configured to (save RDB snapshots|persist data to AOF), but it.*|Errors writing to the AOF file: .*)",
            "Redis cannot write to its disk (MISCONF), and refuses writes until it can. Its log says why"),
    NO_REPLICAS(
            "NOREPLICAS Not enough good replicas to write\\.",
            "the master has fewer replicas than min-replicas-to-write (NOREPLICAS). Call again when they are back");

    private final Pattern message;
    private final String reason;

    Refusal(String message, String reason) {
        this.message = Pattern.compile(message);
        this.reason = reason;
    }

    static @Nullable Refusal of(String error) {
        return Stream.of(values())
                .filter(refusal -> refusal.message.matcher(error).matches())
                .findFirst()
                .orElse(null);
    }

    /** The refusal, or null when this command cannot have been refused so, and the error is the script's own. */
    static @Nullable Refusal of(String error, Program program, Verb verb) {
        Refusal refusal = of(error);
        if (refusal == null) {
            return null;
        }
        boolean possible = switch (refusal) {
            case CACHE_MISS -> !verb.carriesSource() && program.isFunction() == error.startsWith("ERR");
            // Redis checks these up front only where flags are declared; else a redis.pcall met them.
            case OUT_OF_MEMORY, READ_ONLY, CANNOT_SAVE, NO_REPLICAS ->
                program.isFunction() || program.traits().flags() != null;
            default -> true;
        };
        return possible ? refusal : null;
    }

    /** Whether it goes away by itself. */
    boolean passes() {
        return this == LOADING || this == CLUSTER_DOWN || this == MASTER_DOWN || this == BUSY || this == READ_ONLY;
    }

    String reason() {
        return reason;
    }
}
