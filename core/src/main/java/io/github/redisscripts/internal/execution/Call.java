package io.github.redisscripts.internal.execution;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.github.redisscripts.internal.client.connection.NodeConnection;
import io.github.redisscripts.internal.client.node.Lane;
import io.github.redisscripts.internal.client.protocol.Result;
import io.github.redisscripts.internal.client.protocol.Route;
import io.github.redisscripts.internal.client.timing.WaitQueue;
import io.github.redisscripts.internal.client.topology.Router;
import io.github.redisscripts.internal.program.Program;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One run of a {@link Request}, over as many {@link Attempt}s as the {@link RetryPolicy} allows. A reply, a timeout and
 * a cancellation may race; the lock lets exactly one of these events end the call.
 */
public final class Call {

    private final Dispatcher dispatcher;
    private final CallCommand command;
    private final Owner owner;
    private final Request request;
    private final @Nullable Claim claim;
    private final long started;
    private final long waitMark;

    private volatile RetryState state = RetryState.FRESH;
    private volatile @Nullable CallResult result;
    private @Nullable Attempt attempt;
    private WaitQueue.@Nullable Waiter waiter;
    private long routedAt;
    private int pauses;
    private Claim.IfNoReceipt ifNoReceipt = Claim.IfNoReceipt.RUN;

    /** @param started when the call started, by {@code System.nanoTime()} */
    public Call(Dispatcher dispatcher, CallCommand command, long started, Owner owner) {
        this.dispatcher = dispatcher;
        this.command = command;
        this.owner = owner;
        this.request = command.request();
        this.claim = command.claim();
        this.started = started;
        this.waitMark = dispatcher.waiting().mark();
    }

    /** Sends the call again, at once or after the wait that the decision asks for. */
    private void retry(Decision.Retry decision) {
        if (!(decision instanceof Decision.Wait wait)) {
            send();
            return;
        }
        WaitQueue waiting = dispatcher.waiting();
        synchronized (this) {
            if (result == null) {
                waiter = waiting.add(
                        wait.signal() != null ? wait.signal() : waiting.pause(pauses++), routedAt, started, this::send);
            }
        }
    }

    public Request request() {
        return request;
    }

    public @Nullable Claim claim() {
        return claim;
    }

    public RetryState state() {
        return state;
    }

    /** Null until the call has ended. */
    public @Nullable CallResult result() {
        return result;
    }

    public boolean hasEnded() {
        return result != null;
    }

    public Deadline deadline() {
        return new Deadline(started + request.plan().timeoutNanos());
    }

    /** Finds a route and sends the call, or leaves the call waiting for a route. */
    void send() {
        if (hasEnded()) {
            return;
        }
        RetryState current = state;
        boolean cold = current.misses() > 0;
        // A function library can be loaded on a master only.
        boolean mayUseReplica = dispatcher.sendsAsReadOnly(request.plan())
                && !(cold && request.program().isFunction());
        routedAt = dispatcher.waiting().mark();
        Route route = admit(route(mayUseReplica, request.lane().afterLosses(current.losses())));
        if (route instanceof NodeConnection connection) {
            queueOn(connection, cold);
            connection.flush();
        } else {
            holdBack((Result.NotSent) route);
        }
    }

    public Route route(boolean mayUseReplica, Lane lane) {
        PinnedMaster master = request.master();
        if (master != null) {
            return dispatcher.transport().routeToMaster(master.address(), lane, waitMark);
        }
        Router.Destination to =
                new Router.Destination(dispatcher.slotOf(request), mayUseReplica, state.redirectAddress(), lane);
        return dispatcher.transport().route(to, waitMark);
    }

    /**
     * Returns the route, or the reason why the call must not use it. The server may have been down for too long, refuse
     * {@code WAIT}, no longer be the pinned master, or be able to evict the receipt.
     */
    public Route admit(Route found) {
        CallPlan plan = request.plan();
        Route route = dispatcher.admitWait(Dispatcher.unlessLongOutage(found, plan.timeoutNanos()), plan.replicas());
        PinnedMaster master = request.master();
        if (master != null && route instanceof NodeConnection connection) {
            return requireNonNullElse(master.obstacle(connection, started), route);
        }
        return claim != null && route instanceof NodeConnection connection
                ? requireNonNullElse(claim.obstacle(connection, state), route)
                : route;
    }

    /** Waits or gives up, according to the reason why there is no route. */
    public void holdBack(Result.NotSent reason) {
        follow(RetryPolicy.after(state, reason));
    }

    /**
     * Keeps a call that may have run from running now. The next attempt only reads the receipt, which says what
     * happened.
     */
    public void keepFromRunning(Claim.IfNoReceipt action, String reason) {
        ifNoReceipt = action;
        state = state.mayHaveRun() ? state : state.lost(reason);
    }

    /** With {@code cold}, the attempt also sends the program, since the node may lack it. */
    public void queueOn(NodeConnection connection, boolean cold) {
        Program program = request.program();
        Attempt next = new Attempt(
                command,
                this::accept,
                connection,
                CallPlan.Verb.of(program, dispatcher.sendsAsReadOnly(request.plan()), cold),
                state.needsAsking(),
                cold && program.isFunction(),
                claim != null ? claim.argument(state, ifNoReceipt, started) : null);
        synchronized (this) {
            if (result != null) {
                return;
            }
            attempt = next;
        }
        connection.queue(next);
    }

    private void accept(Attempt from, Result reply) {
        Result outcome = command.unwrap(reply);
        RetryPolicy.AttemptFacts sent = new RetryPolicy.AttemptFacts(
                claim != null || request.plan().isRepeatable(from.verb),
                command.replies(),
                from.verb.hasFallback(),
                request.isLarge(),
                dispatcher.clusterNode(from.connection));
        Decision decision = dispatcher.decide(state, sent, outcome, from.connection, List.of(request));
        int replicas = request.plan().replicas();
        if (replicas > 0 && decision instanceof Decision.Done done && ReplicaWait.isNeededFor(done.result())) {
            // The attempt counts as in flight until the replicas have confirmed it, so a timeout makes the outcome
            // unknown.
            state = state.delayed(ReplicaWait.waitingFor(replicas));
            dispatcher.replicaWait(from.connection).add(replicas, () -> !hasEnded(), answer -> {
                if (answer instanceof Result.Value) {
                    follow(done);
                } else {
                    accept(from, answer);
                }
            });
        } else if (decision instanceof Decision.Done done && mayHaveUnreadReceipt(outcome, done.result())) {
            ReceiptRead.afterRefusal(requireNonNull(claim), request.plan(), state, done.result(), from.connection)
                    .thenAccept(end -> follow(new Decision.Done(end)));
        } else {
            follow(decision);
        }
    }

    /** Whether Redis has refused a call for which an earlier attempt, or another call, may have left a receipt. */
    private boolean mayHaveUnreadReceipt(Result reply, CallResult end) {
        if (claim == null || !(end instanceof CallResult.Unanswered)) {
            return false;
        }
        boolean refused = reply instanceof Result.Value value
                ? command.replies().refusalIn(value) != null
                : !(reply instanceof Result.Lost);
        return refused && (claim.requestId() != null || state.mayHaveRun());
    }

    private void follow(Decision decision) {
        synchronized (this) {
            if (result != null) {
                return;
            }
            attempt = null;
            if (decision instanceof Decision.Done done) {
                result = done.result();
            } else {
                state = ((Decision.Retry) decision).state();
            }
        }
        if (decision instanceof Decision.Done done) {
            command.releaseReceipt(done.result(), state);
            owner.ended(done.result());
        } else if (!owner.takesOver((Decision.Retry) decision)) {
            retry((Decision.Retry) decision);
        }
    }

    /** Ends the call because its time is up, or its thread was interrupted. */
    public void expire() {
        giveUp(Deadline.explain(request.plan().timeoutNanos(), state));
    }

    /** Ends the call now. If it has not been written, it never will be. */
    public void giveUp(String reason) {
        CallResult end;
        synchronized (this) {
            if (result != null) {
                return;
            }
            end = RetryPolicy.giveUp(state, attempt != null && attempt.abandon(), reason, null);
            attempt = null;
            result = end;
            if (waiter != null) {
                waiter.leave();
            }
        }
        owner.ended(end);
    }

    /** Whoever waits for a call: a blocked thread, a future or a pipeline. It is called without the call's lock. */
    public interface Owner {

        /** Called once. */
        void ended(CallResult end);

        /** Returns true if the owner will send the call again, as a pipeline does to keep its calls in order. */
        default boolean takesOver(Decision.Retry decision) {
            return false;
        }
    }
}
