package io.github.redisscripts.redis;

import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.masterreplica.StatefulRedisMasterReplicaConnection;
import java.util.List;
import java.util.stream.Stream;

/** One master, which Lettuce finds: a standalone server, Sentinel, or a master with replicas. */
final class SingleTopology implements Topology {

    private final String address;
    private final Link master;
    private final Link reads;

    SingleTopology(StatefulConnection<byte[], byte[]> connection, Lease lease, String address) {
        this.address = address;
        this.master = new Link(connection, lease, "", false);
        this.reads = connection instanceof StatefulRedisMasterReplicaConnection
                ? new Link(connection, lease, "", true)
                : master;
    }

    @Override
    public Link route(int slot, boolean mayUseReplica) {
        return mayUseReplica ? reads : master;
    }

    @Override
    public Link route(Redirect redirect) {
        return master;
    }

    @Override
    public void doubt() {}

    @Override
    public List<Node> nodes() {
        return List.of(new Node(address, true, true, () -> master));
    }

    @Override
    public Stream<Link> links() {
        return Stream.of(master, reads).distinct();
    }
}
