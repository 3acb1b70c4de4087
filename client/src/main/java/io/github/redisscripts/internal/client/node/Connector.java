package io.github.redisscripts.internal.client.node;

import static java.util.Objects.requireNonNullElse;

import io.github.redisscripts.internal.client.connection.Dialer;
import io.github.redisscripts.internal.client.connection.HandshakeException;
import io.github.redisscripts.internal.client.connection.NodeConnection;
import io.github.redisscripts.internal.client.connection.Server;
import io.github.redisscripts.internal.client.protocol.Obstacle;
import io.github.redisscripts.internal.client.protocol.Result;
import io.github.redisscripts.internal.client.protocol.Result.NotSent;
import io.github.redisscripts.internal.client.protocol.Route;
import io.github.redisscripts.internal.client.timing.WaitQueue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps one connection to a server, replaces a closed connection, and reports the connection's events. */
public final class Connector implements NodeConnection.Listener {

    private static final NotSent REPLACED = NotSent.unavailable("its node had been replaced");
    private static final NotSent NOT_ANSWERING = NotSent.unavailable("Redis was not answering");

    private final Dialer dialer;
    private final Server server;
    private final Runnable retireSiblings;
    private final WaitQueue.Signal changed;
    private final Backoff backoff;
    private volatile @Nullable NodeConnection connection;
    private volatile @Nullable Consumer<NodeConnection> disposal;

    /** @param retireSiblings retires all connections to the server, after a fault that probably affects them all */
    public Connector(Dialer dialer, Server server, Dialer.Purpose purpose, boolean serial, Runnable retireSiblings) {
        this.dialer = dialer;
        this.server = server;
        this.retireSiblings = retireSiblings;
        this.changed = dialer.waiting().newSignal();
        this.backoff = new Backoff(
                dialer,
                changed,
                () -> needsConnection() ? dial(purpose, serial) : CompletableFuture.completedFuture(null));
    }

    private CompletableFuture<Route> dial(Dialer.Purpose purpose, boolean serial) {
        long started = dialer.now();
        return dialer.dial(server, purpose, serial).thenApply(route -> keep(route, started));
    }

    private Route keep(Route route, long started) {
        NodeConnection old = usable();
        if (route instanceof NodeConnection opened) {
            if (old != null && !opened.isUsable()) {
                // The new connection has already failed.
                return old;
            }
            server.outage().end();
            opened.listen(this);
            opened.whenClosed().thenRun(() -> closed(opened));
            connection = opened;
            if (old != null) {
                old.retire();
            }
            Consumer<NodeConnection> late = disposal;
            if (late != null) {
                late.accept(opened);
            }
            if (!opened.hasData()) {
                server.logProblem(
                        "gets no reads, because it refuses INFO, which would show whether this replica has its data. Grant +info");
            } else if (!opened.isDemoted()) {
                server.logWorking();
            }
        } else if (route instanceof NotSent failure && failure.cause() != null && !dialer.isClosed()) {
            String cause = HandshakeException.explain(failure.cause());
            server.logProblem(
                    (old != null ? "keeps its old login, because a new login failed: " : "cannot be used: ") + cause);
            if (old == null && !(failure.cause() instanceof HandshakeException refusal && refusal.isAuthentication())) {
                server.outage().note(started, dialer.now());
            }
        }
        return route;
    }

    private void closed(NodeConnection closed) {
        long silent = closed.silence().stalledNanos();
        if (silent > 0 && usable() == null) {
            server.outage().note(dialer.now() - silent, dialer.now());
        }
        changed.fire();
    }

    /** The connection, if it can take commands now. */
    public @Nullable NodeConnection usable() {
        NodeConnection current = connection;
        return current != null && current.isUsable() ? current : null;
    }

    /** Returns the connection. If there is none, requests a connection and returns the reason why none is ready. */
    public Route route(long waitMark) {
        NodeConnection current = usable();
        if (current != null) {
            return current;
        }
        if (disposal != null) {
            return REPLACED;
        }
        NotSent status = backoff.status(waitMark);
        // This connector may be making its first try, while the server's other connections have already failed.
        if (status.obstacle() == Obstacle.PREPARING && server.outage().isOngoing()) {
            status = NotSent.preparing("Redis was not connected").until(status.signal());
        }
        return status.afterOutageOf(server.outage().nanos());
    }

    /** Holds a caller back until the connection answers again. */
    public NotSent notAnswering(NodeConnection silent) {
        return NOT_ANSWERING.until(changed).afterOutageOf(silent.silence().stalledNanos());
    }

    /** Completes with the connection, or with the reason that there is none. */
    public CompletableFuture<Route> connected() {
        NodeConnection current = usable();
        if (current != null) {
            return CompletableFuture.completedFuture(current);
        }
        return backoff.request()
                .thenApply(failure -> failure != null ? failure : requireNonNullElse(connection, REPLACED));
    }

    public CompletableFuture<Result> ask(String... words) {
        return connected()
                .thenCompose(route -> route instanceof NodeConnection ready
                        ? ready.ask(words).result()
                        : CompletableFuture.completedFuture((NotSent) route));
    }

    /**
     * Reconnects before a call needs it. In a long outage no call waits for a try, so only this finds the server again.
     */
    public void maintain() {
        if (usable() != null && !isStalled()) {
            server.outage().end();
        } else if (usable() == null && (connection != null || server.outage().isOngoing())) {
            backoff.request();
        }
    }

    /** The outdated connection stays in use until another connection has logged in. */
    @Override
    public void loginOutdated() {
        backoff.request();
    }

    private boolean needsConnection() {
        NodeConnection current = usable();
        return disposal == null && (current == null || current.hasOutdatedLogin());
    }

    public boolean hasFailed() {
        return usable() == null && backoff.hasFailed();
    }

    boolean isStalled() {
        NodeConnection current = usable();
        return current != null && current.silence().isStalled();
    }

    /** Applies the action to the current connection, if there is one. */
    void withConnection(Consumer<NodeConnection> action) {
        NodeConnection current = connection;
        if (current != null) {
            action.accept(current);
        }
    }

    /**
     * Stops reconnecting, and applies the action to the current connection and to any connection that is being opened.
     */
    public void dispose(Consumer<NodeConnection> how) {
        disposal = how;
        withConnection(how);
        changed.fire();
    }

    @Override
    public void stalled() {
        server.logProblem("has not answered for a second");
    }

    @Override
    public void recovered() {
        server.logWorking();
        changed.fire();
    }

    @Override
    public void silent() {
        dialer.counts().lost.increment();
        server.logProblem(
                "answers a new connection, but not a connection that is already open. Its connections are being replaced");
        retireSiblings.run();
    }

    @Override
    public void demoted() {
        server.logProblem("is a replica, and no longer a master. Its connections are being replaced");
        retireSiblings.run();
    }

    @Override
    public void lost(String reason) {
        dialer.counts().lost.increment();
        server.logProblem("was disconnected: " + reason);
    }
}
