package io.github.redisscripts.execution;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.locks.LockSupport;

/** A call whose thread waits for it, and is its own timer. */
public final class BlockingCall extends Call {

    private final Thread caller = Thread.currentThread();

    public BlockingCall(Dispatcher dispatcher, Execution execution, long started) {
        super(dispatcher, execution, started);
    }

    /** Finds out from its receipt whether a request that was lost in another way has run. */
    public CallResult lookUp(String lost) {
        keepFromRunning(Claim.IfNoReceipt.GIVE_UP, lost);
        return run();
    }

    CallResult run() {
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
