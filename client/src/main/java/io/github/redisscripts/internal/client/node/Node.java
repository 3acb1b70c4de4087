package io.github.redisscripts.internal.client.node;

import io.github.redisscripts.internal.client.connection.ConnectionCounts;
import io.github.redisscripts.internal.client.connection.Dialer;
import io.github.redisscripts.internal.client.connection.NodeConnection;
import io.github.redisscripts.internal.client.connection.Server;
import io.github.redisscripts.internal.client.protocol.Result;
import io.github.redisscripts.internal.client.protocol.Route;
import io.github.redisscripts.internal.client.settings.Address;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One server, and the library's connections to it: one for each lane in use, and a pool for transactions. */
public final class Node {

    private final Address address;
    private final Function<Lane, Connector> creation;
    private final Connector shared;
    private final Map<Lane, Connector> lanes = new ConcurrentHashMap<>();
    private final Pool pool;
    private volatile @Nullable Consumer<NodeConnection> disposal;
    private volatile long latency = Long.MAX_VALUE;

    public Node(Dialer dialer, Server server, Function<Lane, Dialer.Purpose> purposes) {
        this.address = server.address();
        this.creation = lane -> new Connector(
                dialer, server, purposes.apply(lane), lane.serial(), () -> forEachConnection(NodeConnection::retire));
        this.shared = creation.apply(Lane.SHARED);
        this.pool = new Pool(dialer.poolSize(), () -> creation.apply(Lane.SHARED), dialer.counts());
    }

    public Address address() {
        return address;
    }

    public Connector shared() {
        return shared;
    }

    @SuppressWarnings("ReferenceEquality") // Only a shortcut for the usual case.
    public Connector connector(Lane lane) {
        if (lane == Lane.SHARED) {
            return shared;
        }
        Connector connector = lanes.computeIfAbsent(lane, creation);
        // A caller may have found this node just before it was disposed of.
        Consumer<NodeConnection> late = disposal;
        if (late != null) {
            connector.dispose(late);
        }
        return connector;
    }

    public Pool pool() {
        return pool;
    }

    public boolean isStalled() {
        return connectors().anyMatch(Connector::isStalled);
    }

    /** The time that the last {@link #measureLatency} took, in nanoseconds. */
    public long latency() {
        return latency;
    }

    public void measureLatency() {
        if (!shared.isStalled()) {
            shared.connected().thenRun(() -> {
                long started = System.nanoTime();
                shared.ask("PING")
                        .thenAccept(pong ->
                                latency = pong instanceof Result.Value ? System.nanoTime() - started : Long.MAX_VALUE);
            });
        }
    }

    public void forEachConnection(Consumer<NodeConnection> action) {
        connectors().forEach(connector -> connector.withConnection(action));
    }

    public void dispose(Consumer<NodeConnection> how) {
        disposal = how;
        connectors().forEach(connector -> connector.dispose(how));
    }

    private Stream<Connector> connectors() {
        return Stream.of(List.of(shared), lanes.values(), pool.connectors).flatMap(Collection::stream);
    }

    /**
     * A node's connections for transactions. Callers get them in the order in which they ask, and each returned
     * connection wakes one caller.
     */
    public static final class Pool {

        private final List<Connector> connectors;
        private final Deque<Connector> free;
        private final Semaphore permits;
        private final ConnectionCounts counts;
        private final Result.NotSent inUse;

        Pool(int size, Supplier<Connector> creation, ConnectionCounts counts) {
            this.connectors = Stream.generate(creation).limit(size).toList();
            this.free = new ConcurrentLinkedDeque<>(connectors);
            this.permits = new Semaphore(size, true);
            this.counts = counts;
            this.inUse = Result.NotSent.preparing(
                    "all " + size + " connections of redis-scripts.transaction-connections were in use");
        }

        /**
         * Blocks until a connection is free. After a timeout, the lease's route says that the pool was in use.
         *
         * @param routing checks the connector against the topology, which may have changed during the wait
         */
        public Lease take(long waitNanos, BiFunction<Connector, Long, Route> routing) {
            if (!acquire(waitNanos)) {
                return waitMark -> inUse;
            }
            Connector connector = free.removeFirst();
            return new Lease() {

                private @Nullable NodeConnection connection;

                @Override
                public Route route(long waitMark) {
                    letGo();
                    Route route = routing.apply(connector, waitMark);
                    if (route instanceof NodeConnection leased) {
                        leased.setLeased(true);
                        connection = leased;
                    }
                    return route;
                }

                @Override
                public boolean isGranted() {
                    return true;
                }

                @Override
                public void close() {
                    letGo();
                    // Open connections go first, so that the pool grows only when all of them are in use.
                    if (connector.usable() != null) {
                        free.addFirst(connector);
                    } else {
                        free.addLast(connector);
                    }
                    permits.release();
                }

                private void letGo() {
                    if (connection != null) {
                        connection.setLeased(false);
                        connection = null;
                    }
                }
            };
        }

        private boolean acquire(long waitNanos) {
            counts.waitingForPool.incrementAndGet();
            try {
                return permits.tryAcquire(waitNanos, TimeUnit.NANOSECONDS);
            } catch (InterruptedException ex) {
                Thread.currentThread().interrupt();
                return false;
            } finally {
                counts.waitingForPool.decrementAndGet();
            }
        }
    }

    /** One transaction's right to a connection of its own, until it is closed. */
    public interface Lease extends AutoCloseable {

        /** As {@code Transport.route}. */
        Route route(long waitMark);

        /**
         * False if the lease holds no connection, and its route only gives the reason. The caller should ask for a new
         * lease.
         */
        default boolean isGranted() {
            return false;
        }

        @Override
        default void close() {}
    }
}
