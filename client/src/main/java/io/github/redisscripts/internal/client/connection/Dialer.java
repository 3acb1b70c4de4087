package io.github.redisscripts.internal.client.connection;

import io.github.redisscripts.internal.client.protocol.Obstacle;
import io.github.redisscripts.internal.client.protocol.Result;
import io.github.redisscripts.internal.client.protocol.Result.NotSent;
import io.github.redisscripts.internal.client.protocol.Route;
import io.github.redisscripts.internal.client.settings.Login;
import io.github.redisscripts.internal.client.settings.ServerSettings;
import io.github.redisscripts.internal.client.timing.Scheduler;
import io.github.redisscripts.internal.client.timing.WaitQueue;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.protocol.ProtocolVersion;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.util.Assert;

/** Opens connections, logs in on them, and closes them all at the end. */
public final class Dialer {

    private static final long ANSWER_WAIT_SECONDS = 2;
    private static final long CLOSE_WAIT_SECONDS = 1;

    private final ServerSettings settings;
    private final Sockets sockets;
    private final Context context;
    private final Set<NodeConnection> open = ConcurrentHashMap.newKeySet();
    private final AtomicLong credentialChanges = new AtomicLong();

    /** Resolvers and credentials providers may block. Each connector dials once at a time, which limits the threads. */
    private final ExecutorService threads;

    private volatile boolean hasConnected;
    private volatile boolean closed;

    public Dialer(ServerSettings settings, Context context) {
        CustomizableThreadFactory factory = new CustomizableThreadFactory("redis-scripts-connect-");
        factory.setDaemon(true);
        this.threads =
                new ThreadPoolExecutor(0, Integer.MAX_VALUE, 5, TimeUnit.SECONDS, new SynchronousQueue<>(), factory);
        this.settings = settings;
        this.sockets = new Sockets(settings);
        this.context = context;
    }

    public Scheduler scheduler() {
        return context.scheduler();
    }

    /** The time by the scheduler's clock, in nanoseconds. */
    public long now() {
        return scheduler().nanoTime();
    }

    public WaitQueue waiting() {
        return context.waiting();
    }

    public ConnectionCounts counts() {
        return context.counts();
    }

    public int poolSize() {
        return context.poolSize();
    }

    public boolean isClosed() {
        return closed;
    }

    public ServerSettings settings() {
        return settings;
    }

    /** What a caller is told while a connection is being made. */
    public NotSent pending(boolean firstTry, @Nullable NotSent lastFailure) {
        if (!hasConnected || firstTry) {
            return NotSent.preparing("no connection had been made");
        }
        if (lastFailure == null) {
            return new NotSent(Obstacle.RECONNECTING, "Redis was not connected", null);
        }
        Obstacle obstacle = waitsForReconnect() ? Obstacle.RECONNECTING : Obstacle.REFUSED;
        return new NotSent(obstacle, lastFailure.reason(), lastFailure.cause());
    }

    /** What a caller is told after a failure. Redis is waited for only if it has been reached before. */
    public NotSent failure(String reason, @Nullable Throwable cause) {
        if (!hasConnected || (cause instanceof HandshakeException refusal && refusal.isAuthentication())) {
            return new NotSent(Obstacle.REFUSED, reason, cause);
        }
        return waitsForReconnect()
                ? new NotSent(Obstacle.UNAVAILABLE, "Redis was not connected: " + reason, cause)
                : new NotSent(
                        Obstacle.REFUSED,
                        reason + ", and the client's options reject commands until Redis is back",
                        cause);
    }

    private boolean waitsForReconnect() {
        ClientOptions options = settings.options();
        return options.isAutoReconnect()
                && options.getDisconnectedBehavior() != ClientOptions.DisconnectedBehavior.REJECT_COMMANDS;
    }

    /** A connection that is ready for use, or the reason that none could be made. The future does not fail. */
    public CompletableFuture<Route> dial(Server server, Purpose purpose, boolean serial) {
        try {
            return CompletableFuture.supplyAsync(() -> connect(server, purpose, serial), threads);
        } catch (RejectedExecutionException shutDown) {
            return CompletableFuture.completedFuture(NotSent.SHUTTING_DOWN);
        }
    }

    private Route connect(Server server, Purpose purpose, boolean serial) {
        NodeConnection connection = null;
        try {
            // Read before the credentials, so that a change during the login is not missed.
            long changes = credentialChanges.get();
            Login.Credentials credentials = server.login.credentials().apply(server.address());
            Sockets.Socket socket = sockets.open(server.address(), server.login);
            NodeConnection opened = new NodeConnection(
                    socket.channel(),
                    server.address(),
                    serial,
                    key -> isAnswering(server, purpose, key),
                    () -> credentialChanges.get() != changes,
                    scheduler());
            connection = opened;
            open.add(opened);
            counts().open.incrementAndGet();
            opened.whenClosed().thenRun(() -> {
                open.remove(opened);
                counts().open.decrementAndGet();
            });
            socket.moved().thenRun(opened::retire);
            socket.channel().config().setAutoRead(true);
            boolean resp3 = settings.options().getConfiguredProtocolVersion() != ProtocolVersion.RESP2;
            new Handshake(opened).perform(server, credentials, purpose, resp3);
            Assert.state(!closed, NotSent.SHUTTING_DOWN.reason());
            hasConnected = true;
            counts().opened.increment();
            return opened;
        } catch (Exception | LinkageError | OutOfMemoryError ex) {
            if (connection != null) {
                connection.close("its handshake failed");
            }
            counts().failed.increment();
            return failure(HandshakeException.explain(ex), ex);
        }
    }

    private CompletableFuture<Boolean> isAnswering(Server server, Purpose purpose, byte @Nullable [] key) {
        List<byte[]> words = questionFor(purpose, key);
        return dial(server, purpose, false).thenCompose(route -> {
            if (!(route instanceof NodeConnection fresh)) {
                return CompletableFuture.completedFuture(false);
            }
            // The ACL is checked before BUSY, so a user who may not run the question needs the PING.
            return fresh.ask(words)
                    .result()
                    .thenCombine(fresh.ask("PING").result(), (reply, pong) -> isAnswer(reply) && isAnswer(pong))
                    .completeOnTimeout(false, ANSWER_WAIT_SECONDS, TimeUnit.SECONDS)
                    .whenComplete((answered, ex) -> fresh.close("it was only a check"));
        });
    }

    /** The liveness check is a script, because a proxy, or a server that has paused writes, still answers PING. */
    private static List<byte[]> questionFor(Purpose purpose, byte @Nullable [] key) {
        if (purpose == Purpose.PROXY && key != null) {
            return Query.concat(Query.words("EVAL", "return 1", "1"), List.of(key));
        }
        return purpose == Purpose.PROXY || purpose == Purpose.SENTINEL
                ? Query.words("PING")
                : Query.words("EVAL", "return 1", "0");
    }

    private static boolean isAnswer(Result reply) {
        return reply instanceof Result.ServerError error
                ? !error.text().startsWith("BUSY")
                : reply instanceof Result.Value;
    }

    /** Makes the login of every connection outdated, so that each is replaced. Commands in flight continue. */
    public void noteCredentialsChanged() {
        credentialChanges.incrementAndGet();
    }

    /** Closes every connection, and gives the event loops back. The future completes when their commands have ended. */
    public CompletableFuture<?> close() {
        closed = true;
        threads.shutdown();
        List<NodeConnection> closing = List.copyOf(open);
        closing.forEach(connection -> connection.close(NotSent.SHUTTING_DOWN.reason()));
        return CompletableFuture.allOf(
                        closing.stream().map(NodeConnection::whenClosed).toArray(CompletableFuture<?>[]::new))
                .completeOnTimeout(null, CLOSE_WAIT_SECONDS, TimeUnit.SECONDS)
                .thenRun(sockets::close);
    }

    /**
     * What outlives one set of connections, when a connection factory is restarted.
     *
     * @param proxy whether the address is that of a proxy, which must be sent only the commands that all proxies know
     * @param poolSize how many connections to one master transactions may use
     */
    public record Context(
            boolean proxy, int poolSize, Scheduler scheduler, WaitQueue waiting, ConnectionCounts counts) {}

    /** What a connection is for, which decides its handshake. */
    public enum Purpose {
        /** A server whose role does not matter, or that redirects what is not its own. */
        SERVER,
        /**
         * The one server that the application names. The server may be a replica, but the client disconnects from a
         * master that is demoted.
         */
        STANDALONE,
        /** A master that may have been demoted since the topology named it. */
        MASTER,
        /** Reads from a replica, which must have its master's data. */
        REPLICA,
        CLUSTER_REPLICA,
        SENTINEL,
        PROXY;

        boolean watchesRole() {
            return this == STANDALONE || this == MASTER;
        }

        boolean readsFromReplica() {
            return this == REPLICA || this == CLUSTER_REPLICA;
        }
    }
}
