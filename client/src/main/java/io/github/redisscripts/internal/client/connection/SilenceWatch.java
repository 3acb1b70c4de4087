package io.github.redisscripts.internal.client.connection;

import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Detects a connection that gets no replies. If the server answers a new connection, the silent one is closed. If the
 * server answers nobody, because it is frozen, paused or running a slow script, the connection is kept.
 *
 * <p>Time is counted in ticks of the event loop, so a pause of the application itself is not mistaken for silence.
 */
public final class SilenceWatch {

    static final long TICK_MILLIS = 250;

    private static final int STALLED_TICKS = 4;
    private static final int CHECK_TICKS = 16;

    /** A reply may have been on its way when the check was answered. */
    private static final int GRACE_TICKS = 8;

    /** Once this many unanswered commands have timed out, no more are sent on the connection. */
    private static final int MAX_ABANDONED = 1_000;

    /**
     * The slowest upload that is not taken for silence: 32 KB a second. Progress cannot be watched, because the
     * system's buffers take megabytes at once.
     */
    private static final int BYTES_PER_TICK = 8 * 1024;

    private final NodeConnection connection;
    private final LivenessCheck liveness;
    private volatile boolean stalled;
    private volatile boolean swamped;
    private volatile boolean closeWhenStalled;
    private volatile long stalledNanos;
    private boolean heard;
    private boolean idle;

    private int silentTicks;
    private int closeAtTick = Integer.MAX_VALUE;
    private @Nullable CompletableFuture<Boolean> check;

    SilenceWatch(NodeConnection connection, LivenessCheck liveness) {
        this.connection = connection;
        this.liveness = liveness;
    }

    /** Whether a reply has been due for a second. */
    public boolean isStalled() {
        return stalled;
    }

    /** How long a reply has been due, or zero unless it is stalled. */
    public long stalledNanos() {
        return stalled ? stalledNanos : 0;
    }

    /** Whether so many commands have been given up that sending more would only pile them up. */
    public boolean isSwamped() {
        return swamped;
    }

    /** Whether nothing was heard during the last tick. */
    boolean isIdle() {
        return idle;
    }

    /** Closes the connection after a second of silence. This is for a node that has been replaced. */
    public void closeWhenStalled() {
        closeWhenStalled = true;
    }

    void noteHeard() {
        heard = true;
        if (stalled || swamped) {
            stalled = false;
            swamped = false;
            connection.listener().recovered();
        }
    }

    void tick(Deque<Command> unanswered) {
        idle = !heard;
        heard = false;

        if (!idle || unanswered.isEmpty()) {
            silentTicks = 0;
            closeAtTick = Integer.MAX_VALUE;
            check = null;
            return;
        }
        silentTicks++;
        long overdue = silentTicks - unanswered.element().size / BYTES_PER_TICK;
        // The first tick may have come right after the command.
        stalledNanos = TimeUnit.MILLISECONDS.toNanos((overdue - 1) * TICK_MILLIS);
        if (!stalled && overdue >= STALLED_TICKS) {
            stalled = true;
            connection.listener().stalled();
        }
        swamped = swamped || unanswered.stream().filter(Command::isAbandoned).count() >= MAX_ABANDONED;
        if (silentTicks >= STALLED_TICKS && closeWhenStalled) {
            connection.close("the node stopped answering, and was replaced");
        } else if (silentTicks >= closeAtTick) {
            connection.listener().silent();
            connection.close("the connection went silent");
        } else if (overdue >= CHECK_TICKS && closeAtTick == Integer.MAX_VALUE) {
            keepChecking(unanswered.element().key());
        }
    }

    private void keepChecking(byte @Nullable [] key) {
        if (check != null && check.getNow(false)) {
            closeAtTick = silentTicks + GRACE_TICKS;
        } else if (check == null || check.isDone()) {
            check = liveness.isAnswering(key);
        }
    }

    /** Asks the node on a new connection. */
    interface LivenessCheck {
        CompletableFuture<Boolean> isAnswering(byte @Nullable [] key);
    }
}
