package io.github.redisscripts.internal.client.topology;

import io.github.redisscripts.internal.client.settings.Address;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the application's cluster at the start, when some seeds may belong to another. A seed keeps its vote while it
 * is down, so that an outage cannot break a tie.
 */
final class SeedVote {

    private final int seeds;
    private final Map<Address, ClusterNodes> views = new LinkedHashMap<>();

    SeedVote(int seeds) {
        this.seeds = seeds;
    }

    void add(Address seed, ClusterNodes view) {
        views.put(seed, view);
    }

    /** Whether the seeds that have not answered could no longer change the result. */
    boolean hasMajority() {
        return camps().stream().anyMatch(camp -> 2 * camp.size() > seeds);
    }

    /**
     * The newest view of the cluster with the most votes; null for a tie. A view without slots wins only if all are so.
     */
    @Nullable ClusterNodes winner() {
        List<List<Address>> camps = camps();
        if (camps.size() > 1 && camps.get(0).size() == camps.get(1).size()) {
            return null;
        }
        return views.entrySet().stream()
                .filter(vote -> camps.isEmpty() || camps.get(0).contains(vote.getKey()))
                .map(Map.Entry::getValue)
                .max(Comparator.comparingLong(ClusterNodes::epoch))
                .orElse(null);
    }

    /** The seeds that agree with each other, the largest group first. */
    List<List<Address>> camps() {
        Map<ClusterNodes, List<Address>> camps = new LinkedHashMap<>();
        views.forEach((seed, view) -> {
            if (view.hasSlots()) {
                ClusterNodes first = camps.keySet().stream()
                        .filter(other -> other.isSameClusterAs(view) || view.isSameClusterAs(other))
                        .findFirst()
                        .orElse(view);
                camps.computeIfAbsent(first, key -> new ArrayList<>()).add(seed);
            }
        });
        return camps.values().stream()
                .sorted(Comparator.comparingInt(camp -> -camp.size()))
                .toList();
    }
}
