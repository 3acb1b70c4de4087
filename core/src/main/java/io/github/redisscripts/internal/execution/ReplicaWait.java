package io.github.redisscripts.internal.execution;

import io.github.redisscripts.internal.client.connection.NodeConnection;
import io.github.redisscripts.internal.client.connection.Query;
import io.github.redisscripts.internal.client.protocol.Result;
import io.github.redisscripts.internal.client.protocol.Result.NotSent;
import io.github.redisscripts.internal.client.timing.WaitQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Asks, with {@code WAIT}, whether replicas have the writes of one connection. One {@code WAIT} covers everything that
 * was answered before it, so all the calls that are waiting share it.
 */
public final class ReplicaWait {

    /** Answers at once, and shows whether the server has {@code WAIT} and allows it. */
    public static final List<byte[]> PROBE = Query.words("WAIT", "0", "1");

    private static final NotSent PROBING = NotSent.preparing("Redis had not said whether it allows WAIT");

    /** {@code WAIT} blocks its connection, so each {@code WAIT} is short, and is repeated. */
    private static final String SLICE_MILLIS = "250";

    private final NodeConnection connection;
    private List<Waiter> next = new ArrayList<>();
    private boolean asking;
    private final WaitQueue.Signal probed;
    private final AtomicBoolean probing = new AtomicBoolean();

    /** Null once the server has allowed {@code WAIT}. */
    private volatile @Nullable NotSent obstacle;

    ReplicaWait(NodeConnection connection, WaitQueue waiting) {
        this.connection = connection;
        this.probed = waiting.newSignal();
        this.obstacle = PROBING.until(probed);
    }

    /**
     * Why {@code replicas} cannot work on the server that gave this answer to {@code WAIT}, with the remedy; or null.
     */
    public static @Nullable String refusalIn(Result answer) {
        if (!(answer instanceof Result.ServerError error)) {
            return null;
        }
        // These errors come only from a command that exists and that the ACL allows. Kvrocks has WAIT, but refuses a
        // count of 0.
        Refusal refusal = Refusal.of(error);
        return (refusal != null && refusal.isTemporary())
                        || error.text().contains("with replica instances")
                        || error.text().contains("numreplicas")
                ? null
                : "Redis refuses WAIT (" + error.withoutArguments() + "), which replicas = n needs. Grant +wait, "
                        + "or remove replicas if the service has no WAIT, as ElastiCache Serverless";
    }

    /**
     * Why a call must not write on this connection, or null. After a refusal the server is asked again, in case the ACL
     * has changed.
     */
    @Nullable NotSent obstacle() {
        NotSent known = obstacle;
        if (known != null && probing.compareAndSet(false, true)) {
            connection.ask(PROBE).result().thenAccept(answer -> {
                learn(answer);
                probing.set(false);
                probed.fire();
            });
        }
        return known;
    }

    private void learn(Result answer) {
        if (answer instanceof Result.Value || answer instanceof Result.ServerError) {
            String refusal = refusalIn(answer);
            obstacle = refusal != null ? NotSent.refused(refusal) : null;
        }
    }

    /** Whether a result may be reported only after replicas have the script's writes. */
    static boolean isNeededFor(CallResult result) {
        if (result instanceof CallResult.Replayed replay) {
            return isNeededFor(replay.first());
        }
        return result instanceof CallResult.Replied
                || result instanceof CallResult.Unreadable
                || (result instanceof CallResult.Failed failed && failed.stack() == null);
    }

    public static String waitingFor(int replicas) {
        return "it had run on the master, and was waiting for " + replicas + (replicas == 1 ? " replica" : " replicas")
                + " to have its writes";
    }

    /**
     * Waits for the writes that have been answered so far.
     *
     * @param isWaiting false once nobody wants the answer
     * @param callback gets a value when enough replicas have the writes, and otherwise the error or the loss that ended
     *     the wait
     */
    public void add(int replicas, BooleanSupplier isWaiting, Consumer<Result> callback) {
        synchronized (this) {
            next.add(new Waiter(replicas, isWaiting, callback));
            if (asking) {
                return;
            }
            asking = true;
        }
        ask(List.of());
    }

    private void ask(List<Waiter> stillWaiting) {
        List<Waiter> waiters;
        synchronized (this) {
            waiters = next;
            waiters.addAll(stillWaiting);
            next = new ArrayList<>();
            asking = !waiters.isEmpty();
        }
        waiters.stream()
                .mapToInt(Waiter::replicas)
                .min()
                .ifPresent(least -> connection
                        .ask("WAIT", Integer.toString(least), SLICE_MILLIS)
                        .result()
                        .thenAccept(answer -> {
                            learn(answer);
                            ask(settle(waiters, answer));
                        }));
    }

    /** Tells the waiters whose wait is over, and returns the others. */
    private static List<Waiter> settle(List<Waiter> waiters, Result answer) {
        List<Waiter> unconfirmed = new ArrayList<>();
        for (Waiter waiter : waiters) {
            if (!(answer instanceof Result.Value value)) {
                waiter.callback.accept(failureOf(answer));
            } else if (value.reply() instanceof Long count && count >= waiter.replicas) {
                waiter.callback.accept(answer);
            } else if (waiter.isWaiting.getAsBoolean()) {
                unconfirmed.add(waiter);
            }
        }
        return unconfirmed;
    }

    /** The script has run, so the retry policy must not take a failed WAIT for a call that was refused or not sent. */
    private static Result failureOf(Result answer) {
        if (answer instanceof Result.ServerError error) {
            return new Result.ServerError("WAIT failed with " + error.text());
        }
        return answer instanceof NotSent notSent ? new Result.Lost(notSent.reason(), notSent.cause()) : answer;
    }

    private record Waiter(int replicas, BooleanSupplier isWaiting, Consumer<Result> callback) {}
}
