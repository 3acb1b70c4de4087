package io.github.redisscripts.internal.client.topology;

import io.github.redisscripts.internal.client.connection.Dialer;
import io.github.redisscripts.internal.client.node.Node;
import java.util.concurrent.TimeUnit;

/** Reconnects idle nodes, and decides when the topology is read again. */
final class RefreshTimer {

    private static final long TICK = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long MIN_GAP = TimeUnit.MILLISECONDS.toNanos(250);

    private final Topology topology;
    private final Dialer dialer;
    private volatile boolean requested;
    private long refreshedAt;
    private long faultsAtRefresh;

    RefreshTimer(Topology topology) {
        this.topology = topology;
        this.dialer = topology.dialer;
    }

    /** The timer runs until the dialer is closed. */
    void start() {
        refreshedAt = dialer.now();
        faultsAtRefresh = faults();
        dialer.scheduler().schedule(this::keepTicking, TICK);
    }

    /** Says that the topology may have changed. It is read again within a few hundred milliseconds. */
    void request() {
        if (!requested) {
            requested = true;
        }
    }

    private void keepTicking() {
        if (dialer.isClosed()) {
            return;
        }
        try {
            tick();
            topology.tick();
        } catch (RuntimeException ex) {
            // An exception would end the ticks for good.
            Topology.logger.warn("Could not look after the connections to Redis", ex);
        }
        dialer.scheduler().schedule(this::keepTicking, TICK);
    }

    private void tick() {
        topology.nodes.all().forEach(node -> node.shared().maintain());
        long now = dialer.now();
        if (now - refreshedAt > topology.maxRefreshGap() || (now - refreshedAt > MIN_GAP && mayHaveChanged())) {
            requested = false;
            refreshedAt = now;
            faultsAtRefresh = faults();
            // The answer is not awaited, because a frozen node must not delay the next refresh.
            topology.refresh();
        }
    }

    private boolean mayHaveChanged() {
        return requested
                || faults() != faultsAtRefresh
                || dialer.waiting().size() > 0
                || topology.nodes.all().stream().anyMatch(Node::isStalled);
    }

    /** An idle application sees that a node has been replaced only by the connections that it loses, or cannot make. */
    private long faults() {
        return dialer.counts().lost() + dialer.counts().failed();
    }
}
