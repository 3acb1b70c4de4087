package io.github.redisscripts.execution;

import io.github.redisscripts.transport.settings.Address;
import org.jspecify.annotations.Nullable;

/**
 * What has happened to a call so far.
 *
 * @param losses how many of its commands were written and got no reply that says whether they ran
 * @param waitedForRedis whether it has met a node that was away. It then also waits through LOADING or CLUSTERDOWN
 * @param misses how often a node lacked its program
 * @param hops how many redirects it has had
 * @param redirect where its next command goes, or null for the node that the topology names
 * @param obstacle the latest reason that it has not succeeded, for the message of a timeout
 */
public record RetryState(
        int losses,
        boolean waitedForRedis,
        int misses,
        int hops,
        @Nullable Redirect redirect,
        @Nullable String obstacle) {

    public static final RetryState FRESH = new RetryState(0, false, 0, 0, null, null);

    public boolean mayHaveRun() {
        return losses > 0;
    }

    public @Nullable Address redirectAddress() {
        return redirect != null ? redirect.address() : null;
    }

    public boolean needsAsking() {
        return redirect != null && redirect.ask();
    }

    RetryState lost(String reason) {
        return new RetryState(losses + 1, true, misses, hops, null, reason);
    }

    RetryState metFault(String reason) {
        return new RetryState(losses, true, misses, hops, null, reason);
    }

    RetryState delayed(String reason) {
        return new RetryState(losses, waitedForRedis, misses, hops, redirect, reason);
    }

    RetryState missed(String reason) {
        return new RetryState(losses, waitedForRedis, misses + 1, hops, redirect, reason);
    }

    RetryState redirected(@Nullable Redirect to, String reason) {
        return new RetryState(losses, waitedForRedis, misses, hops + 1, to, reason);
    }
}
