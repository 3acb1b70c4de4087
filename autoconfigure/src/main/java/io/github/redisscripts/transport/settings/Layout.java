package io.github.redisscripts.transport.settings;

import java.util.List;
import java.util.Map;

/** How the servers are arranged, and the addresses to start from. */
public sealed interface Layout {

    /** One server, or a proxy. */
    record Standalone(Address address) implements Layout {}

    /** A fixed list of servers, each of which is asked for its role. */
    record ListedReplicas(List<Address> addresses) implements Layout {}

    /** One server, which is asked for its master or its replicas. */
    record DiscoveredReplicas(Address seed) implements Layout {}

    /** A master that Sentinels know by this name. */
    record Sentinel(String masterName, Map<Address, Login> sentinels) implements Layout {}

    /**
     * Redis Cluster.
     *
     * @param byHostname whether a node that announces a hostname is reached by it, and not by its IP address
     */
    record Cluster(List<Address> seeds, boolean byHostname) implements Layout {}
}
