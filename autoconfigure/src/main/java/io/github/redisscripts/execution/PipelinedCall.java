package io.github.redisscripts.execution;

import io.github.redisscripts.transport.NodeConnection;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A call that does not send itself again: its pipeline does, in order. */
final class PipelinedCall extends Call {

    final int index;
    final int slot;

    private volatile boolean inFlight;
    private volatile @Nullable Thread waiter;
    private boolean announced;

    PipelinedCall(ScriptClient client, Request request, long started, int index) {
        super(client, request, started);
        this.index = index;
        this.slot = client.slotOf(request);
    }

    /** Whether it may simply go where the call before it goes. */
    boolean followsRouteOf(PipelinedCall previous) {
        return slot == previous.slot && request.receipt() == null && state().redirect() == null;
    }

    /** Reports the start of the call, once. */
    void announce(Progress progress) {
        if (!announced) {
            announced = true;
            progress.starting(index);
        }
    }

    void queueInOrder(NodeConnection connection, boolean cold) {
        inFlight = true;
        queueOn(connection, cold);
    }

    /** Waits until no command of it is in flight. Returns false if the deadline passes first. */
    boolean awaitSettled(Deadline deadline) {
        while (inFlight && !hasEnded()) {
            waiter = Thread.currentThread();
            if (inFlight && !deadline.park()) {
                return false;
            }
        }
        return true;
    }

    @Override
    void ended(CallResult end) {
        settle();
    }

    @Override
    void retry(Decision.Retry decision) {
        settle();
    }

    private void settle() {
        inFlight = false;
        LockSupport.unpark(waiter);
    }
}
