package io.github.redisscripts.internal.client.topology;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Decides when a view that does not match the application's cluster is its successor: the cluster has been rebuilt
 * behind its seeds, or has lost many nodes at once. One address or one node may simply have passed to another cluster.
 * So the old cluster must have stopped answering, and seeds or former members must vouch for the new one.
 */
final class ClusterSuccession {

    /** How long the old cluster is still looked for. */
    private static final long PATIENCE = TimeUnit.SECONDS.toNanos(3);

    private final int seeds;

    /** The views of the nodes that report another cluster, by node id. */
    private final Map<String, ClusterNodes> witnesses = new HashMap<>();

    /** Members that were seen outside the cluster while it still answered. They cannot vouch for a successor. */
    private final Set<String> departed = new HashSet<>();

    private long firstSeenAt;

    ClusterSuccession(int seeds) {
        this.seeds = seeds;
    }

    /**
     * Takes a view that does not match the cluster in use, and says whether to follow it.
     *
     * @param restIsDown whether connecting has failed to every node that the view lacks
     */
    boolean isConfirmedBy(ClusterNodes view, boolean fromSeed, ClusterNodes inUse, boolean restIsDown, long now) {
        boolean fromMember = inUse.ids().contains(view.myId()) && !departed.contains(view.myId());
        if (!fromSeed && !fromMember) {
            return false;
        }
        if (witnesses.values().stream().noneMatch(ClusterNodes::hasSlots)) {
            firstSeenAt = now;
        }
        witnesses.put(view.myId(), view);
        boolean halfIsLeft = fromMember
                && 2 * view.countKnown(inUse.entries()) >= inUse.entries().size();
        // A master has failed over to its only replica and is gone. The replica may be replaced next, so this cannot
        // wait.
        if (halfIsLeft && restIsDown && view.epoch() > inUse.epoch()) {
            return true;
        }
        return view.hasSlots()
                && now - firstSeenAt >= PATIENCE
                && (halfIsLeft
                        || (fromSeed && seeds == 1)
                        || witnesses.values().stream()
                                        .filter(view::isSameClusterAs)
                                        .count()
                                >= 2);
    }

    /** Takes a view of the cluster in use, which shows that it still answers. */
    void noteAlive(ClusterNodes view) {
        departed.addAll(witnesses.keySet());
        departed.retainAll(view.ids());
        departed.remove(view.myId());
        witnesses.clear();
    }
}
