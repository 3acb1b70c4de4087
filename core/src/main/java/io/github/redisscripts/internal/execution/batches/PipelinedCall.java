package io.github.redisscripts.internal.execution.batches;

import static java.util.Objects.requireNonNullElse;

import io.github.redisscripts.internal.client.connection.NodeConnection;
import io.github.redisscripts.internal.client.timing.WaitQueue;
import io.github.redisscripts.internal.execution.Call;
import io.github.redisscripts.internal.execution.CallCommand;
import io.github.redisscripts.internal.execution.CallResult;
import io.github.redisscripts.internal.execution.Deadline;
import io.github.redisscripts.internal.execution.Decision;
import io.github.redisscripts.internal.execution.Dispatcher;
import io.github.redisscripts.internal.execution.Request;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A call in a pipeline. The call does not send itself again; the pipeline does that, so that the calls stay in order.
 */
final class PipelinedCall implements Call.Owner {

    final Call call;
    final int index;

    /** The slot of the call, or the master that it is pinned to. */
    final Object target;

    private volatile boolean inFlight;
    private volatile @Nullable Thread waiter;
    private volatile WaitQueue.@Nullable Signal awaited;
    private boolean announced;

    PipelinedCall(Dispatcher dispatcher, Request request, long started, int index) {
        this.call = new Call(dispatcher, new CallCommand(request), started, this);
        this.index = index;
        this.target = requireNonNullElse(request.master(), dispatcher.slotOf(request));
    }

    /** The event that the call waits for before it can be sent again; null if it only needs a pause. */
    WaitQueue.@Nullable Signal awaited() {
        return awaited;
    }

    /** Reports the start of the call, once. */
    void announce(BatchListener listener) {
        if (!announced) {
            announced = true;
            listener.starting(index);
        }
    }

    void queueOn(NodeConnection connection, boolean cold) {
        inFlight = true;
        call.queueOn(connection, cold);
    }

    /** Waits until no command of the call is in flight. Returns false if the deadline passes first. */
    boolean awaitSettled(Deadline deadline) {
        while (inFlight && !call.hasEnded()) {
            waiter = Thread.currentThread();
            if (inFlight && !deadline.park()) {
                return false;
            }
        }
        return true;
    }

    @Override
    public void ended(CallResult end) {
        settle();
    }

    @Override
    public boolean takesOver(Decision.Retry decision) {
        awaited = decision instanceof Decision.Wait wait ? wait.signal() : null;
        settle();
        return true;
    }

    private void settle() {
        inFlight = false;
        LockSupport.unpark(waiter);
    }
}
