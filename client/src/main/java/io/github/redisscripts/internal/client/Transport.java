package io.github.redisscripts.internal.client;

import io.github.redisscripts.internal.client.connection.ConnectionCounts;
import io.github.redisscripts.internal.client.connection.Dialer;
import io.github.redisscripts.internal.client.node.Lane;
import io.github.redisscripts.internal.client.node.Node;
import io.github.redisscripts.internal.client.protocol.Obstacle;
import io.github.redisscripts.internal.client.protocol.Result.NotSent;
import io.github.redisscripts.internal.client.protocol.Route;
import io.github.redisscripts.internal.client.settings.Address;
import io.github.redisscripts.internal.client.settings.FactoryReader;
import io.github.redisscripts.internal.client.timing.Scheduler;
import io.github.redisscripts.internal.client.timing.WaitQueue;
import io.github.redisscripts.internal.client.topology.Router;
import io.netty.channel.EventLoop;
import io.netty.util.internal.ThreadExecutorMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/**
 * The library's own connections to the servers of one connection factory. They are opened on first use, and again after
 * the factory has been restarted. Only {@link #lease} blocks.
 */
public final class Transport {

    private final FactoryReader factory;
    private final Dialer.Context context;
    private volatile @Nullable Router router;
    private volatile boolean refusing;

    /** Opens nothing yet. {@link Dialer.Context} describes the parameters. */
    public Transport(FactoryReader factory, boolean proxy, int poolSize, Scheduler scheduler) {
        WaitQueue waiting = new WaitQueue(scheduler);
        this.factory = factory;
        this.context = new Dialer.Context(proxy, poolSize, scheduler, waiting, new ConnectionCounts(waiting));
    }

    public WaitQueue waiting() {
        return context.waiting();
    }

    public ConnectionCounts counts() {
        return context.counts();
    }

    /** Whether this thread delivers replies, so that waiting for a reply on this thread could block forever. */
    public static boolean isEventLoop() {
        return ThreadExecutorMap.currentExecutor() instanceof EventLoop;
    }

    /**
     * The connection to send on now. If there is none, this method starts to connect.
     *
     * @param waitMark the {@linkplain WaitQueue#mark mark} at which the caller began to wait
     */
    public Route route(Router.Destination destination, long waitMark) {
        return refusing ? NotSent.SHUTTING_DOWN : routeEvenIfRefusing(destination, waitMark);
    }

    /**
     * The same for the library's own clean-up, which goes on while calls are refused, until the connections are closed.
     */
    public Route routeEvenIfRefusing(Router.Destination destination, long waitMark) {
        try {
            return current().route(destination, waitMark);
        } catch (RuntimeException ex) {
            return unusable(ex);
        }
    }

    /** As {@link #route}, for one of the {@link #masters}. */
    public Route routeToMaster(Address master, Lane lane, long waitMark) {
        try {
            return refusing ? NotSent.SHUTTING_DOWN : current().routeToMaster(master, lane, waitMark);
        } catch (RuntimeException ex) {
            return unusable(ex);
        }
    }

    /** Reads the topology now. The future gives the reason if no server could say, and otherwise null. */
    public CompletableFuture<@Nullable NotSent> refresh() {
        try {
            return current().refresh();
        } catch (RuntimeException ex) {
            return CompletableFuture.completedFuture(unusable(ex));
        }
    }

    /** As {@link Router#masters}. */
    public List<Address> masters() {
        Router current = router;
        return current != null ? current.masters() : List.of();
    }

    /** Waits for at most this long, behind earlier callers, for one of the connections that transactions use. */
    public Node.Lease lease(int slot, @Nullable Address redirect, long waitNanos) {
        try {
            return refusing
                    ? waitMark -> NotSent.SHUTTING_DOWN
                    : current().lease(slot, redirect, waitNanos, () -> refusing);
        } catch (RuntimeException ex) {
            return waitMark -> unusable(ex);
        }
    }

    /** Every node. While the nodes are not known, a single member whose route gives the reason. */
    public List<Router.Member> members(long waitMark) {
        try {
            return current().members(waitMark);
        } catch (RuntimeException ex) {
            return List.of(new Router.Member("master", true, true, () -> unusable(ex)));
        }
    }

    /** Says that the topology may have changed. */
    public void requestRefresh() {
        Router current = router;
        if (current != null) {
            current.requestRefresh();
        }
    }

    /** While the transport refuses, no command gets a route. Commands that already have a route continue. */
    public void setRefusing(boolean refusing) {
        this.refusing = refusing;
        waiting().wakeAll();
    }

    /** Closes every connection. The future completes when their commands have ended. */
    public synchronized CompletableFuture<?> disconnect() {
        Router closing = router;
        router = null;
        waiting().wakeAll();
        return closing != null ? closing.close() : CompletableFuture.completedFuture(null);
    }

    private Router current() {
        Router current = router;
        return current != null && current.isCurrent() ? current : reopen();
    }

    private synchronized Router reopen() {
        Assert.state(!refusing, NotSent.SHUTTING_DOWN.reason());
        Router current = router;
        if (current == null || !current.isCurrent()) {
            disconnect();
            current = new Router(factory.read(), context);
            router = current;
        }
        return current;
    }

    private static NotSent unusable(RuntimeException ex) {
        return new NotSent(Obstacle.CLOSED, "the connection factory cannot be used (" + ex.getMessage() + ")", ex);
    }
}
