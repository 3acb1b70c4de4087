package io.github.redisscripts.redis;

import io.lettuce.core.ClientOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * One request on its way to its result, over as many {@link Attempt}s as that takes. Its state is what decides between
 * "not run" and "unknown": a command is written only by the one who moves it from ready to sent.
 *
 * <p>The result is the script's reply, an {@link ErrorReply} that it raised, or an {@link Undelivered}.
 */
public final class Call {

    /** No command that could run the script is out. */
    private static final int READY = 0;

    private static final int SENT = 1;
    private static final int ENDED = 2;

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
    private volatile @Nullable Setbacks setbacks;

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

    ScriptClient client() {
        return client;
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
        Setbacks past = setbacks;
        return past != null && past.mayHaveRun;
    }

    int misses() {
        Setbacks past = setbacks;
        return past != null ? past.misses : 0;
    }

    @Nullable Redirect redirect() {
        Setbacks past = setbacks;
        return past != null ? past.redirect : null;
    }

    // One thread at a time moves a call on, so this needs no lock.
    Setbacks setbacks() {
        Setbacks past = setbacks;
        if (past == null) {
            past = new Setbacks();
            setbacks = past;
        }
        return past;
    }

    /** Sends the next command, or waits until it can. */
    void advance(long now) {
        if (hasEnded()) {
            return;
        }
        boolean cold = misses() > 0;
        boolean readOnly = request.program().traits().readOnly() && client.supportsReadOnly(request.program());
        // A library can be loaded on a master only.
        boolean mayUseReplica = readOnly && !(cold && request.program().isFunction());
        Lease lease = null;
        try {
            lease = client.connector().lease(started, now);
            Link link = lease != null ? route(lease, mayUseReplica, now) : null;
            if (link == null) {
                advanceLater();
            } else if (setbacks == null) {
                link.send(attempt(link, readOnly, false, null));
            } else {
                List<OnceCommand> commands = new ArrayList<>();
                addCommands(commands, link, readOnly, cold, null);
                commands.forEach(link::send);
            }
        } catch (Unreachable ex) {
            if (!endUnlessRepeating(ex)) {
                advanceLater();
            }
        } finally {
            if (lease != null) {
                lease.release();
            }
        }
    }

    void advanceLater() {
        client.scheduler().later(() -> advance(System.nanoTime()));
    }

    /** A link that is ready for this call, or null. */
    @Nullable Link route(Lease lease, boolean mayUseReplica, long now) {
        Redirect redirect = redirect();
        Topology topology = lease.topology();
        try {
            Link link = redirect != null ? topology.route(redirect) : topology.route(slot, mayUseReplica);
            if (link == null || link.isReady(request.firstKey())) {
                return link;
            }
            setbacks().noteFault("Redis was not connected, or not answering");
        } catch (RuntimeException ex) {
            setbacks().noteFault(Link.explain(ex));
        }
        topology.doubt();
        client.connector().doubt(now);
        ClientOptions options = lease.connection().getOptions();
        if (options.getDisconnectedBehavior() == ClientOptions.DisconnectedBehavior.REJECT_COMMANDS
                || !options.isAutoReconnect()) {
            throw new Unreachable("Redis is not connected, and the client's options reject commands until it is", null);
        }
        return null;
    }

    /**
     * Adds the next command, after those that must precede it on its link.
     *
     * @param cold whether the node lacks the program
     * @param round null outside a pipeline
     */
    void addCommands(List<OnceCommand> commands, Link link, boolean readOnly, boolean cold, @Nullable Round round) {
        if (cold && request.program().isFunction()) {
            PlainCommand load = new PlainCommand(
                    link, PlainCommand.TO_MASTER, request.program().loadCommand());
            setbacks().load = load;
            commands.add(load);
        }
        Redirect redirect = redirect();
        if (redirect != null && redirect.ask()) {
            commands.add(new PlainCommand(link, "ASKING"));
        }
        commands.add(attempt(link, readOnly, cold, round));
    }

    private Attempt attempt(Link link, boolean readOnly, boolean cold, @Nullable Round round) {
        Attempt next = new Attempt(this, link, Verb.of(request.program(), readOnly, cold), round);
        attempt = next;
        return next;
    }

    /** Asked just before the script's command is written; false once the call has ended. */
    boolean markSent() {
        return STATE.compareAndSet(this, READY, SENT);
    }

    /** Allows another command; false once the call has ended. */
    boolean markReady() {
        return STATE.compareAndSet(this, SENT, READY);
    }

    void end(@Nullable Object reply) {
        if (STATE.getAndSet(this, ENDED) != ENDED) {
            result.complete(reply);
        }
    }

    /** Ends the call because its time is up, or its thread was interrupted. */
    void expire() {
        Attempt last = attempt;
        if (last != null && !last.isDone()) {
            last.link.lease().topology().doubt();
        }
        Setbacks past = setbacks;
        String obstacle = past != null ? past.obstacle : last == null ? "no connection had been made" : null;
        giveUp(Deadline.explain(request.timeoutNanos()) + (obstacle != null ? "; before that, " + obstacle : ""), null);
    }

    /** A call that is being repeated has the rest of its timeout to find Redis again. */
    boolean endUnlessRepeating(Unreachable ex) {
        if (mayHaveRun()) {
            setbacks().obstacle = ex.reason();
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
}
