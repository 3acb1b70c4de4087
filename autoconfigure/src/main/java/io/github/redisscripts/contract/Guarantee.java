package io.github.redisscripts.contract;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How often a method's script may run for one call, and when its writes count as done.
 *
 * @param callerId null unless the method has a {@code @RequestId}; an exactly-once method without one gets a generated
 *     id for each execution
 * @param replicas how many replicas must have the writes before the call succeeds
 */
public record Guarantee(Kind kind, @Nullable CallerId callerId, int replicas) {

    /** What may be done when a reply is lost. */
    public enum Kind {
        /** Nothing: the outcome is unknown. */
        AT_MOST_ONCE,
        /** The call is sent again, because a second run does no harm. */
        IDEMPOTENT,
        /** The call is sent again, because it writes nothing. */
        READ_ONLY,
        /** The call is sent again, because a receipt prevents a second run. */
        EXACTLY_ONCE
    }

    /**
     * A {@code @RequestId}, with its properties resolved.
     *
     * @param keys the keys that identify a request, whatever the script reads; the receipt belongs to the first
     */
    public record CallerId(CallInput input, Duration keep, String scope, List<KeySpec> keys) {}
}
