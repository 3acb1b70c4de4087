package io.github.redisscripts.internal.client.connection;

import io.github.redisscripts.internal.client.protocol.RespWriter;
import io.github.redisscripts.internal.client.protocol.Result;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * One or more Redis commands that are written together, at most once. Whether they are written is decided in one atomic
 * step, by the connection that is about to write them or by the sender who withdraws them.
 */
public abstract class Command {

    private static final int QUEUED = 0;
    private static final int SENT = 1;
    private static final int NEVER_SENT = 2;

    private static final AtomicIntegerFieldUpdater<Command> STATE =
            AtomicIntegerFieldUpdater.newUpdater(Command.class, "state");

    private volatile int state = QUEUED;
    private volatile boolean abandoned;

    /** How many bytes were written. Only the event loop touches it. */
    long size;

    protected abstract void write(RespWriter out);

    /** Called at most once, and not after a successful {@link #withdraw}. */
    protected abstract void ended(Result result);

    /** How many replies the command gets. The last reply completes the command. */
    protected int replies() {
        return 1;
    }

    /** Takes each reply but the last. */
    protected void replied(Result earlier) {}

    /** A key that the command touches. A proxy would route the command by this key. */
    protected byte @Nullable [] key() {
        return null;
    }

    /** For a sender who stops waiting. Returns true if the command was never written, and now never will be. */
    public final boolean withdraw() {
        abandoned = true;
        return STATE.compareAndSet(this, QUEUED, NEVER_SENT) || state == NEVER_SENT;
    }

    final boolean isAbandoned() {
        return abandoned;
    }

    /** False when it has been withdrawn, and must not be written. */
    final boolean markSent() {
        return STATE.compareAndSet(this, QUEUED, SENT);
    }

    final void refuse(Result.NotSent reason) {
        if (STATE.compareAndSet(this, QUEUED, NEVER_SENT)) {
            ended(reason);
        }
    }
}
