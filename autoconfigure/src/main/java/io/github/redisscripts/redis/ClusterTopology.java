package io.github.redisscripts.redis;

import io.lettuce.core.ReadFrom;
import io.lettuce.core.RedisException;
import io.lettuce.core.cluster.SlotHash;
import io.lettuce.core.cluster.api.StatefulRedisClusterConnection;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Routes by slot over the node connections of Lettuce's Cluster connection. Routing here, rather than in Lettuce, shows
 * when a node is away, and leaves each redirect to a caller that knows whether the script ran.
 */
final class ClusterTopology implements Topology {

    private static final long RECONNECT_GAP = TimeUnit.MILLISECONDS.toNanos(500);

    private final StatefulRedisClusterConnection<byte[], byte[]> cluster;
    private final Lease lease;
    private final Runnable refresh;
    private final Map<Address, Connecting> masters = new ConcurrentHashMap<>();

    /** By master, so that one silent shard does not close the link of the others. */
    private final Map<Address, Link> reads = new ConcurrentHashMap<>();

    ClusterTopology(StatefulRedisClusterConnection<byte[], byte[]> cluster, Lease lease, Runnable refresh) {
        this.cluster = cluster;
        this.lease = lease;
        this.refresh = refresh;
    }

    @Override
    public @Nullable Link route(int slot, boolean mayUseReplica) {
        boolean keyless = slot == Request.NO_SLOT;
        RedisClusterNode master = cluster.getPartitions()
                .getMasterBySlot(keyless ? ThreadLocalRandom.current().nextInt(SlotHash.SLOT_COUNT) : slot);
        if (master == null) {
            doubt();
            throw new RedisException("No master serves the key's slot");
        }
        Address address = Address.of(master);
        ReadFrom readFrom = mayUseReplica && !keyless ? cluster.getReadFrom() : null;
        if (readFrom != null && !readFrom.equals(ReadFrom.UPSTREAM)) {
            return reads.computeIfAbsent(address, key -> new Link(cluster, lease, key.host(), true));
        }
        return linkTo(address);
    }

    @Override
    public @Nullable Link route(Redirect redirect) {
        return linkTo(new Address(redirect.host(), redirect.port()));
    }

    @Override
    public void doubt() {
        refresh.run();
    }

    @Override
    public List<Node> nodes() {
        List<Node> nodes = new ArrayList<>();
        for (RedisClusterNode node : cluster.getPartitions()) {
            Address address = Address.of(node);
            boolean master = node.is(RedisClusterNode.NodeFlag.UPSTREAM);
            nodes.add(new Node(
                    address.host() + ":" + address.port(),
                    master,
                    master && !node.hasNoSlots(),
                    () -> linkTo(address)));
        }
        nodes.sort(Comparator.comparing(Node::address));
        return nodes;
    }

    @Override
    public Stream<Link> links() {
        return Stream.concat(masters.values().stream().flatMap(Connecting::established), reads.values().stream());
    }

    private @Nullable Link linkTo(Address address) {
        Connecting connecting = masters.get(address);
        if (connecting == null || connecting.isStale()) {
            masters.values().removeIf(Connecting::isStale);
            connecting = masters.computeIfAbsent(address, this::connect);
        }
        // Throws, with the cause, when connecting has failed.
        return connecting.link().getNow(null);
    }

    private Connecting connect(Address address) {
        CompletableFuture<Link> link = CompletableFuture.completedFuture(address)
                .thenCompose(to -> cluster.getConnectionAsync(to.host(), to.port()))
                .thenApply(connection -> new Link(connection, lease, address.host(), false));
        return new Connecting(link, System.nanoTime());
    }

    private record Address(String host, int port) {

        static Address of(RedisClusterNode node) {
            return new Address(node.getUri().getHost(), node.getUri().getPort());
        }
    }

    private record Connecting(CompletableFuture<Link> link, long since) {

        boolean isStale() {
            return link.isDone()
                    && (link.isCompletedExceptionally()
                            ? System.nanoTime() - since > RECONNECT_GAP
                            : link.join().isClosedForGood());
        }

        Stream<Link> established() {
            return link.isDone() && !link.isCompletedExceptionally() ? Stream.of(link.join()) : Stream.empty();
        }
    }
}
