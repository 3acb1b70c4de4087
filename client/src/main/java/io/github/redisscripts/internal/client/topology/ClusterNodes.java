package io.github.redisscripts.internal.client.topology;

import io.github.redisscripts.internal.client.settings.Address;
import io.lettuce.core.cluster.models.partitions.ClusterPartitionParser;
import io.lettuce.core.cluster.models.partitions.Partitions;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A reply to {@code CLUSTER NODES}: the cluster as one node sees it.
 *
 * @param myId the id of the node that replied
 */
record ClusterNodes(String myId, List<Entry> entries, String reply) {

    // A line is: id, ip:port@bus[,hostname], flags, master's id, ping, pong, epoch, link state, slots.
    private static final int ADDRESS = 1;
    private static final int FLAGS = 2;
    private static final int MASTER = 3;
    private static final int EPOCH = 6;
    private static final int SLOTS = 8;

    /** @param asked the node that replied, which leaves its own host out until it has met another node */
    static ClusterNodes parse(String reply, Address asked, boolean byHostname) {
        List<Entry> entries = new ArrayList<>();
        String myId = "";
        for (String line : reply.lines().filter(line -> !line.isBlank()).toList()) {
            List<String> fields = List.of(line.split(" ", -1));
            List<String> flags = List.of(fields.get(FLAGS).split(",", -1));
            if (flags.contains("myself")) {
                myId = fields.get(0);
            }
            if (!flags.contains("noaddr") && !flags.contains("handshake")) {
                entries.add(new Entry(
                        fields.get(0),
                        addressOf(fields.get(ADDRESS), asked, byHostname),
                        flags.contains("master") ? null : fields.get(MASTER),
                        flags.contains("fail"),
                        Long.parseLong(fields.get(EPOCH)),
                        slotsOf(fields.subList(SLOTS, fields.size()))));
            }
        }
        return new ClusterNodes(myId, entries, reply);
    }

    private static Address addressOf(String field, Address asked, boolean byHostname) {
        String[] parts = field.split(",", -1);
        String hostAndPort = parts[0].split("@", -1)[0];
        int colon = hostAndPort.lastIndexOf(':');
        String host =
                byHostname && parts.length > 1 && !parts[1].isEmpty() ? parts[1] : hostAndPort.substring(0, colon);
        return new Address(host.isEmpty() ? asked.host() : host, Integer.parseInt(hostAndPort.substring(colon + 1)));
    }

    private static BitSet slotsOf(List<String> ranges) {
        BitSet slots = new BitSet();
        for (String range : ranges) {
            // A slot in brackets is being migrated, and is also listed with its owner.
            if (!range.isEmpty() && !range.startsWith("[")) {
                String[] ends = range.split("-", -1);
                slots.set(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]) + 1);
            }
        }
        return slots;
    }

    /** Rises with each failover, so it shows which of two views is the newer. */
    long epoch() {
        return masters().stream().mapToLong(Entry::epoch).max().orElse(-1);
    }

    List<Entry> masters() {
        return entries.stream().filter(Entry::servesSlots).toList();
    }

    /** The addresses of the nodes that Lettuce's {@code nodeFilter} excludes. */
    Set<Address> excludedBy(Predicate<RedisClusterNode> filter) {
        Partitions partitions = ClusterPartitionParser.parse(reply);
        return entries.stream()
                .filter(entry -> {
                    RedisClusterNode node = partitions.getPartitionByNodeId(entry.id);
                    node.setUri(entry.address.toUri());
                    return !filter.test(node);
                })
                .map(Entry::address)
                .collect(Collectors.toSet());
    }

    boolean hasSlots() {
        return entries.stream().anyMatch(Entry::servesSlots);
    }

    /**
     * Whether another view is of this cluster: it has slots, and knows most of our nodes or most of our masters by
     * their ids. An address can pass to another cluster, and so can a node's id, after a {@code CLUSTER RESET}.
     */
    boolean isSameClusterAs(ClusterNodes other) {
        List<Entry> masters = masters();
        return other.hasSlots()
                && (2 * other.countKnown(entries) > entries.size() || 2 * other.countKnown(masters) > masters.size());
    }

    /** How many of these nodes this view has too. */
    long countKnown(List<Entry> nodes) {
        Set<String> ids = ids();
        return nodes.stream().filter(node -> ids.contains(node.id)).count();
    }

    Set<String> ids() {
        return entries.stream().map(Entry::id).collect(Collectors.toSet());
    }

    List<Address> healthyReplicasOf(Entry master) {
        return entries.stream()
                .filter(entry -> master.id.equals(entry.masterId) && !entry.failed)
                .map(Entry::address)
                .toList();
    }

    /** @param masterId null for a master */
    record Entry(String id, Address address, @Nullable String masterId, boolean failed, long epoch, BitSet slots) {

        boolean isMaster() {
            return masterId == null;
        }

        boolean servesSlots() {
            return isMaster() && !slots.isEmpty();
        }
    }
}
