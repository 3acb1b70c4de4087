package io.github.redisscripts.transport;

import static java.util.Objects.requireNonNullElse;

import io.github.redisscripts.transport.settings.Address;
import io.github.redisscripts.transport.settings.Login;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps one connection to a node, and replaces it when it is closed. */
final class Connector {

    private static final long BACKGROUND_GAP = TimeUnit.SECONDS.toNanos(1);

    private final Backoff backoff;
    private volatile Runnable onSilence = () -> {};
    private volatile @Nullable NodeConnection connection;
    private volatile @Nullable Consumer<NodeConnection> disposal;

    Connector(Dialer dialer, Address address, Login login, Purpose purpose) {
        this.backoff = new Backoff(
                dialer,
                () -> usable() != null
                        ? CompletableFuture.completedFuture(null)
                        : dialer.dial(address, login, purpose).thenApply(this::keep));
    }

    private Route keep(Route route) {
        if (route instanceof NodeConnection opened) {
            opened.silence().wentSilent().thenRun(onSilence);
            connection = opened;
            Consumer<NodeConnection> late = disposal;
            if (late != null) {
                late.accept(opened);
            }
        }
        return route;
    }

    /** Runs this each time that one of its connections is closed for being silent. */
    Connector onSilence(Runnable action) {
        onSilence = action;
        return this;
    }

    /** The connection, if it can take commands now. */
    @Nullable NodeConnection usable() {
        NodeConnection current = connection;
        return current != null && current.isUsable() ? current : null;
    }

    /** The connection; or, having started to make one, why there is none. */
    Route route(long since) {
        NodeConnection current = usable();
        return current != null ? current : backoff.status(since);
    }

    /** Completes with the connection, or with the failure of one try to make it. */
    CompletableFuture<Route> connected() {
        NodeConnection current = usable();
        return current != null
                ? CompletableFuture.completedFuture(current)
                : backoff.tryAfter(0).thenApply(done -> requireNonNullElse(backoff.failure(), connection));
    }

    CompletableFuture<Result> ask(String... words) {
        return connected()
                .thenCompose(route -> route instanceof NodeConnection ready
                        ? ready.ask(words).result()
                        : CompletableFuture.completedFuture((Result.NotSent) route));
    }

    /** Reconnects before a call needs it, if it has been connected before. */
    void maintain() {
        if (connection != null && usable() == null) {
            backoff.tryAfter(BACKGROUND_GAP);
        }
    }

    boolean hasFailed() {
        return usable() == null && backoff.failure() != null;
    }

    boolean isStalled() {
        NodeConnection current = usable();
        return current != null && current.silence().isStalled();
    }

    /** Does this to the connection that it has now, if any. */
    void withConnection(Consumer<NodeConnection> action) {
        NodeConnection current = connection;
        if (current != null) {
            action.accept(current);
        }
    }

    /** Does this to the connection, and to any that is made later. */
    void dispose(Consumer<NodeConnection> how) {
        disposal = how;
        withConnection(how);
    }
}
