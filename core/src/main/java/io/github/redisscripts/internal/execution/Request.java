package io.github.redisscripts.internal.execution;

import io.github.redisscripts.internal.client.node.Lane;
import io.github.redisscripts.internal.client.protocol.HashSlots;
import io.github.redisscripts.internal.program.Program;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A method with its keys and arguments. Each {@link Call} runs it once, as each subscription to a {@code Mono} does.
 *
 * @param values the keys, then the arguments
 * @param claims makes the claim of each call; null unless the method runs exactly once
 * @param master the node that the request must run on; null if its keys choose the node, or if any node will do
 */
public record Request(
        CallPlan plan,
        List<byte[]> values,
        int keyCount,
        Claim.@Nullable Source claims,
        @Nullable PinnedMaster master) {

    /** The slot of a request without keys. */
    public static final int NO_SLOT = HashSlots.NONE;

    /**
     * A little below the lowest value that {@code proto-max-bulk-len} and {@code client-query-buffer-limit} can have.
     */
    private static final int LARGE_BYTES = 1_000_000;

    /** A server closes the connection on a request that is too large, and all calls in flight on it would be lost. */
    private static final Lane LARGE = new Lane("large requests", false);

    /** The Cluster slot of one of the keys. */
    public int slotOf(int key) {
        return HashSlots.of(values.get(key));
    }

    public int slot() {
        return keyCount == 0 ? NO_SLOT : slotOf(0);
    }

    public Program program() {
        return plan.program();
    }

    public byte @Nullable [] firstKey() {
        return keyCount > 0 ? values.get(0) : null;
    }

    public List<byte[]> keys() {
        return values.subList(0, keyCount);
    }

    /** Whether a server may close the connection because of the size of this request. */
    public boolean isLarge() {
        long bytes = 0;
        for (int i = 0; i < values.size(); i++) {
            bytes += values.get(i).length;
        }
        return bytes >= LARGE_BYTES;
    }

    /** Chooses the connection, so that one kind of call cannot break or hold up the others. */
    Lane lane() {
        return laneOf(plan.replicas(), isLarge());
    }

    /** The lane for a group of calls that must stay in order, and so must share a connection. */
    public static Lane laneOfAll(List<Request> requests) {
        int replicas = 0;
        boolean large = false;
        for (Request request : requests) {
            replicas = Math.max(replicas, request.plan().replicas());
            large |= request.isLarge();
        }
        return laneOf(replicas, large);
    }

    private static Lane laneOf(int replicas, boolean large) {
        if (replicas > 0) {
            // WAIT blocks its connection.
            return new Lane("waiting for " + replicas, false);
        }
        return large ? LARGE : Lane.SHARED;
    }
}
