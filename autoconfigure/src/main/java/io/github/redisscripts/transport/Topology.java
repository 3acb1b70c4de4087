package io.github.redisscripts.transport;

import io.github.redisscripts.transport.settings.Address;
import io.github.redisscripts.transport.settings.Layout;
import io.github.redisscripts.transport.settings.ServerSettings;
import io.lettuce.core.ReadFrom;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;

/** Knows which node serves what, keeps that up to date, and routes commands by it. */
abstract sealed class Topology permits StandaloneTopology, ReplicaTopology, SentinelTopology, ClusterTopology {

    private static final Log logger = LogFactory.getLog(Topology.class);

    private static final long TICK_MILLIS = 100;
    private static final long SETTLE_MILLIS = 300;
    private static final long MIN_REFRESH_GAP = TimeUnit.MILLISECONDS.toNanos(250);
    private static final long MAX_REFRESH_GAP = TimeUnit.SECONDS.toNanos(30);

    private static final Result.NotSent NOT_ANSWERING =
            new Result.NotSent(Obstacle.UNAVAILABLE, "Redis was not answering");
    private static final Result.NotSent NO_READER =
            new Result.NotSent(Obstacle.UNAVAILABLE, "no node matched the application's ReadFrom");

    final ServerSettings settings;
    final Dialer dialer;

    private final Map<NodeId, Node> nodes = new ConcurrentHashMap<>();
    private final Backoff discovery;
    private final List<Runnable> cleanUps = new CopyOnWriteArrayList<>();
    private volatile boolean refreshWanted;
    private volatile long refreshedAt = System.nanoTime();

    Topology(ServerSettings settings, Dialer dialer) {
        this.settings = settings;
        this.dialer = dialer;
        this.discovery = new Backoff(dialer, this::refresh);
    }

    static Topology start(ServerSettings settings, boolean proxy, Runnable onChange) {
        Dialer dialer = new Dialer(settings, onChange);
        Layout layout = settings.layout();
        Topology topology;
        if (layout instanceof Layout.Standalone standalone) {
            topology = new StandaloneTopology(settings, dialer, standalone.address(), proxy);
        } else if (layout instanceof Layout.Cluster cluster) {
            topology = new ClusterTopology(settings, dialer, cluster);
        } else if (layout instanceof Layout.Sentinel sentinel) {
            topology = new SentinelTopology(settings, dialer, sentinel);
        } else {
            topology = new ReplicaTopology(settings, dialer);
        }
        Future<?> ticks = dialer.timer()
                .scheduleWithFixedDelay(topology::safeTick, TICK_MILLIS, TICK_MILLIS, TimeUnit.MILLISECONDS);
        Disposable renewals = settings.credentialChanges()
                .subscribe(
                        change -> dialer.renewAll(),
                        ex -> logger.warn("The Redis credentials could not be renewed", ex));
        topology.cleanUps.addAll(List.of(() -> ticks.cancel(false), renewals::dispose));
        return topology;
    }

    /** The shard that serves a slot, or null while that is not known. */
    abstract @Nullable Shard shardOf(int slot);

    /** Every node, or none while they are not known. */
    abstract List<Member> members(long since);

    /** Asks the servers for the topology. The future gives the reason if none of them could say, and otherwise null. */
    abstract CompletableFuture<? extends @Nullable Route> refresh();

    Purpose purposeOf(boolean master, Lane lane) {
        if (lane.equals(Lane.REPLICA_READS)) {
            return Purpose.REPLICA;
        }
        return master ? Purpose.MASTER : Purpose.SERVER;
    }

    /** How reports name the servers before any is known. */
    String name() {
        return "master";
    }

    /** Whether another node can take over from one that does not answer, so that calls had better wait than be sent. */
    boolean hasFailover() {
        return true;
    }

    /** Why nothing may be written to a master now, or null. */
    Result.@Nullable NotSent writesHeld() {
        return null;
    }

    final Route route(Destination to, long since) {
        Address redirect = to.redirect();
        if (redirect != null) {
            return routeTo(node(redirect, true), to.lane(), since);
        }
        Shard shard = shardOf(to.slot());
        if (shard == null) {
            return undiscovered(since);
        }
        if (to.mayUseReplica()) {
            return routeRead(shard, to.lane(), since);
        }
        Result.NotSent held = writesHeld();
        return held != null ? held : routeTo(shard.master(), to.lane(), since);
    }

    Result.NotSent undiscovered(long since) {
        return discovery.status(since);
    }

    private Route routeRead(Shard shard, Lane lane, long since) {
        List<Node> readers = shard.readers();
        int first = shard.inOrder() || readers.isEmpty()
                ? 0
                : ThreadLocalRandom.current().nextInt(readers.size());
        Route route = NO_READER;
        for (int i = 0; i < readers.size(); i++) {
            Node reader = readers.get((first + i) % readers.size());
            Lane readLane = reader == shard.master() ? lane : Lane.REPLICA_READS;
            route = routeTo(reader, readLane, since);
            // A preferred node is waited for only until it has failed once.
            if (!(route instanceof Result.NotSent notSent)
                    || (notSent.isPending() && !reader.connector(readLane).hasFailed())) {
                return route;
            }
        }
        requestRefresh();
        return route;
    }

    final Route routeTo(Node node, Lane lane, long since) {
        boolean exclusive = lane.equals(Lane.EXCLUSIVE);
        Route route = exclusive ? node.borrow(since) : node.connector(lane).route(since);
        if (route instanceof NodeConnection connection) {
            SilenceWatch silence = connection.silence();
            return !exclusive && (silence.isSwamped() || (silence.isStalled() && hasFailover()))
                    ? NOT_ANSWERING
                    : route;
        }
        // A frozen node accepts a connection and then says nothing, so a pending one is a sign too.
        requestRefresh();
        return route;
    }

    final Member member(String name, Node node, boolean master, boolean servesCalls, long since) {
        return new Member(name, master, servesCalls, () -> routeTo(node, Lane.SHARED, since));
    }

    /** The members of a topology with one master, which may move. Replicas count only if they get calls. */
    final List<Member> membersOf(@Nullable Shard shard, long since) {
        if (shard == null) {
            return List.of();
        }
        List<Member> members = new ArrayList<>(List.of(member(name(), shard.master(), true, true, since)));
        shard.replicas()
                .forEach(replica -> members.add(member(replica.address().toString(), replica, false, false, since)));
        return members;
    }

    /** A server that changes its role becomes another node, because its connections were made for the old role. */
    final Node node(Address address, boolean master) {
        return nodes.computeIfAbsent(
                new NodeId(address, master),
                id -> new Node(
                        address, lane -> new Connector(dialer, address, settings.login(), purposeOf(master, lane))));
    }

    final Shard shard(Address master, List<Address> replicas) {
        ReadFrom readFrom = settings.readFrom();
        List<Node> replicaNodes = readFrom == null
                ? List.of()
                : replicas.stream().map(replica -> node(replica, false)).toList();
        Node masterNode = node(master, true);
        if (ReadFrom.LOWEST_LATENCY.equals(readFrom)) {
            masterNode.measureLatency();
            replicaNodes.forEach(Node::measureLatency);
        }
        return Shard.of(masterNode, replicaNodes, readFrom);
    }

    /**
     * Forgets nodes. Their connections are closed once the commands on them have ended.
     *
     * @param presumedDead whether to close them sooner if they stop answering
     */
    final void retire(Predicate<Node> gone, boolean presumedDead) {
        nodes.values().removeIf(node -> {
            boolean retired = gone.test(node);
            if (retired) {
                node.dispose(connection -> {
                    connection.retire();
                    if (presumedDead) {
                        connection.silence().closeWhenStalled();
                    }
                });
            }
            return retired;
        });
    }

    /** Says that the topology may have changed. It is read again within a few hundred milliseconds. */
    final void requestRefresh() {
        if (!refreshWanted) {
            refreshWanted = true;
        }
    }

    /** How long the topology goes unread while nothing suggests a change. */
    long maxRefreshGap() {
        return MAX_REFRESH_GAP;
    }

    private void safeTick() {
        try {
            tick();
        } catch (RuntimeException ex) {
            // An exception would end the ticks for good.
            logger.warn("Could not look after the connections to Redis", ex);
        }
    }

    void tick() {
        nodes.values().forEach(node -> node.shared().maintain());
        long age = System.nanoTime() - refreshedAt;
        if (age > maxRefreshGap()
                || (age > MIN_REFRESH_GAP
                        && (refreshWanted || nodes.values().stream().anyMatch(Node::isStalled)))) {
            refreshWanted = false;
            refreshedAt = System.nanoTime();
            // Not waited for: a frozen node must not delay the next refresh.
            refresh();
        }
    }

    /** Completes with null at the first success, or with the first failure once all have failed. */
    static CompletableFuture<Result.@Nullable NotSent> anySuccess(
            List<CompletableFuture<Result.@Nullable NotSent>> tries) {
        CompletableFuture<Result.@Nullable NotSent> outcome = new CompletableFuture<>();
        List<CompletableFuture<Void>> counted = tries.stream()
                .map(one -> one.thenAccept(failure -> {
                    if (failure == null) {
                        outcome.complete(null);
                    }
                }))
                .toList();
        CompletableFuture.allOf(counted.toArray(CompletableFuture<?>[]::new))
                .thenRun(() -> outcome.complete(tries.get(0).join()));
        return outcome;
    }

    /**
     * As {@link #anySuccess}, for answers that add up or may disagree. After the first success it gives the others a moment,
     * so that the first calls do not go by the word of whichever server was quickest.
     */
    final CompletableFuture<Result.@Nullable NotSent> settling(
            List<CompletableFuture<Result.@Nullable NotSent>> tries, Runnable settle) {
        return anySuccess(tries)
                .thenCompose(failure -> failure != null
                        ? CompletableFuture.completedFuture(failure)
                        : CompletableFuture.allOf(tries.toArray(CompletableFuture<?>[]::new))
                                .completeOnTimeout(null, SETTLE_MILLIS, TimeUnit.MILLISECONDS)
                                .thenApply(done -> {
                                    settle.run();
                                    return null;
                                }));
    }

    final CompletableFuture<?> close() {
        cleanUps.forEach(Runnable::run);
        return dialer.close();
    }

    private record NodeId(Address address, boolean master) {}
}
