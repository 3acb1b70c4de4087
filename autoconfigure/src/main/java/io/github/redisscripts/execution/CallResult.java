package io.github.redisscripts.execution;

import org.jspecify.annotations.Nullable;

/** How a call ended. */
public sealed interface CallResult {

    /** The script ran, and replied with null, a {@code Long}, a {@code byte[]} or a {@code List} of these. */
    record Replied(@Nullable Object reply) implements CallResult {}

    /** The script ran, and ended in this error. */
    record Failed(String error, How how) implements CallResult {

        /** How the error left the script. */
        public enum How {
            RAISED,
            RETURNED,
            /** As an element of the reply, as a failed {@code redis.pcall} may be. */
            NESTED
        }
    }

    /**
     * The script did not run, and never will.
     *
     * @param reason why, with the remedy where there is one
     */
    record NotRun(String reason, @Nullable Throwable cause) implements CallResult {}

    /** The script may have run, or may still. */
    record Unknown(String reason, @Nullable Throwable cause) implements CallResult {}

    /** The script has run for this request before, and its receipt could not hold the reply. */
    record ReplyNotKept() implements CallResult {}

    /**
     * Another call has run the script for this request.
     *
     * @param signature what that call's method made of replies; null if the receipt does not say
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and never written to.
    record Replayed(CallResult first, byte @Nullable [] signature) implements CallResult {}

    /** The request's id has a receipt from other parameters, so the script did not run. */
    record IdReused() implements CallResult {}
}
