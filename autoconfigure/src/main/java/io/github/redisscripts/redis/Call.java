package io.github.redisscripts.redis;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisException;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * One request on its way to its result, over as many commands as that takes. Another command follows only on proof
 * that the last did not run, or for a script that may be repeated.
 *
 * <p>The result is the script's reply, an {@link ErrorReply} that it raised, or an {@link Undelivered}.
 */
public final class Call {

    /** No command that could run the script is out. */
    private static final int READY = 0;

    private static final int SENT = 1;
    private static final int ENDED = 2;

    private static final int MAX_HOPS = 5;
    private static final AtomicIntegerFieldUpdater<Call> STATE =
            AtomicIntegerFieldUpdater.newUpdater(Call.class, "state");

    private final ScriptClient client;
    private final Request request;
    private final long started;
    private final int slot;
    private final CompletableFuture<@Nullable Object> result = new CompletableFuture<>();
    private volatile int state = READY;
    private volatile @Nullable Attempt attempt;

    /** Null while nothing has gone wrong. */
    private volatile @Nullable History history;

    Call(ScriptClient client, Request request, long started) {
        this.client = client;
        this.request = request;
        this.started = started;
        this.slot = client.isCluster() ? request.slot() : Request.NO_SLOT;
    }

    public CompletableFuture<@Nullable Object> result() {
        return result;
    }

    /** Ends the call now, as its timeout would. */
    public void cancel() {
        giveUp("it was cancelled", null);
    }

    Request request() {
        return request;
    }

    int slot() {
        return slot;
    }

    Deadline deadline() {
        return new Deadline(started + request.timeoutNanos());
    }

    boolean hasEnded() {
        return state == ENDED;
    }

    /** Whether a reply was lost. */
    boolean mayHaveRun() {
        History past = history;
        return past != null && past.mayHaveRun;
    }

    @Nullable Redirect redirect() {
        History past = history;
        return past != null ? past.redirect : null;
    }

    /** Sends the next command, or waits until it can. */
    void advance(long now) {
        if (hasEnded()) {
            return;
        }
        History past = history;
        boolean cold = past != null && past.cold;
        boolean readOnly = request.program().traits().readOnly() && client.supportsReadOnly(request.program());
        // A library can be loaded on a master only.
        boolean mayUseReplica = readOnly && !(cold && request.program().isFunction());
        Lease lease = null;
        try {
            lease = client.connector().lease(started, now);
            Link link = lease != null ? route(lease, mayUseReplica, now) : null;
            if (link == null) {
                waitThenAdvance();
            } else if (past == null) {
                link.send(attempt(link, readOnly, false, null));
            } else {
                List<OnceCommand> commands = new ArrayList<>();
                addCommands(commands, link, readOnly, cold, null);
                commands.forEach(link::send);
            }
        } catch (Unreachable ex) {
            if (!endUnlessRepeating(ex)) {
                waitThenAdvance();
            }
        } finally {
            if (lease != null) {
                lease.release();
            }
        }
    }

    /** A link that is ready for this call, or null. */
    @Nullable Link route(Lease lease, boolean mayUseReplica, long now) {
        Redirect redirect = redirect();
        Topology topology = lease.topology();
        try {
            Link link = redirect != null ? topology.route(redirect) : topology.route(slot, mayUseReplica);
            if (link == null || link.isReady(firstKey())) {
                return link;
            }
            history().obstacle = "Redis was not connected, or not answering";
        } catch (RuntimeException ex) {
            history().obstacle = Link.explain(ex);
        }
        history().redirect = null;
        history().ridingOutFault = true;
        topology.doubt();
        client.connector().doubt(now);
        if (lease.connection().getOptions().getDisconnectedBehavior()
                        == ClientOptions.DisconnectedBehavior.REJECT_COMMANDS
                || !lease.connection().getOptions().isAutoReconnect()) {
            throw new Unreachable("Redis is not connected, and the client's options reject commands until it is", null);
        }
        return null;
    }

    /** Adds the next command, after those that must precede it on its link. */
    void addCommands(List<OnceCommand> commands, Link link, boolean readOnly, boolean cold, @Nullable Round round) {
        if (cold && request.program().isFunction()) {
            PlainCommand load = new PlainCommand(
                    link, PlainCommand.TO_MASTER, request.program().loadCommand());
            history().load = load;
            commands.add(load);
        }
        Redirect redirect = redirect();
        if (redirect != null && redirect.ask()) {
            commands.add(new PlainCommand(link, "ASKING"));
        }
        commands.add(attempt(link, readOnly, cold, round));
    }

    private Attempt attempt(Link link, boolean readOnly, boolean cold, @Nullable Round round) {
        Attempt next = new Attempt(link, Verb.of(request.program(), readOnly, cold), cold, round);
        attempt = next;
        return next;
    }

    /** Ends the call because its time is up, or its thread was interrupted. */
    void expire() {
        Attempt last = attempt;
        if (last != null && !last.isDone()) {
            last.link.lease().topology().doubt();
        }
        History past = history;
        String obstacle = past != null ? past.obstacle : last == null ? "no connection had been made" : null;
        giveUp(Deadline.explain(request.timeoutNanos()) + (obstacle != null ? "; before that, " + obstacle : ""), null);
    }

    /** A call that is being repeated has the rest of its timeout to find Redis again. */
    boolean endUnlessRepeating(Unreachable ex) {
        if (mayHaveRun()) {
            history().obstacle = ex.reason();
            return false;
        }
        giveUp(ex.reason(), ex.getCause());
        return true;
    }

    void giveUp(String reason, @Nullable Throwable cause) {
        int before = STATE.getAndSet(this, ENDED);
        if (before != ENDED) {
            Attempt last = attempt;
            if (last != null) {
                last.abandon();
            }
            result.complete(new Undelivered(before == SENT || mayHaveRun(), reason, cause));
        }
    }

    private void waitThenAdvance() {
        client.scheduler().later(() -> advance(System.nanoTime()));
    }

    private byte @Nullable [] firstKey() {
        return request.keyCount() > 0 ? request.values().get(0) : null;
    }

    // One thread at a time moves a call on, so this needs no lock.
    private History history() {
        History past = history;
        if (past == null) {
            past = new History();
            history = past;
        }
        return past;
    }

    /** What earlier commands have shown. */
    private static final class History {
        volatile boolean mayHaveRun;
        volatile @Nullable String obstacle;

        @Nullable Redirect redirect;

        @Nullable PlainCommand load;

        boolean cold;
        boolean ridingOutFault;
        int hops;
    }

    /** One command of the call, and what its end means for the next. */
    private final class Attempt extends OnceCommand {

        private final Verb verb;
        private final boolean cold;
        private final @Nullable Round round;

        Attempt(Link link, Verb verb, boolean cold, @Nullable Round round) {
            super(link, verb.type(link.mayUseReplica()));
            this.verb = verb;
            this.cold = cold;
            this.round = round;
        }

        @Override
        boolean write(ByteBuf buffer) {
            if ((round != null && !round.isUnbroken()) || !STATE.compareAndSet(Call.this, READY, SENT)) {
                return false;
            }
            request.write(buffer, verb);
            return true;
        }

        @Override
        void replied(@Nullable Object reply) {
            if (!(reply instanceof ErrorReply error && !error.nested() && refused(error.text()))
                    && STATE.getAndSet(Call.this, ENDED) != ENDED) {
                result.complete(ErrorReply.surface(reply));
            }
            settle();
        }

        @Override
        void failed(boolean written, Throwable cause) {
            if (!hasEnded()) {
                String reason = Link.explain(cause);
                // A full queue is the application's own limit on what may wait.
                boolean queueFull = cause instanceof RedisException && reason.contains("size exceeded");
                if (written ? !request.program().traits().repeatable() : queueFull) {
                    // Set first: this may run before the write has marked the call as sent.
                    history().mayHaveRun |= written;
                    giveUp(reason, cause);
                } else {
                    sendAgain(written, reason);
                }
            }
            settle();
        }

        private void sendAgain(boolean written, String reason) {
            History past = history();
            past.obstacle = reason;
            past.redirect = null;
            past.ridingOutFault = true;
            if (written) {
                past.mayHaveRun = true;
                request.program().countRetry();
                STATE.compareAndSet(Call.this, SENT, READY);
            }
            link.lease().topology().doubt();
            next(false);
        }

        /** Acts on an error that proves the script did not run, and says whether this is one. */
        private boolean refused(String error) {
            Refusal refusal = Refusal.of(error, request.program(), verb);
            Redirect redirect = refusal == Refusal.REDIRECT ? Redirect.parse(error, request.slot(), link) : null;
            if (refusal == null || (refusal == Refusal.REDIRECT && redirect == null)) {
                return false;
            }
            if (!STATE.compareAndSet(Call.this, SENT, READY)) {
                return true;
            }
            History past = history();
            past.obstacle = refusal.reason();
            if (refusal == Refusal.CACHE_MISS) {
                missed(past);
            } else if (refusal == Refusal.NO_SUCH_COMMAND
                    && verb.isReadOnly()
                    && !request.program().isFunction()) {
                client.readOnlyIsUnsupported();
                next(true);
            } else if (redirect != null && client.isCluster()) {
                follow(past, redirect);
            } else if (refusal == Refusal.MIGRATING || (refusal.passes() && past.ridingOutFault)) {
                past.redirect = null;
                request.program().countRetry();
                next(false);
            } else {
                giveUp(refusal.reason(), null);
            }
            return true;
        }

        private void missed(History past) {
            request.program().countCacheMiss();
            PlainCommand load = past.load;
            if (cold
                    && load != null
                    && load.reply.getNow(null) instanceof ErrorReply failure
                    && !Libraries.existed(failure)) {
                giveUp("its function is missing, and FUNCTION LOAD failed: " + failure.text(), null);
            } else if (cold && past.hops++ >= MAX_HOPS) {
                giveUp(Refusal.CACHE_MISS.reason(), null);
            } else {
                past.cold = true;
                next(true);
            }
        }

        private void follow(History past, Redirect redirect) {
            if (!redirect.ask()) {
                link.lease().topology().doubt();
            }
            request.program().countRetry();
            past.obstacle = "its slot was moving to another node";
            // Nodes that disagree would bounce the call between them.
            boolean bouncing = ++past.hops % MAX_HOPS == 0;
            past.redirect = bouncing ? null : redirect;
            next(!bouncing);
        }

        private void next(boolean atOnce) {
            if (round != null) {
                // The pipeline sends it again, in its order.
                return;
            }
            if (atOnce) {
                advance(System.nanoTime());
            } else {
                waitThenAdvance();
            }
        }

        private void settle() {
            if (round != null) {
                round.settle();
            }
        }

        @Override
        byte @Nullable [] routingKey() {
            return firstKey();
        }

        @Override
        boolean hasOwnDeadline() {
            return true;
        }
    }
}
