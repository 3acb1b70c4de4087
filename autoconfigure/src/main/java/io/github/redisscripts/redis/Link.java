package io.github.redisscripts.redis;

import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.RedisConnectionException;
import io.lettuce.core.RedisException;
import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.cluster.api.StatefulRedisClusterConnection;
import io.lettuce.core.protocol.CommandType;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;

/** A Lettuce connection, and our commands on it that have not ended. */
final class Link {

    /** Lettuce keeps an abandoned command until Redis answers or reconnects. This many close the link until then. */
    private static final int MAX_ABANDONED = 1_000;

    /** A link that is not told of its disconnect, as over a master and replicas, opens again after this long. */
    private static final long MAX_CLOSING = TimeUnit.MILLISECONDS.toNanos(100);

    private final StatefulConnection<byte[], byte[]> connection;
    private final Lease lease;
    private final String host;
    private final boolean mayUseReplica;
    private final Queue<OnceCommand> unanswered = new ConcurrentLinkedQueue<>();
    private final Outbox outbox;
    private final AtomicInteger abandoned = new AtomicInteger();
    private final AtomicBoolean probing = new AtomicBoolean();
    private volatile @Nullable Deadline closing;

    Link(StatefulConnection<byte[], byte[]> connection, Lease lease, String host, boolean mayUseReplica) {
        this.connection = connection;
        this.lease = lease;
        this.outbox = new Outbox(connection);
        this.host = host;
        this.mayUseReplica = mayUseReplica;
    }

    static RedisException connectionLost() {
        return new RedisConnectionException("The connection was lost");
    }

    static String explain(Throwable cause) {
        Throwable root = NestedExceptionUtils.getMostSpecificCause(cause);
        return "the connection failed ("
                + Objects.requireNonNullElse(root.getMessage(), root.getClass().getSimpleName()) + ")";
    }

    Lease lease() {
        return lease;
    }

    String host() {
        return host;
    }

    boolean mayUseReplica() {
        return mayUseReplica;
    }

    boolean routesByKey() {
        return connection instanceof StatefulRedisClusterConnection;
    }

    boolean isOver(Object other) {
        return connection == other;
    }

    boolean isClosedForGood() {
        return connection instanceof RedisChannelHandler<?, ?> handler && handler.isClosed();
    }

    /**
     * Whether to hand Lettuce a command now. While Redis is away calls wait with us, where one that times out leaves
     * nothing behind, rather than in Lettuce's buffer.
     */
    boolean isReady(byte @Nullable [] routingKey) {
        Deadline closed = closing;
        if (closed != null && closed.nanos() - System.nanoTime() > 0) {
            return false;
        }
        // A Cluster connection's own state is that of one arbitrary node.
        if (!routesByKey() && !connection.isOpen()) {
            return false;
        }
        if (abandoned.get() >= MAX_ABANDONED) {
            probe(routingKey);
            return false;
        }
        return !(connection instanceof StatefulRedisConnection<?, ?> single && single.isMulti());
    }

    void send(OnceCommand command) {
        // A Cluster connection may block when it is given several commands.
        boolean inCompany = !unanswered.isEmpty() && !routesByKey();
        remember(command);
        if (inCompany) {
            outbox.add(command);
            outbox.flush();
            return;
        }
        try {
            connection.dispatch(command);
        } catch (RuntimeException ex) {
            command.fail(ex);
        }
    }

    /** Sends the commands in order, and leaves the work to the event loop. */
    void stream(List<OnceCommand> commands) {
        for (OnceCommand command : commands) {
            remember(command);
            outbox.add(command);
        }
        outbox.flush();
    }

    /** Hands Lettuce the commands now and together, so that they go to one node with one flush. */
    void send(List<? extends OnceCommand> commands) {
        commands.forEach(this::remember);
        try {
            connection.dispatch(commands);
        } catch (RuntimeException ex) {
            commands.forEach(command -> command.fail(ex));
        }
    }

    /** Lettuce reports a reset while it still calls the connection open. What was sent then would have an unknown fate. */
    void broken() {
        closing = Deadline.after(MAX_CLOSING);
    }

    /** Ends every command now, so that none waits for a reconnect that may never come. */
    void disconnected() {
        for (OnceCommand command : List.copyOf(unanswered)) {
            command.fail(connectionLost());
        }
        abandoned.set(0);
        closing = null;
    }

    /** Called on the event loop, for each reply. */
    void heard() {
        outbox.noteReply();
        if (abandoned.get() != 0) {
            abandoned.set(0);
        }
    }

    void countAbandoned() {
        abandoned.incrementAndGet();
    }

    private void remember(OnceCommand command) {
        lease.retain();
        unanswered.add(command);
        if (command.isDone()) {
            // Abandoned before it got here.
            forget(command);
        }
    }

    void forget(OnceCommand command) {
        if (unanswered.remove(command)) {
            lease.release();
        }
    }

    private void probe(byte @Nullable [] key) {
        if (probing.compareAndSet(false, true)) {
            PlainCommand ping =
                    new PlainCommand(
                            this, mayUseReplica ? CommandType.EVALSHA_RO : PlainCommand.TO_MASTER, Resp.words("PING")) {
                        @Override
                        byte @Nullable [] routingKey() {
                            return key;
                        }
                    };
            ping.onComplete((reply, cause) -> probing.set(false));
            send(ping);
        }
    }
}
