package io.github.redisscripts.internal.client.topology;

import io.github.redisscripts.internal.client.connection.Dialer;
import io.github.redisscripts.internal.client.connection.Server;
import io.github.redisscripts.internal.client.node.Lane;
import io.github.redisscripts.internal.client.node.Node;
import io.github.redisscripts.internal.client.protocol.Result;
import io.github.redisscripts.internal.client.protocol.Route;
import io.github.redisscripts.internal.client.settings.Address;
import io.github.redisscripts.internal.client.settings.ServerSettings;
import io.github.redisscripts.internal.client.timing.WaitQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Knows which node serves which keys, and how to ask the servers again. */
abstract sealed class Topology permits StandaloneTopology, ReplicaTopology, SentinelTopology, ClusterTopology {

    static final Log logger = LogFactory.getLog("io.github.redisscripts.transport");

    private static final long MAX_REFRESH_GAP = TimeUnit.SECONDS.toNanos(30);

    final ServerSettings settings;
    final Dialer dialer;
    final TopologyQueries queries;
    final RefreshTimer timer;
    final NodeRegistry nodes = new NodeRegistry(this);

    /** Wakes the callers that only a change of the topology can help. */
    final WaitQueue.Signal changed;

    /** The only shard, or null while it is not known. A cluster has a shard for each master instead. */
    volatile @Nullable Shard shard;

    Topology(Dialer dialer) {
        this.settings = dialer.settings();
        this.dialer = dialer;
        this.queries = new TopologyQueries(dialer);
        this.timer = new RefreshTimer(this);
        this.changed = dialer.waiting().newSignal();
    }

    /** The shard that serves a slot, or null while that is not known. */
    @Nullable Shard shardOf(int slot) {
        return shard;
    }

    boolean servesAllSlots() {
        return isKnown();
    }

    /** The masters that serve keys. */
    List<Node> masters() {
        return Stream.ofNullable(shard).map(Shard::master).toList();
    }

    /** Asks the servers for the topology. The future gives the reason if none of them could say, and otherwise null. */
    abstract CompletableFuture<Result.@Nullable NotSent> refresh();

    Dialer.Purpose purposeOf(boolean master, Lane lane) {
        if (lane.replicaReads()) {
            return Dialer.Purpose.REPLICA;
        }
        return master ? Dialer.Purpose.MASTER : Dialer.Purpose.SERVER;
    }

    /** Tests a node's reply to {@code CLUSTER NODES} before the node is used; null if any server will do. */
    @Nullable Predicate<Result.Value> membershipOf(Address address) {
        return null;
    }

    /** How reports name the servers before any is known. */
    String name() {
        return "master";
    }

    /** Whether another node can take over from a node that does not answer, so that new calls should wait. */
    boolean hasFailover() {
        return true;
    }

    /** Why nothing may be written to a master now, or null. */
    Result.@Nullable NotSent writesHeld() {
        return null;
    }

    /** Why the application's settings forbid calls to a node, or null. */
    Result.@Nullable NotSent excluded(Node node) {
        return null;
    }

    /** Whether the servers have described themselves. A slot may still have no master. */
    boolean isKnown() {
        return shard != null;
    }

    /** Every node, or none while they are not known. Outside a cluster, replicas count only if they get calls. */
    List<Router.Member> members(Function<Node, Route> routing) {
        Shard current = shard;
        if (current == null) {
            return List.of();
        }
        List<Router.Member> members =
                new ArrayList<>(List.of(new Router.Member(name(), true, true, () -> routing.apply(current.master()))));
        current.replicas()
                .forEach(replica -> members.add(
                        new Router.Member(replica.address().toString(), false, false, () -> routing.apply(replica))));
        return members;
    }

    /** Logs a new master, and lets the callers that wait look for their routes again if anything has changed. */
    final void announce(@Nullable Shard old, Shard current) {
        if (old != null && old.master() != current.master()) {
            logger.info("The master of Redis is now " + current.master().address() + ", in place of "
                    + old.master().address());
        }
        if (!current.equals(old)) {
            dialer.waiting().wakeAll();
        }
    }

    /** How long the topology goes unread while nothing suggests a change. */
    long maxRefreshGap() {
        return MAX_REFRESH_GAP;
    }

    /** Runs ten times a second, on the timer's thread. */
    void tick() {}

    final Server serverAt(Address address, @Nullable Predicate<Result.Value> isMember) {
        return new Server(address, settings.login(), isMember, dialer.scheduler());
    }
}
