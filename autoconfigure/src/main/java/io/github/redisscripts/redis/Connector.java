package io.github.redisscripts.redis;

import io.lettuce.core.api.StatefulConnection;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisSocketConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/**
 * Gets connections from the application's factory. The factory blocks and takes a lock, so it is asked on a thread of
 * ours, and calls use the answer.
 */
final class Connector {

    private static final Log logger = LogFactory.getLog(Connector.class);

    /** How long an answer is used: the application may reset its shared connection, and a pool wants its own back. */
    private static final long TERM = TimeUnit.SECONDS.toNanos(1);

    private static final long RETRY_GAP = TimeUnit.MILLISECONDS.toNanos(20);

    private final LettuceConnectionFactory factory;
    private final Scheduler scheduler;
    private final Disconnects disconnects;
    private final ClusterRefresh refresh;
    private final AtomicBoolean asking = new AtomicBoolean();
    private volatile @Nullable Lease current;
    private volatile @Nullable Failure failure;
    private volatile long askAgainAt = System.nanoTime();
    private volatile boolean closed;

    Connector(LettuceConnectionFactory factory, Scheduler scheduler, Disconnects disconnects) {
        this.factory = factory;
        this.scheduler = scheduler;
        this.disconnects = disconnects;
        this.refresh = new ClusterRefresh(factory, scheduler);
    }

    /**
     * The connection for calls, which the caller must release; or null while it is being made.
     *
     * @param since when the caller began to wait
     * @throws Unreachable when a try to connect has failed since then
     */
    @Nullable Lease lease(long since, long now) {
        if (closed) {
            throw new Unreachable("the application is shutting down", null);
        }
        Lease lease = current;
        if (lease != null && lease.retain()) {
            if (now - askAgainAt > 0 && factory.getShareNativeConnection()) {
                ask();
            }
            return lease;
        }
        Failure last = failure;
        if (last != null && last.at() - since > 0) {
            throw new Unreachable(Link.explain(last.cause()), last.cause());
        }
        if (last == null || now - last.at() > RETRY_GAP) {
            ask();
        }
        return null;
    }

    /** As {@link #lease}, but waits for the connection. */
    Lease await(Deadline deadline) {
        long since = System.nanoTime();
        do {
            Lease lease = lease(since, System.nanoTime());
            if (lease != null) {
                return lease;
            }
        } while (deadline.pause());
        throw Unreachable.late();
    }

    /** A connection that nobody else uses until the caller releases it. */
    Lease dedicated(Deadline deadline) {
        CompletableFuture<Lease> borrowing = CompletableFuture.supplyAsync(this::borrow, scheduler::offload);
        if (!deadline.await(borrowing)) {
            borrowing.thenAccept(Lease::release);
            throw Unreachable.late();
        }
        try {
            return borrowing.join();
        } catch (CompletionException ex) {
            throw new Unreachable(Link.explain(ex), ex.getCause());
        }
    }

    /** Says that the connection is down, so that the factory may have a new one. */
    void doubt(long now) {
        if (askAgainAt - now < TERM - RETRY_GAP && factory.getShareNativeConnection()) {
            ask();
        }
    }

    void close() {
        closed = true;
    }

    private void ask() {
        if (asking.compareAndSet(false, true)) {
            scheduler.offload(() -> {
                try {
                    current = factory.getShareNativeConnection() ? shared() : borrowForTerm();
                    failure = null;
                } catch (RuntimeException ex) {
                    failure = new Failure(ex, System.nanoTime());
                    replaceShared(null);
                    current = null;
                } finally {
                    askAgainAt = System.nanoTime() + TERM;
                    asking.set(false);
                    scheduler.wake();
                }
            });
        }
    }

    private Lease shared() {
        try (RedisConnection handle = factory.getConnection()) {
            StatefulConnection<byte[], byte[]> connection = Lease.unwrap(handle);
            Lease lease = current;
            if (lease == null || lease.connection() != connection) {
                lease = new Lease(connection, address(), refresh::request, null);
                replaceShared(lease);
            }
            return lease;
        }
    }

    private void replaceShared(@Nullable Lease lease) {
        Lease old = current;
        if (old != null && factory.getShareNativeConnection()) {
            disconnects.forget(old);
        }
        if (lease != null) {
            disconnects.watch(factory.getRequiredNativeClient(), lease);
        }
    }

    // Concurrent calls share the borrowed connection, so that none needs a thread to wait for one.
    private Lease borrowForTerm() {
        Lease lease = borrow();
        scheduler.schedule(
                () -> {
                    current = null;
                    lease.release();
                },
                TERM);
        return lease;
    }

    private Lease borrow() {
        RedisConnection handle = factory.getConnection();
        try {
            // Spring gives a connection of its own to a pipeline, and keeps it until the handle is closed.
            handle.openPipeline();
            StatefulConnection<byte[], byte[]> connection = Lease.unwrap(handle);
            handle.closePipeline();
            Lease lease = new Lease(connection, address(), refresh::request, done -> giveBack(done, handle));
            disconnects.watch(factory.getRequiredNativeClient(), lease);
            return lease;
        } catch (RuntimeException ex) {
            handle.close();
            throw ex;
        }
    }

    private void giveBack(Lease lease, RedisConnection handle) {
        disconnects.forget(lease);
        scheduler.offload(() -> {
            try {
                handle.close();
            } catch (RuntimeException ex) {
                logger.debug("Could not give a connection back to its factory", ex);
            }
        });
    }

    /** How reports name the server, before more is known of it. */
    String address() {
        RedisSocketConfiguration socket = factory.getSocketConfiguration();
        if (socket != null) {
            return socket.getSocket();
        }
        if (factory.isClusterAware()) {
            return "cluster";
        }
        boolean foundByLettuce = factory.isRedisSentinelAware()
                || factory.getClientConfiguration().getReadFrom().isPresent();
        return foundByLettuce ? "master" : factory.getHostName() + ":" + factory.getPort();
    }

    private record Failure(RuntimeException cause, long at) {}
}
