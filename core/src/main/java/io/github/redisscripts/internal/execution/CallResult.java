package io.github.redisscripts.internal.execution;

import io.github.redisscripts.internal.program.CallStack;
import org.jspecify.annotations.Nullable;

/** How a call ended. */
public sealed interface CallResult {

    /**
     * The script ran, and returned a Lua value, as a {@code MessagePackReader} gives it.
     *
     * @param resp3 whether it ended under {@code redis.setresp(3)}
     */
    record Replied(@Nullable Object reply, boolean resp3) implements CallResult {}

    /**
     * The script ran, and ended in this error.
     *
     * @param stack null if the script returned the error, and did not raise it
     */
    record Failed(String error, @Nullable CallStack stack) implements CallResult {}

    /** The script gave no answer. */
    sealed interface Unanswered extends CallResult {

        String reason();

        @Nullable Throwable cause();
    }

    /**
     * The script did not run, and never will.
     *
     * @param reason why, with the remedy where there is one
     * @param hasNoReceipt whether a master has shown that no other call has run the script for this request either
     */
    record NotRun(String reason, @Nullable Throwable cause, boolean hasNoReceipt) implements Unanswered {

        public NotRun(String reason, @Nullable Throwable cause) {
            this(reason, cause, false);
        }

        public NotRun withoutReceipt() {
            return new NotRun(reason, cause, true);
        }
    }

    /** The script may have run, or may still. */
    record Unknown(String reason, @Nullable Throwable cause) implements Unanswered {}

    /**
     * The script has run, and its reply cannot be read.
     *
     * @param reason the rest of a sentence that starts with "its reply"
     */
    record Unreadable(String reason) implements CallResult {}

    /**
     * Another call has run the script for this request.
     *
     * @param format the format version of the receipt, from 1
     * @param signature describes the result type of that call's method; empty in format 1
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and never written to.
    record Replayed(CallResult first, int format, byte[] signature) implements CallResult {}

    /**
     * The request's id has run before, so the script did not run now.
     *
     * @param inOtherTransaction true if the id has run for only some calls of this transaction; false if it has run
     *     with other parameters
     */
    record IdReused(boolean inOtherTransaction) implements CallResult {}
}
