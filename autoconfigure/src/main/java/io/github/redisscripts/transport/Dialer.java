package io.github.redisscripts.transport;

import io.github.redisscripts.transport.settings.Address;
import io.github.redisscripts.transport.settings.Login;
import io.github.redisscripts.transport.settings.ServerSettings;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.protocol.ProtocolVersion;
import io.netty.channel.Channel;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.util.Assert;

/** Opens connections, logs in on them, and closes them all at the end. */
final class Dialer {

    private static final long PROBE_WAIT_SECONDS = 2;
    private static final long CLOSE_WAIT_SECONDS = 1;

    private final ClientOptions options;
    private final Sockets sockets;
    private final Runnable onChange;
    private final Set<NodeConnection> open = ConcurrentHashMap.newKeySet();

    /** Resolvers and credentials providers may block. A connection is dialled once at a time, which bounds the threads. */
    private final ExecutorService threads;

    private volatile boolean hasConnected;
    private volatile boolean closed;

    Dialer(ServerSettings settings, Runnable onChange) {
        CustomizableThreadFactory factory = new CustomizableThreadFactory("redis-scripts-connect-");
        factory.setDaemon(true);
        this.threads =
                new ThreadPoolExecutor(0, Integer.MAX_VALUE, 5, TimeUnit.SECONDS, new SynchronousQueue<>(), factory);
        this.options = settings.options();
        this.sockets = new Sockets(settings);
        this.onChange = onChange;
    }

    /** For the small periodic tasks of a topology. */
    ScheduledExecutorService timer() {
        return sockets.timer();
    }

    /** Tells the senders who wait that it is worth trying again. */
    void announceChange() {
        onChange.run();
    }

    /** What a sender is told while a connection is being made. */
    Result.NotSent pending(boolean firstTry, Result.@Nullable NotSent lastFailure) {
        if (!hasConnected || firstTry) {
            return new Result.NotSent(Obstacle.PREPARING, "no connection had been made");
        }
        return lastFailure == null
                ? new Result.NotSent(Obstacle.RECONNECTING, "Redis was not connected")
                : new Result.NotSent(
                        waitsForReconnect() ? Obstacle.RECONNECTING : Obstacle.REFUSED,
                        lastFailure.reason(),
                        lastFailure.cause());
    }

    /** What a sender is told after a failure. Redis is waited for only if it has been reached before. */
    Result.NotSent failure(String reason, @Nullable Throwable cause) {
        if (!hasConnected || (cause instanceof HandshakeException refusal && refusal.isAuthentication())) {
            return new Result.NotSent(Obstacle.REFUSED, reason, cause);
        }
        return waitsForReconnect()
                ? new Result.NotSent(Obstacle.UNAVAILABLE, "Redis was not connected: " + reason, cause)
                : new Result.NotSent(
                        Obstacle.REFUSED,
                        reason + ", and the client's options reject commands until Redis is back",
                        cause);
    }

    private boolean waitsForReconnect() {
        return options.isAutoReconnect()
                && options.getDisconnectedBehavior() != ClientOptions.DisconnectedBehavior.REJECT_COMMANDS;
    }

    /** A connection that is ready for use, or the reason that none could be made. The future does not fail. */
    CompletableFuture<Route> dial(Address address, Login login, Purpose purpose) {
        try {
            return CompletableFuture.supplyAsync(() -> connect(address, login, purpose), threads);
        } catch (RejectedExecutionException shutDown) {
            return CompletableFuture.completedFuture(Transport.SHUTTING_DOWN);
        }
    }

    private Route connect(Address address, Login login, Purpose purpose) {
        NodeConnection connection = null;
        try {
            Login.Credentials credentials = login.credentials().apply(address);
            Sockets.Socket socket = sockets.open(address, login);
            Channel channel = socket.channel();
            NodeConnection opened =
                    new NodeConnection(channel, address, key -> probe(address, login, purpose, key), onChange);
            connection = opened;
            open.add(opened);
            socket.moved().thenRun(opened::retire);
            opened.whenClosed().thenRun(() -> open.remove(opened));
            channel.config().setAutoRead(true);
            new Handshake(opened)
                    .perform(
                            login,
                            credentials,
                            purpose,
                            options.getConfiguredProtocolVersion() != ProtocolVersion.RESP2);
            Assert.state(!closed, Transport.SHUTTING_DOWN.reason());
            hasConnected = true;
            return opened;
        } catch (Exception | LinkageError | OutOfMemoryError ex) {
            if (connection != null) {
                connection.close("its handshake failed");
            }
            return failure(Failures.explain(ex), ex);
        }
    }

    private CompletableFuture<Boolean> probe(Address address, Login login, Purpose purpose, byte @Nullable [] key) {
        List<byte[]> words = probeFor(purpose, key);
        return dial(address, login, purpose).thenCompose(route -> {
            if (!(route instanceof NodeConnection fresh)) {
                return CompletableFuture.completedFuture(false);
            }
            // The ACL is checked before BUSY, so a user who may not run the probe needs the PING.
            return fresh.ask(words)
                    .result()
                    .thenCombine(fresh.ask("PING").result(), (reply, pong) -> isAnswer(reply) && isAnswer(pong))
                    .completeOnTimeout(false, PROBE_WAIT_SECONDS, TimeUnit.SECONDS)
                    .whenComplete((answered, ex) -> fresh.close("the probe has ended"));
        });
    }

    /** A command that waits wherever the silent one would. A server that has paused writes still answers PING, as does a proxy. */
    private static List<byte[]> probeFor(Purpose purpose, byte @Nullable [] key) {
        if (purpose == Purpose.PROXY && key != null) {
            return Stream.concat(Query.words("EVAL", "return 1", "1").stream(), Stream.of(key))
                    .toList();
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

    /** Has every connection replaced, without disturbing the commands on it. */
    void renewAll() {
        open.forEach(NodeConnection::retire);
    }

    /** Closes every connection, and gives the event loops back. The future completes when their commands have ended. */
    CompletableFuture<?> close() {
        closed = true;
        threads.shutdown();
        List<NodeConnection> closing = List.copyOf(open);
        closing.forEach(connection -> connection.close(Transport.SHUTTING_DOWN.reason()));
        return CompletableFuture.allOf(
                        closing.stream().map(NodeConnection::whenClosed).toArray(CompletableFuture<?>[]::new))
                .completeOnTimeout(null, CLOSE_WAIT_SECONDS, TimeUnit.SECONDS)
                .thenRun(sockets::close);
    }
}
