package io.github.redisscripts.internal.execution;

import io.github.redisscripts.internal.client.settings.Address;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What has happened to a call so far.
 *
 * @param losses how many of its commands were written and got no reply that says whether they ran
 * @param waitedForRedis whether the call has met a node that was unavailable. Such a call also waits while Redis
 *     answers LOADING or CLUSTERDOWN
 * @param misses how often a node lacked its program
 * @param hops how many redirects it has had
 * @param redirect where its next command goes, or null for the node that the topology names
 * @param obstacle the latest reason why the call has not succeeded, for the message of a timeout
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

    /** Where a {@code MOVED} or an {@code ASK} sends a call. */
    public record Redirect(boolean ask, Address address) {

        private static final Pattern FORM = Pattern.compile("(MOVED|ASK) [0-9]+ \\[?(\\S*?)]?:([0-9]{1,5})");

        /**
         * The redirect, or null if the error does not say where to go.
         *
         * @param from the node that sent the error. A redirect without a host means the host of this node
         */
        static @Nullable Redirect parse(String error, Address from) {
            Matcher parts = FORM.matcher(error);
            if (!parts.matches() || parts.group(2).equals("?")) {
                return null;
            }
            String host = parts.group(2).isEmpty() ? from.host() : parts.group(2);
            return new Redirect(parts.group(1).equals("ASK"), new Address(host, Integer.parseInt(parts.group(3))));
        }
    }
}
