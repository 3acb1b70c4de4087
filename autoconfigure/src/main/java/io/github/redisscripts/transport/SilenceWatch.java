package io.github.redisscripts.transport;

import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Notices that a connection gets no replies, and finds out whose fault that is. A server that is frozen, paused or running
 * a slow script answers nobody, and keeps its connection. If it answers a new connection and still not this one, this one
 * is closed.
 *
 * <p>Time is counted in ticks of the event loop, so a pause of the application itself is not mistaken for silence.
 */
final class SilenceWatch {

    static final long TICK_MILLIS = 250;

    private static final int STALLED_TICKS = 4;
    private static final int PROBE_TICKS = 16;

    /** A reply may have been on its way when the probe was answered. */
    private static final int GRACE_TICKS = 8;

    /** A node that owes this many replies to senders who have given up is sent nothing more. */
    private static final int MAX_ABANDONED = 1_000;

    /** Chunks in a tick that show a large command still going out, rather than small ones going nowhere. */
    private static final int UPLOAD_CHUNKS = 8;

    private final NodeConnection connection;
    private final Probe probe;
    private final Runnable onRecovery;
    private final CompletableFuture<Boolean> wentSilent = new CompletableFuture<>();
    private volatile boolean stalled;
    private volatile boolean swamped;
    private volatile boolean closeWhenStalled;
    private boolean heard;
    private boolean idle;
    private int chunksWritten;
    private int silentTicks;
    private int closeAtTick = Integer.MAX_VALUE;
    private @Nullable CompletableFuture<Boolean> probing;

    SilenceWatch(NodeConnection connection, Probe probe, Runnable onRecovery) {
        this.connection = connection;
        this.probe = probe;
        this.onRecovery = onRecovery;
    }

    /** Whether a reply has been due for a second. */
    boolean isStalled() {
        return stalled;
    }

    /** Whether so many commands have been given up that sending more would only pile them up. */
    boolean isSwamped() {
        return swamped;
    }

    /** Whether nothing was heard during the last tick. */
    boolean isIdle() {
        return idle;
    }

    /** Completes if the connection is closed for being silent. */
    CompletableFuture<?> wentSilent() {
        return wentSilent;
    }

    /** For a node that has been replaced: there is no point in waiting for it to wake up. */
    void closeWhenStalled() {
        closeWhenStalled = true;
    }

    void noteWritten() {
        chunksWritten++;
    }

    void noteHeard() {
        heard = true;
        if (stalled || swamped) {
            stalled = false;
            swamped = false;
            onRecovery.run();
        }
    }

    void tick(Deque<Command> unanswered) {
        boolean uploading = unanswered.size() == 1 && chunksWritten >= UPLOAD_CHUNKS;
        idle = !heard;
        heard = false;
        chunksWritten = 0;
        if (!idle || unanswered.isEmpty() || uploading) {
            silentTicks = 0;
            closeAtTick = Integer.MAX_VALUE;
            probing = null;
            return;
        }
        stalled = ++silentTicks >= STALLED_TICKS;
        swamped = swamped || unanswered.stream().filter(Command::isAbandoned).count() >= MAX_ABANDONED;
        if (stalled && closeWhenStalled) {
            connection.close("the node stopped answering, and was replaced");
        } else if (silentTicks >= closeAtTick) {
            wentSilent.complete(true);
            connection.close("the connection went silent");
        } else if (silentTicks >= PROBE_TICKS && closeAtTick == Integer.MAX_VALUE) {
            keepProbing(unanswered.element().key());
        }
    }

    private void keepProbing(byte @Nullable [] key) {
        if (probing != null && probing.getNow(false)) {
            closeAtTick = silentTicks + GRACE_TICKS;
        } else if (probing == null || probing.isDone()) {
            probing = probe.isAnswering(key);
        }
    }

    /** Asks the node on a new connection. */
    interface Probe {
        CompletableFuture<Boolean> isAnswering(byte @Nullable [] key);
    }
}
