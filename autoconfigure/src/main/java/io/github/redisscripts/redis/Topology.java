package io.github.redisscripts.redis;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The nodes behind one connection, and the link that leads to each. */
sealed interface Topology permits SingleTopology, ClusterTopology {

    /** The link for a slot, or null while there is none. It may not be ready. */
    @Nullable Link route(int slot, boolean mayUseReplica);

    /** The link to the node that a redirect names, or null while there is none. */
    @Nullable Link route(Redirect redirect);

    /** Says that the view of the nodes may be out of date. */
    void doubt();

    /** The nodes that can be addressed one by one. */
    List<Node> nodes();

    Stream<Link> links();

    /** A node. Its link is null while it connects, and throws when it cannot be reached. */
    record Node(String address, boolean master, boolean servesCalls, Supplier<@Nullable Link> link) {}
}
