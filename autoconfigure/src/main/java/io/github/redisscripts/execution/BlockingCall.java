package io.github.redisscripts.execution;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.locks.LockSupport;

/** A call whose thread waits for it, and is its own timer. */
final class BlockingCall extends Call {

    private final Thread caller = Thread.currentThread();

    BlockingCall(ScriptClient client, Request request) {
        super(client, request, System.nanoTime());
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
    void ended(CallResult end) {
        LockSupport.unpark(caller);
    }
}
