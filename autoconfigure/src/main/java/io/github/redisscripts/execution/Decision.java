package io.github.redisscripts.execution;

/** What the {@link RetryPolicy} says to do next. */
sealed interface Decision {

    record Done(CallResult result) implements Decision {}

    /** A decision to send another command. */
    sealed interface Retry extends Decision {

        /** The call's history, with the latest result in it. */
        RetryState state();
    }

    /** At once, to the same node. */
    record SendAgain(RetryState state) implements Retry {}

    /** At once, to the node that the state names. */
    record Redirected(RetryState state) implements Retry {}

    /** After a short pause. */
    record Wait(RetryState state) implements Retry {}
}
