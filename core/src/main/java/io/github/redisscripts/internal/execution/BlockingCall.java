package io.github.redisscripts.internal.execution;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.locks.LockSupport;

/** A call whose thread waits for the result, and ends the call at its timeout. */
public final class BlockingCall extends Call {

    private final Thread caller = Thread.currentThread();

    public BlockingCall(Dispatcher dispatcher, Request request, long started) {
        super(dispatcher, request, started);
    }

    /** Finds out from its receipt whether the call has run in a transaction whose reply was lost. It does not run now. */
    public CallResult recover(String lost) {
        keepFromRunning(Claim.IfNoReceipt.GIVE_UP, lost);
        return run();
    }

    public CallResult run() {
        if (!caller.isInterrupted()) {
            send();
        }
        Deadline deadline = deadline();
        while (!hasEnded()) {
            if (!deadline.park()) {
                expire();
            }
        }
        return requireNonNull(result());
    }

    @Override
    protected void ended(CallResult end) {
        LockSupport.unpark(caller);
    }
}
