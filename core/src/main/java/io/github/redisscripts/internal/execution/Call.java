package io.github.redisscripts.internal.execution;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.github.redisscripts.internal.client.connection.Command;
import io.github.redisscripts.internal.client.connection.NodeConnection;
import io.github.redisscripts.internal.client.connection.Query;
import io.github.redisscripts.internal.client.node.Lane;
import io.github.redisscripts.internal.client.protocol.RespWriter;
import io.github.redisscripts.internal.client.protocol.Result;
import io.github.redisscripts.internal.client.protocol.Route;
import io.github.redisscripts.internal.client.timing.WaitQueue;
import io.github.redisscripts.internal.client.topology.Router;
import io.github.redisscripts.internal.program.ProbeReport;
import io.github.redisscripts.internal.program.Program;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One run of a {@link Request}, over as many {@link Attempt}s as the {@link RetryPolicy} allows. A reply, a timeout and a
 * cancellation may race; the lock lets exactly one of them end the call.
 */
public abstract class Call {

    protected final Dispatcher dispatcher;
    private final Request request;
    private final @Nullable Claim claim;
    private final long started;
    private final long waitMark;

    /** Both are null unless a test's {@link Probe} watches the call. */
    private final byte @Nullable [] probeClock;

    private final @Nullable Consumer<ProbeReport> probeReports;

    private volatile RetryState state = RetryState.FRESH;
    private volatile @Nullable CallResult result;
    private @Nullable Attempt attempt;
    private WaitQueue.@Nullable Waiter waiter;
    private long routedAt;
    private int pauses;
    private Claim.IfNoReceipt ifNoReceipt = Claim.IfNoReceipt.RUN;

    protected Call(Dispatcher dispatcher, Request request, long started) {
        Probe probe = request.plan().probe();
        this.dispatcher = dispatcher;
        this.request = request;
        this.claim = request.claims() != null ? request.claims().next() : null;
        this.probeClock = probe != null ? probe.clock().getBytes(US_ASCII) : null;
        this.probeReports = probe != null ? probe.start(request.program(), request.keys()) : null;
        this.started = started;
        this.waitMark = dispatcher.waiting().mark();
    }

    /** Called once, without the lock. */
    protected abstract void ended(CallResult end);

    /** Arranges for the next attempt. */
    protected void retry(Decision.Retry decision) {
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

    public final Request request() {
        return request;
    }

    public final @Nullable Claim claim() {
        return claim;
    }

    public final RetryState state() {
        return state;
    }

    /** Null until it has ended. */
    public final @Nullable CallResult result() {
        return result;
    }

    public final boolean hasEnded() {
        return result != null;
    }

    public final Deadline deadline() {
        return new Deadline(started + request.plan().timeoutNanos());
    }

    /** Routes the call by itself and sends it, or leaves it waiting for a route. */
    final void send() {
        if (hasEnded()) {
            return;
        }
        RetryState current = state;
        boolean cold = current.misses() > 0;
        // A library can be loaded on a master only.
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

    public final Route route(boolean mayUseReplica, Lane lane) {
        PinnedMaster master = request.master();
        if (master != null) {
            return dispatcher.transport().routeToMaster(master.address(), lane, waitMark);
        }
        Router.Destination to =
                new Router.Destination(dispatcher.slotOf(request), mayUseReplica, state.redirectAddress(), lane);
        return dispatcher.transport().route(to, waitMark);
    }

    /** The route, unless its server is down for long, or lacks what the call needs: {@code WAIT}, its role, or a safe place for the receipt. */
    public final Route admit(Route found) {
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
    public final void holdBack(Result.NotSent reason) {
        follow(RetryPolicy.after(state, reason));
    }

    /** For a call that may have run and must not run now: its receipt can still say what happened. */
    public final void keepFromRunning(Claim.IfNoReceipt action, String reason) {
        ifNoReceipt = action;
        state = state.mayHaveRun() ? state : state.lost(reason);
    }

    /** With {@code cold}, the attempt also sends the program, since the node may lack it. */
    protected final void queueOn(NodeConnection connection, boolean cold) {
        Program program = request.program();
        Attempt next = new Attempt(
                this,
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

    /** Writes the call's command. The last parameter is what {@link Claim#argument} gave, or null if there is no claim. */
    public final void write(RespWriter out, CallPlan.Verb verb, byte @Nullable [] claimArgument) {
        List<byte[]> values = request.values();
        int keyCount = request.keyCount();
        out.begin(3 + values.size() + (claim != null ? 2 : 0) + (probeClock != null ? 1 : 0));
        out.argument(verb.word());
        out.argument(
                verb.carriesSource()
                        ? request.program().source()
                        : request.plan().id());
        out.argument(claim != null ? keyCount + 1 : keyCount);
        out.arguments(values, 0, keyCount);
        if (claim != null) {
            out.argument(claim.key());
        }
        out.arguments(values, keyCount, values.size());
        if (probeClock != null) {
            out.argument(probeClock);
        }
        if (claim != null) {
            out.argument(requireNonNull(claimArgument));
        }
    }

    /** Hands the probe its report, and returns the reply that the command would have had without a probe. */
    public final Result unwrap(Result reply) {
        if (probeReports == null || !(reply instanceof Result.Value value && value.reply() instanceof List<?> parts)) {
            return reply;
        }
        probeReports.accept(ProbeReport.parse((byte[]) parts.get(0)));
        return new Result.Value(parts.size() > 1 ? parts.get(1) : null);
    }

    public final ReplyFormat replies() {
        return claim != null ? claim.replies() : ReplyFormat.PLAIN;
    }

    /** Gives up the receipt of a call that has run, unless a lost attempt may still arrive and need it. */
    public final void releaseReceipt(CallResult end, RetryState history) {
        if (claim != null
                && !history.mayHaveRun()
                && (end instanceof CallResult.Replied || end instanceof CallResult.Failed)) {
            claim.release();
        }
    }

    private void accept(Attempt from, Result reply) {
        Result outcome = unwrap(reply);
        RetryPolicy.AttemptFacts sent = new RetryPolicy.AttemptFacts(
                claim != null || request.plan().isRepeatable(from.verb),
                replies(),
                from.verb.hasFallback(),
                request.isLarge(),
                dispatcher.clusterNode(from.connection));
        Decision decision = dispatcher.decide(state, sent, outcome, from.connection, List.of(request));
        int replicas = request.plan().replicas();
        if (replicas > 0 && decision instanceof Decision.Done done && ReplicaWait.isNeededFor(done.result())) {
            // The attempt counts as in flight until then, so a timeout makes the outcome unknown.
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
                ? replies().refusalIn(value) != null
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
            releaseReceipt(done.result(), state);
            ended(done.result());
        } else {
            retry((Decision.Retry) decision);
        }
    }

    /** Ends the call because its time is up, or its thread was interrupted. */
    public final void expire() {
        giveUp(Deadline.explain(request.plan().timeoutNanos(), state));
    }

    /** Ends the call now. If it has not been written, it never will be. */
    public final void giveUp(String reason) {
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
        ended(end);
    }

    /** One try of a call: the command that runs the script, after those that must come right before it. */
    private static final class Attempt extends Command {

        private static final List<byte[]> ASKING = Query.words("ASKING");

        private final NodeConnection connection;
        private final Program program;
        private final CallPlan.Verb verb;
        private final boolean asking;
        private final boolean loadsFunction;
        private final byte @Nullable [] claimArgument;
        private final byte @Nullable [] key;

        /** The call, until its command is written. */
        private @Nullable Call unwritten;

        /** The call, while it wants the result. */
        private volatile @Nullable Call receiver;

        private Result.@Nullable ServerError loadFailure;

        Attempt(
                Call call,
                NodeConnection connection,
                CallPlan.Verb verb,
                boolean asking,
                boolean loadsFunction,
                byte @Nullable [] claimArgument) {
            this.claimArgument = claimArgument;
            this.receiver = call;
            this.unwritten = call;
            this.key = call.request.firstKey();
            this.program = call.request.program();
            this.connection = connection;
            this.verb = verb;
            this.asking = asking;
            this.loadsFunction = loadsFunction;
        }

        /** Drops the call, so that a frozen server cannot keep it in memory. Returns true if it may have been written. */
        boolean abandon() {
            receiver = null;
            boolean neverSent = withdraw();
            if (neverSent) {
                unwritten = null;
            }
            return !neverSent;
        }

        @Override
        protected void write(RespWriter out) {
            Call written = requireNonNull(unwritten);
            unwritten = null;
            if (loadsFunction) {
                out.command(Inventory.loadCommand(program));
            }
            if (asking) {
                out.command(ASKING);
            }
            written.write(out, verb, claimArgument);
        }

        @Override
        protected int replies() {
            return 1 + (asking ? 1 : 0) + (loadsFunction ? 1 : 0);
        }

        @Override
        protected void replied(Result earlier) {
            if (loadsFunction
                    && loadFailure == null
                    && earlier instanceof Result.ServerError error
                    && !Inventory.existed(error)) {
                loadFailure = error;
            }
        }

        @Override
        protected void ended(Result result) {
            Call waiting = receiver;
            if (waiting != null) {
                waiting.accept(
                        this,
                        loadFailure != null && Refusal.of(result) == Refusal.CACHE_MISS
                                ? notLoaded(loadFailure)
                                : result);
            }
        }

        /** A replica's refusal goes to the retry policy as it is, since the call may succeed on the new master. */
        private static Result notLoaded(Result.ServerError failure) {
            return Refusal.of(failure) == Refusal.READ_ONLY
                    ? failure
                    : Result.NotSent.refused(
                            "its function is missing, and FUNCTION LOAD failed: " + failure.withoutArguments());
        }

        @Override
        protected byte @Nullable [] key() {
            return key;
        }
    }
}
