package io.github.redisscripts.internal.client.topology;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.internal.client.connection.Dialer;
import io.github.redisscripts.internal.client.connection.NodeConnection;
import io.github.redisscripts.internal.client.node.Connector;
import io.github.redisscripts.internal.client.node.Lane;
import io.github.redisscripts.internal.client.node.Node;
import io.github.redisscripts.internal.client.protocol.HashSlots;
import io.github.redisscripts.internal.client.protocol.Result;
import io.github.redisscripts.internal.client.protocol.Result.NotSent;
import io.github.redisscripts.internal.client.protocol.Route;
import io.github.redisscripts.internal.client.settings.Address;
import io.github.redisscripts.internal.client.settings.Layout;
import io.github.redisscripts.internal.client.timing.WarningThrottle;
import io.lettuce.core.cluster.ClusterClientOptions;
import io.netty.util.NetUtil;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Routes by slot. It asks several nodes at once and takes each answer as it comes, so a frozen node delays nothing. */
final class ClusterTopology extends Topology {

    private static final int NODES_TO_ASK = 3;

    /** After this many older views in a row, the cluster is taken to have restarted with a lower epoch. */
    private static final int MAX_OLDER_VIEWS = 10;

    /** How long the vote waits for seeds that are silent, unless most seeds agree. */
    private static final Duration VOTE_TIME = Duration.ofSeconds(3);

    private static final NotSent FILTERED_OUT = NotSent.unavailable("the application's nodeFilter excludes its node");

    private final Layout.Cluster layout;

    /** Unlike the cluster's nodes, a seed is asked whatever cluster it belongs to. It gets no calls. */
    private final List<Node> seeds;

    private final SeedVote vote;
    private final WarningThrottle tieWarnings;
    private final ClusterSuccession succession;
    private volatile @Nullable View view;
    private volatile boolean byHostname;
    private int olderViews;

    ClusterTopology(Dialer dialer, Layout.Cluster layout) {
        super(dialer);
        this.layout = layout;
        this.byHostname = layout.naming() == Layout.Naming.HOSTNAME;
        this.seeds = layout.seeds().stream()
                .distinct()
                .map(seed -> new Node(dialer, serverAt(seed, null), lane -> Dialer.Purpose.SERVER))
                .toList();
        this.vote = new SeedVote(seeds.size());
        this.tieWarnings = new WarningThrottle(Duration.ofMinutes(1), dialer.now());
        this.succession = new ClusterSuccession(seeds.size());
    }

    @Override
    @Nullable Shard shardOf(int slot) {
        View current = view;
        if (current == null) {
            return null;
        }
        return current.bySlot.get(
                slot == HashSlots.NONE ? ThreadLocalRandom.current().nextInt(HashSlots.COUNT) : slot);
    }

    @Override
    boolean servesAllSlots() {
        View current = view;
        return current != null && current.bySlot.stream().allMatch(Objects::nonNull);
    }

    @Override
    List<Node> masters() {
        View current = view;
        return current != null ? current.masters : List.of();
    }

    @Override
    boolean isKnown() {
        return view != null;
    }

    @Override
    @Nullable NotSent excluded(Node node) {
        View current = view;
        return current != null && !current.filteredOut.isEmpty() && current.filteredOut.contains(node.address())
                ? FILTERED_OUT.until(changed)
                : null;
    }

    /** A master that the filter excludes is still listed, so that health shows its slots to be down. */
    @Override
    List<Router.Member> members(Function<Node, Route> routing) {
        View current = view;
        if (current == null) {
            return List.of();
        }
        return current.nodes.entries().stream()
                .filter(entry -> entry.servesSlots() || !current.filteredOut.contains(entry.address()))
                .map(entry -> new Router.Member(
                        entry.address().toString(),
                        entry.isMaster(),
                        entry.servesSlots(),
                        () -> routing.apply(nodeOf(entry))))
                .toList();
    }

    @Override
    Dialer.Purpose purposeOf(boolean master, Lane lane) {
        return lane.replicaReads() ? Dialer.Purpose.CLUSTER_REPLICA : Dialer.Purpose.SERVER;
    }

    @Override
    Predicate<Result.Value> membershipOf(Address address) {
        return reply -> recognises(ClusterNodes.parse(reply.text(), address, byHostname), false);
    }

    @Override
    String name() {
        return "cluster";
    }

    @Override
    CompletableFuture<@Nullable NotSent> refresh() {
        return chosen() == null
                ? TopologyQueries.settling(askAll(seeds), VOTE_TIME, this::endVote)
                : TopologyQueries.settling(askAll(sources()), TopologyQueries.MOMENT, () -> null);
    }

    private List<CompletableFuture<@Nullable NotSent>> askAll(List<Node> sources) {
        return sources.stream()
                .map(node -> layout.naming() == Layout.Naming.SERVERS_CHOICE
                        ? queries.ask(node, this::noteNaming, "CLUSTER", "SLOTS")
                                .thenCompose(failure -> askForNodes(node))
                        : askForNodes(node))
                .toList();
    }

    private CompletableFuture<@Nullable NotSent> askForNodes(Node node) {
        return queries.ask(
                        node,
                        reply -> consider(ClusterNodes.parse(reply.text(), node.address(), byHostname), node),
                        "CLUSTER",
                        "NODES")
                .whenComplete((failure, ex) -> {
                    // A seed's name may lead to another node next time.
                    if (seeds.contains(node)) {
                        node.forEachConnection(NodeConnection::retire);
                    }
                });
    }

    /** Each range of slots lists its master third, and that starts with the endpoint that the servers prefer. */
    private void noteNaming(Result.Value slots) {
        if (slots.reply() instanceof List<?> ranges && !ranges.isEmpty()) {
            String endpoint = Result.Value.textOf(((List<?>) ((List<?>) ranges.get(0)).get(2)).get(0));
            byHostname = !endpoint.isEmpty()
                    && !NetUtil.isValidIpV4Address(endpoint)
                    && !NetUtil.isValidIpV6Address(endpoint);
        }
    }

    /** A few nodes that answer. The seeds are asked too when none is connected. */
    private List<Node> sources() {
        List<Node> known = new ArrayList<>(usableNodes(requireNonNull(view)).toList());
        known.removeIf(queries::isWaitingFor);
        Collections.shuffle(known);
        Map<Boolean, List<Node>> connected = known.stream()
                .collect(Collectors.partitioningBy(node -> node.shared().usable() != null));
        List<Node> ready = requireNonNull(connected.get(true));
        Stream<Node> some = Stream.concat(ready.stream(), requireNonNull(connected.get(false)).stream())
                .limit(NODES_TO_ASK);
        return (ready.isEmpty() ? Stream.concat(some, seeds.stream()) : some).toList();
    }

    private Node nodeOf(ClusterNodes.Entry entry) {
        return nodes.node(entry.address(), entry.isMaster());
    }

    /** The view in use, once it has slots. Until then the seeds vote. */
    private @Nullable ClusterNodes chosen() {
        View current = view;
        return current != null && current.nodes.hasSlots() ? current.nodes : null;
    }

    private synchronized void consider(ClusterNodes seen, Node source) {
        ClusterNodes inUse = chosen();
        if (inUse == null) {
            vote.add(source.address(), seen);
            if (vote.hasMajority()) {
                endVote();
            }
        } else if (!recognises(seen, seeds.contains(source))) {
            // The node has left the cluster since its handshake. The next handshake will refuse it.
            source.forEachConnection(NodeConnection::retire);
        } else if (seen.epoch() >= inUse.epoch() || ++olderViews >= MAX_OLDER_VIEWS) {
            adopt(seen);
        }
    }

    /** Returns the reason if there is a tie. */
    private synchronized @Nullable NotSent endVote() {
        if (chosen() != null) {
            return null;
        }
        ClusterNodes winner = vote.winner();
        if (winner != null) {
            adopt(winner);
            return null;
        }
        String reason = "the seeds belong to different clusters, and no cluster has more seeds than the others: "
                + vote.camps() + ". Correct spring.data.redis.cluster.nodes";
        tieWarnings.pass(dialer.now()).ifPresent(held -> logger.warn("No call is sent, because " + reason));
        return NotSent.refused(reason);
    }

    /** Whether a view is of the cluster in use. If it is of that cluster's successor, the successor is adopted. */
    private synchronized boolean recognises(ClusterNodes seen, boolean fromSeed) {
        ClusterNodes inUse = chosen();
        if (inUse == null || inUse.isSameClusterAs(seen)) {
            succession.noteAlive(seen);
            return true;
        }
        Set<String> known = seen.ids();
        boolean restIsDown = inUse.entries().stream()
                .allMatch(entry ->
                        known.contains(entry.id()) || nodeOf(entry).shared().hasFailed());
        if (succession.isConfirmedBy(seen, fromSeed, inUse, restIsDown, dialer.now())) {
            logger.warn(
                    "The known nodes of the Redis Cluster are gone. Calls now go to the cluster that its seeds or its last nodes form");
            succession.noteAlive(seen);
            nodes.retire(node -> true, true);
            adopt(seen);
            return true;
        }
        timer.request();
        return false;
    }

    private void adopt(ClusterNodes seen) {
        View old = view;
        olderViews = 0;
        List<@Nullable Shard> bySlot = new ArrayList<>(Collections.nCopies(HashSlots.COUNT, null));
        Set<Address> filteredOut = settings.options() instanceof ClusterClientOptions options
                ? seen.excludedBy(options.getNodeFilter())
                : Set.of();
        for (ClusterNodes.Entry entry : seen.masters()) {
            Shard shard = nodes.shard(
                    entry.address(),
                    seen.healthyReplicasOf(entry).stream()
                            .filter(replica -> !filteredOut.contains(replica))
                            .toList());
            entry.slots().stream().forEach(slot -> bySlot.set(slot, shard));
        }
        List<Node> masters = seen.masters().stream().map(this::nodeOf).toList();
        View adopted = new View(seen, masters, bySlot, filteredOut);
        view = adopted;
        // A failed master is kept until it has been replaced. A master that has only stepped down redirects its calls.
        List<ClusterNodes.Entry> alive = seen.entries().stream()
                .filter(entry -> !entry.failed() || entry.servesSlots())
                .toList();
        Set<Address> addresses = alive.stream().map(ClusterNodes.Entry::address).collect(Collectors.toSet());
        Set<Node> current = alive.stream().map(this::nodeOf).collect(Collectors.toSet());
        nodes.retire(node -> !addresses.contains(node.address()), true);
        nodes.retire(node -> !current.contains(node), false);
        // An idle application learns that a node has gone only by losing a connection, so every node gets a connection.
        usableNodes(adopted)
                .map(Node::shared)
                .filter(connector -> !connector.hasFailed())
                .forEach(Connector::connected);
        if (old != null && !mastersOf(old.nodes).equals(mastersOf(seen))) {
            logger.info("The masters of the Redis Cluster are now " + String.join(", ", mastersOf(seen)));
        }
        if (old == null || !old.bySlot.equals(bySlot) || !old.filteredOut.equals(filteredOut)) {
            dialer.waiting().wakeAll();
        }
    }

    private Stream<Node> usableNodes(View of) {
        return of.nodes.entries().stream()
                .filter(entry -> !entry.failed() && !of.filteredOut.contains(entry.address()))
                .map(this::nodeOf);
    }

    private static List<String> mastersOf(ClusterNodes nodes) {
        return nodes.masters().stream()
                .map(master -> master.address().toString())
                .sorted()
                .toList();
    }

    private record View(
            ClusterNodes nodes, List<Node> masters, List<@Nullable Shard> bySlot, Set<Address> filteredOut) {}
}
