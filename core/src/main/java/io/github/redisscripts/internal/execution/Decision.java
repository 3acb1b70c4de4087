package io.github.redisscripts.internal.execution;

import io.github.redisscripts.internal.client.timing.WaitQueue;
import org.jspecify.annotations.Nullable;

/** What the {@link RetryPolicy} says to do next. */
public sealed interface Decision {

    record Done(CallResult result) implements Decision {}

    /** A decision to send another command. */
    sealed interface Retry extends Decision {

        /** The call's history, with the latest result in it. */
        RetryState state();
    }

    /** Send at once, to the same node. */
    record SendAgain(RetryState state) implements Retry {}

    /** Send at once, to the node that the state names. */
    record Redirected(RetryState state) implements Retry {}

    /** Send when the signal fires, or after a pause if there is no signal. */
    record Wait(RetryState state, WaitQueue.@Nullable Signal signal) implements Retry {

        Wait(RetryState state) {
            this(state, null);
        }
    }
}
