package io.github.redisscripts.internal.client.connection;

import io.github.redisscripts.internal.client.timing.WaitQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;

/** What the meters show of one factory's connections. */
public final class ConnectionCounts {

    final AtomicInteger open = new AtomicInteger();
    public final AtomicInteger waitingForPool = new AtomicInteger();
    final LongAdder opened = new LongAdder();
    final LongAdder failed = new LongAdder();
    public final LongAdder lost = new LongAdder();
    private final WaitQueue waiting;

    public ConnectionCounts(WaitQueue waiting) {
        this.waiting = waiting;
    }

    public int open() {
        return open.get();
    }

    /** Tries to connect that succeeded. */
    public long opened() {
        return opened.sum();
    }

    /** Tries to connect that failed. */
    public long failed() {
        return failed.sum();
    }

    /** Connections that broke or went silent. Connections that the library closed as unneeded do not count. */
    public long lost() {
        return lost.sum();
    }

    /** Calls that cannot be sent yet. */
    public int waiting() {
        return waiting.size() + waitingForPool.get();
    }
}
