package io.github.redisscripts.transport;

import io.github.redisscripts.transport.settings.Address;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** One server, and the library's connections to it: one for each lane in use, and a pool for transactions. */
final class Node {

    private static final int POOL_SIZE = 8;

    private static final Result.NotSent POOL_IN_USE =
            new Result.NotSent(Obstacle.PREPARING, "all " + POOL_SIZE + " connections for transactions were in use");

    private final Address address;
    private final Function<Lane, Connector> connectors;
    private final Connector shared;
    private final Map<Lane, Connector> lanes = new ConcurrentHashMap<>();
    private final List<Connector> pool;
    private volatile long latency = Long.MAX_VALUE;

    Node(Address address, Function<Lane, Connector> creation) {
        this.address = address;
        // Whatever silenced one connection, such as a firewall, has probably silenced the idle ones too.
        this.connectors = lane -> creation.apply(lane).onSilence(() -> forEachConnection(NodeConnection::retire));
        this.shared = connectors.apply(Lane.SHARED);
        this.pool = Stream.generate(() -> connectors.apply(Lane.EXCLUSIVE))
                .limit(POOL_SIZE)
                .toList();
    }

    Address address() {
        return address;
    }

    Connector shared() {
        return shared;
    }

    @SuppressWarnings("ReferenceEquality") // Only a shortcut for the usual case.
    Connector connector(Lane lane) {
        return lane == Lane.SHARED ? shared : lanes.computeIfAbsent(lane, connectors);
    }

    /** A connection from the pool, which grows by one when all that are open are in use. */
    Route borrow(long since) {
        Connector spare = null;
        for (Connector connector : pool) {
            NodeConnection connection = connector.usable();
            if (connection != null && connection.claim()) {
                return connection;
            }
            if (connection == null && spare == null) {
                spare = connector;
            }
        }
        Route route = spare != null ? spare.route(since) : POOL_IN_USE;
        return route instanceof NodeConnection connection && !connection.claim() ? POOL_IN_USE : route;
    }

    boolean isStalled() {
        return connectors().anyMatch(Connector::isStalled);
    }

    /** The time that the last {@link #measureLatency} took, in nanoseconds. */
    long latency() {
        return latency;
    }

    void measureLatency() {
        if (!shared.isStalled()) {
            shared.connected().thenRun(() -> {
                long started = System.nanoTime();
                shared.ask("PING")
                        .thenAccept(pong ->
                                latency = pong instanceof Result.Value ? System.nanoTime() - started : Long.MAX_VALUE);
            });
        }
    }

    void forEachConnection(Consumer<NodeConnection> action) {
        connectors().forEach(connector -> connector.withConnection(action));
    }

    void dispose(Consumer<NodeConnection> how) {
        connectors().forEach(connector -> connector.dispose(how));
    }

    private Stream<Connector> connectors() {
        return Stream.of(List.of(shared), lanes.values(), pool).flatMap(Collection::stream);
    }
}
