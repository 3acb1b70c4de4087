package io.github.redisscripts.internal.execution.receipts;

import io.github.redisscripts.internal.client.connection.NodeConnection;
import io.github.redisscripts.internal.client.connection.Query;
import io.github.redisscripts.internal.client.node.Lane;
import io.github.redisscripts.internal.client.protocol.HashSlots;
import io.github.redisscripts.internal.client.protocol.Result;
import io.github.redisscripts.internal.client.protocol.Result.NotSent;
import io.github.redisscripts.internal.client.protocol.Route;
import io.github.redisscripts.internal.client.topology.Router;
import io.github.redisscripts.internal.execution.Deadline;
import io.github.redisscripts.internal.execution.Dispatcher;
import io.github.redisscripts.internal.execution.Refusal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/**
 * Deletes the receipts that no attempt can still need, many at a time, so that they do not crowd out the application's
 * data. Correctness does not depend on this: a receipt that is not deleted expires.
 */
public final class SpentReceipts {

    private static final Log logger = LogFactory.getLog(SpentReceipts.class);
    private static final long DELAY = TimeUnit.MILLISECONDS.toNanos(50);
    private static final long AFTER_DENIAL = TimeUnit.MINUTES.toNanos(10);
    private static final int KEYS_PER_COMMAND = 500;

    private final Dispatcher dispatcher;
    private final Queue<byte[]> keys = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean scheduled = new AtomicBoolean();
    private final AtomicBoolean denied = new AtomicBoolean();
    private CompletableFuture<?> answered = CompletableFuture.completedFuture(null);

    public SpentReceipts(Dispatcher dispatcher) {
        this.dispatcher = dispatcher;
    }

    /** Schedules the deletion of a receipt. The caller must know that no attempt still needs the receipt. */
    void add(byte[] key) {
        if (denied.get()) {
            return;
        }
        keys.add(key);
        if (!scheduled.get() && scheduled.compareAndSet(false, true)) {
            dispatcher.scheduler().schedule(this::deleteAll, DELAY);
        }
    }

    /** Deletes all spent receipts now, and waits until Redis has answered. */
    public void flush(Deadline deadline) {
        while (deadline.await(deleteAll()) && !keys.isEmpty() && !deadline.hasPassed()) {
            // A connection is still being made.
            Deadline.after(DELAY).park();
        }
    }

    private synchronized CompletableFuture<?> deleteAll() {
        scheduled.set(false);
        Map<Integer, List<byte[]>> bySlot = new HashMap<>();
        for (int left = keys.size(); left > 0; left--) {
            byte[] key = keys.remove();
            bySlot.computeIfAbsent(
                            dispatcher.hasSlots() ? HashSlots.of(key) : HashSlots.NONE, slot -> new ArrayList<>())
                    .add(key);
        }
        bySlot.forEach(this::delete);
        return answered;
    }

    private void delete(int slot, List<byte[]> spent) {
        Router.Destination master = new Router.Destination(slot, false, null, Lane.SHARED);
        Route route = dispatcher.transport().routeEvenIfRefusing(master, 0);
        if (!(route instanceof NodeConnection connection)) {
            if (((NotSent) route).isPending()) {
                spent.forEach(this::add);
            }
            return;
        }
        for (int from = 0; from < spent.size(); from += KEYS_PER_COMMAND) {
            List<byte[]> some = spent.subList(from, Math.min(spent.size(), from + KEYS_PER_COMMAND));
            Query delete = connection.ask(Query.concat(Query.words("DEL"), some));
            answered = CompletableFuture.allOf(answered, delete.result().thenAccept(this::noteDenial));
        }
    }

    private void noteDenial(Result answer) {
        if (Refusal.of(answer) == Refusal.NO_PERMISSION && denied.compareAndSet(false, true)) {
            logger.warn(
                    "The ACL denies DEL, so the receipts of exactlyOnce calls take memory until they expire. Grant +del");
            dispatcher.scheduler().schedule(() -> denied.set(false), AFTER_DENIAL);
        }
    }
}
