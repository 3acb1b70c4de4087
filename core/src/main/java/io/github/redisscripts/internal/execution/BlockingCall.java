package io.github.redisscripts.internal.execution;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.locks.LockSupport;

/** A call whose thread waits for the result, and ends the call at its timeout. */
public final class BlockingCall {

    private final Call call;

    public BlockingCall(Dispatcher dispatcher, CallCommand command, long started) {
        Thread caller = Thread.currentThread();
        this.call = new Call(dispatcher, command, started, end -> LockSupport.unpark(caller));
    }

    /**
     * Reads from its receipt whether the call has run in a transaction whose reply was lost. The script does not run
     * now.
     */
    public CallResult recover(String lost) {
        call.keepFromRunning(Claim.IfNoReceipt.GIVE_UP, lost);
        return run();
    }

    public CallResult run() {
        if (!Thread.currentThread().isInterrupted()) {
            call.send();
        }
        Deadline deadline = call.deadline();
        while (!call.hasEnded()) {
            if (!deadline.park()) {
                call.expire();
            }
        }
        return requireNonNull(call.result());
    }
}
