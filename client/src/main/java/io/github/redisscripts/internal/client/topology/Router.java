package io.github.redisscripts.internal.client.topology;

import io.github.redisscripts.internal.client.connection.Dialer;
import io.github.redisscripts.internal.client.connection.NodeConnection;
import io.github.redisscripts.internal.client.connection.SilenceWatch;
import io.github.redisscripts.internal.client.node.Backoff;
import io.github.redisscripts.internal.client.node.Connector;
import io.github.redisscripts.internal.client.node.Lane;
import io.github.redisscripts.internal.client.node.Node;
import io.github.redisscripts.internal.client.protocol.HashSlots;
import io.github.redisscripts.internal.client.protocol.Result.NotSent;
import io.github.redisscripts.internal.client.protocol.Route;
import io.github.redisscripts.internal.client.settings.Address;
import io.github.redisscripts.internal.client.settings.Layout;
import io.github.redisscripts.internal.client.settings.ServerSettings;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;

/** Finds the connection for a command, by the topology of one running connection factory. */
public final class Router {

    private static final NotSent NO_READER = NotSent.unavailable("no node matched the application's ReadFrom");
    private static final NotSent NOT_SERVED = NotSent.unavailable("no master served the key's slot");

    public static final NotSent NO_LONGER_MASTER = NotSent.refused(
            "its node is no longer the master that onEachMaster found. Call onEachMaster again, and start over");

    private final Dialer dialer;
    private final Topology topology;
    private final Backoff discovery;
    private final Disposable renewals;

    public Router(ServerSettings settings, Dialer.Context context) {
        this.dialer = new Dialer(settings, context);
        this.topology = topologyOf(settings.layout(), dialer, context.proxy());
        this.discovery = new Backoff(dialer, dialer.waiting().newSignal(), topology::refresh);
        this.renewals = settings.credentialChanges()
                .subscribe(
                        change -> dialer.noteCredentialsChanged(),
                        ex -> Topology.logger.warn("The Redis credentials could not be renewed", ex));
        topology.timer.start();
    }

    private static Topology topologyOf(Layout layout, Dialer dialer, boolean proxy) {
        if (layout instanceof Layout.Standalone standalone) {
            return new StandaloneTopology(dialer, standalone.address(), proxy);
        }
        if (layout instanceof Layout.Cluster cluster) {
            return new ClusterTopology(dialer, cluster);
        }
        return layout instanceof Layout.Sentinel sentinel
                ? new SentinelTopology(dialer, sentinel)
                : new ReplicaTopology(dialer);
    }

    /** False once the connection factory has been stopped or restarted. */
    public boolean isCurrent() {
        return topology.settings.isCurrent().getAsBoolean();
    }

    /** Every node. While the nodes are not known, a single member whose route gives the reason. */
    public List<Member> members(long waitMark) {
        List<Member> members = topology.members(node -> routeTo(node, Lane.SHARED, waitMark));
        if (!members.isEmpty()) {
            return members;
        }
        NotSent reason = undiscovered(waitMark);
        return List.of(new Member(topology.name(), true, true, () -> reason));
    }

    public Route route(Destination to, long waitMark) {
        Address redirect = to.redirect();
        if (redirect != null) {
            return routeTo(topology.nodes.node(redirect, true), to.lane(), waitMark);
        }
        Shard shard = topology.shardOf(to.slot());
        if (shard == null) {
            return undiscovered(waitMark);
        }
        if (to.mayUseReplica()) {
            return routeRead(shard, to.lane(), waitMark);
        }
        NotSent held = topology.writesHeld();
        return held != null ? held.until(topology.changed) : routeTo(shard.master(), to.lane(), waitMark);
    }

    /** Asks the servers for the topology. The future gives the reason if none of them could say, and otherwise null. */
    public CompletableFuture<@Nullable NotSent> refresh() {
        return topology.refresh();
    }

    /** The masters that have keys, as last read. None while a slot lacks its master, as in the middle of a failover. */
    public List<Address> masters() {
        if (!topology.servesAllSlots()) {
            return List.of();
        }
        return topology.masters().stream()
                .map(Node::address)
                .sorted(Comparator.comparing(Address::toString))
                .toList();
    }

    /** The route to one of the {@link #masters}, as long as that node is a master. */
    public Route routeToMaster(Address master, Lane lane, long waitMark) {
        if (!topology.isKnown()) {
            return undiscovered(waitMark);
        }
        return topology.masters().stream()
                .filter(node -> node.address().equals(master))
                .findFirst()
                .map(node -> routeTo(node, lane, waitMark))
                .orElse(NO_LONGER_MASTER);
    }

    public Node.Lease lease(int slot, @Nullable Address redirect, long waitNanos, BooleanSupplier refusing) {
        Shard shard = topology.shardOf(slot);
        Node master = shard != null ? shard.master() : null;
        Node node = redirect != null ? topology.nodes.node(redirect, true) : master;
        if (node == null) {
            return this::undiscovered;
        }
        NotSent excluded = topology.excluded(node);
        if (excluded != null) {
            return waitMark -> excluded;
        }
        return node.pool().take(waitNanos, (connector, waitMark) -> {
            if (refusing.getAsBoolean() || dialer.isClosed()) {
                return NotSent.SHUTTING_DOWN;
            }
            NotSent held = topology.writesHeld();
            return held != null ? held.until(topology.changed) : routeTo(connector, waitMark);
        });
    }

    private NotSent undiscovered(long waitMark) {
        if (topology.isKnown()) {
            requestRefresh();
            return NOT_SERVED.until(topology.changed);
        }
        return discovery.status(waitMark);
    }

    private Route routeRead(Shard shard, Lane lane, long waitMark) {
        List<Node> readers = shard.readers();
        int first = shard.inOrder() || readers.isEmpty()
                ? 0
                : ThreadLocalRandom.current().nextInt(readers.size());
        NotSent reason = NO_READER.until(topology.changed);
        boolean unproved = false;
        long shortestOutage = Long.MAX_VALUE;
        for (int i = 0; i < readers.size(); i++) {
            Node reader = readers.get((first + i) % readers.size());
            NotSent excluded = topology.excluded(reader);
            if (excluded != null) {
                reason = excluded;
                continue;
            }
            Connector connector = reader.connector(reader == shard.master() ? lane : lane.onReplica());
            Route route = routeTo(connector, waitMark);
            if (route instanceof NodeConnection connection) {
                if (connection.hasData()) {
                    return connection;
                }
                unproved = true;
            } else {
                reason = (NotSent) route;
                shortestOutage = Math.min(shortestOutage, reason.outageNanos());
                // A preferred node is waited for only until it has failed once.
                if (reason.isPending() && !connector.hasFailed()) {
                    return reason;
                }
            }
        }
        if (unproved) {
            return routeTo(shard.master(), lane, waitMark);
        }
        requestRefresh();
        // Any of several readers may be the first to come back.
        return readers.size() > 1
                ? reason.until(null).afterOutageOf(Math.min(shortestOutage, reason.outageNanos()))
                : reason;
    }

    private Route routeTo(Node node, Lane lane, long waitMark) {
        NotSent excluded = topology.excluded(node);
        return excluded != null ? excluded : routeTo(node.connector(lane), waitMark);
    }

    private Route routeTo(Connector connector, long waitMark) {
        Route route = connector.route(waitMark);
        if (route instanceof NodeConnection connection) {
            SilenceWatch silence = connection.silence();
            return silence.isSwamped() || (silence.isStalled() && topology.hasFailover())
                    ? connector.notAnswering(connection)
                    : route;
        }
        // A frozen node accepts a connection and then says nothing, so a pending connection also prompts a refresh.
        requestRefresh();
        return route;
    }

    public void requestRefresh() {
        topology.timer.request();
    }

    public CompletableFuture<?> close() {
        renewals.dispose();
        return dialer.close();
    }

    /**
     * Where a command should go.
     *
     * @param slot the Cluster slot of its keys, or {@link HashSlots#NONE}
     * @param mayUseReplica whether the application's {@code ReadFrom} chooses the node
     * @param redirect the node that a {@code MOVED} or an {@code ASK} named, or null
     */
    public record Destination(
            int slot, boolean mayUseReplica, @Nullable Address redirect, Lane lane) {}

    /**
     * A node as health checks and preloading see it.
     *
     * @param name its address; for a master that may move, just {@code master}
     * @param servesCalls whether calls fail without it: it is a master, and in a cluster one with slots
     * @param connection gives the route to it, starting to connect if need be
     */
    public record Member(String name, boolean master, boolean servesCalls, Supplier<Route> connection) {}
}
