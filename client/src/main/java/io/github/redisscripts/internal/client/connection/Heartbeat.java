package io.github.redisscripts.internal.client.connection;

import static java.util.Objects.requireNonNullElse;

import io.github.redisscripts.internal.client.protocol.Hello;
import io.github.redisscripts.internal.client.protocol.Result;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Pings a connection every 30 s, so that no load balancer drops it for being idle. Where the server should be a
 * master, the ping asks for its role. A demoted master keeps its connections, while its address may lead to the
 * new master.
 */
final class Heartbeat {

    private static final int TICKS = (int) (30_000 / SilenceWatch.TICK_MILLIS);

    /** How long a connection that found a replica is used, before the address is tried again. */
    private static final int REPLICA_TICKS = 2;

    private static final List<byte[]> PING = Query.words("PING");

    private final NodeConnection connection;
    private final Server server;
    private final @Nullable List<byte[]> hello;
    private final AtomicBoolean suspecting = new AtomicBoolean();
    private volatile boolean replica;
    private int ticks;

    /** @param hello the command that shows the role; null if the role does not matter */
    Heartbeat(NodeConnection connection, Server server, @Nullable List<byte[]> hello, boolean replica) {
        this.connection = connection;
        this.server = server;
        this.hello = hello;
        this.replica = hello != null && replica;
        if (hello != null && !replica) {
            server.expectMaster();
        }
    }

    /** Whether it has found a replica where a master is needed. */
    boolean isDemoted() {
        return replica && server.expectsMaster();
    }

    void tick() {
        ticks++;
        if (isDemoted() && ticks >= REPLICA_TICKS) {
            connection.listener().demoted();
        } else if (ticks >= TICKS) {
            Query question = new Query(requireNonNullElse(hello, PING));
            if (connection.writeUnlessLeased(question)) {
                ticks = 0;
                question.result().thenAccept(this::learn);
            }
        }
    }

    /** Asks for the role after a {@code READONLY} error, which a script could also have raised itself. */
    void suspectDemotion() {
        server.expectMaster();
        if (!replica && suspecting.compareAndSet(false, true)) {
            askRole().thenRun(() -> suspecting.set(false));
        }
    }

    /** Gives true for a replica. */
    CompletableFuture<Boolean> askRole() {
        return hello == null
                ? CompletableFuture.completedFuture(false)
                : connection.ask(hello).result().thenApply(this::learn);
    }

    private boolean learn(Result answer) {
        if (hello != null && answer instanceof Result.Value) {
            boolean wasMaster = !replica;
            replica = Hello.of(answer).saysReplica();
            if (replica && wasMaster) {
                connection.listener().demoted();
            }
        }
        return replica;
    }
}
