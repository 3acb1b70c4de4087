package io.github.redisscripts.internal.client.topology;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.internal.client.connection.Dialer;
import io.github.redisscripts.internal.client.protocol.Result.NotSent;
import io.github.redisscripts.internal.client.settings.Address;
import io.github.redisscripts.internal.client.settings.Layout;
import io.github.redisscripts.internal.client.settings.Login;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The master that the Sentinels name. During an orderly failover the old master goes on accepting writes that the new
 * master will never have. So writes are held from the start of a failover until it has named a new master, or has been
 * aborted.
 */
final class SentinelTopology extends Topology {

    private static final long POLL_GAP = TimeUnit.SECONDS.toNanos(1);

    /**
     * The last report of a Sentinel that has stopped answering counts for this long, so that the others can catch up.
     */
    private static final long REPORT_MEMORY = TimeUnit.SECONDS.toNanos(10);

    private static final String REPLACED = "Sentinel was replacing the master";
    private static final NotSent FAILING_OVER = NotSent.unavailable(REPLACED);

    /** The time for calls in flight to finish. Sentinel takes at least 100 ms to detach the replica. */
    private static final long DRAIN = TimeUnit.MILLISECONDS.toNanos(25);

    private final Layout.Sentinel layout;
    private final Map<Address, SentinelWatch> watches = new ConcurrentHashMap<>();
    private volatile boolean holding;
    private boolean settled;

    SentinelTopology(Dialer dialer, Layout.Sentinel layout) {
        super(dialer);
        this.layout = layout;
        layout.sentinels().keySet().forEach(this::watch);
    }

    private void watch(Address sentinel) {
        Login login = layout.sentinels()
                .getOrDefault(sentinel, layout.sentinels().values().iterator().next());
        watches.computeIfAbsent(
                sentinel, address -> new SentinelWatch(address, login, layout.masterName(), dialer, this::reconsider));
    }

    @Override
    @Nullable NotSent writesHeld() {
        return holding ? FAILING_OVER : null;
    }

    @Override
    long maxRefreshGap() {
        return POLL_GAP;
    }

    @Override
    CompletableFuture<@Nullable NotSent> refresh() {
        return TopologyQueries.settling(
                watches.values().stream().map(SentinelWatch::poll).toList(), TopologyQueries.MOMENT, this::settle);
    }

    private synchronized @Nullable NotSent settle() {
        settled = true;
        reconsider();
        return null;
    }

    @Override
    void tick() {
        if (holding) {
            reconsider();
        }
    }

    private synchronized void reconsider() {
        List<SentinelWatch.Report> reports = recentReports();
        if (!settled || reports.isEmpty()) {
            return;
        }
        Shard old = shard;
        SentinelWatch.Report newest = Collections.max(
                reports,
                Comparator.comparingLong(SentinelWatch.Report::epoch)
                        .thenComparing(report -> old != null
                                && report.master().equals(old.master().address())));
        Address master = newest.master();
        boolean held = watches.values().stream().anyMatch(watch -> watch.isFailingOver(master));
        boolean moved = old == null || !old.master().address().equals(master);
        if (old != null && moved) {
            old.master().forEachConnection(connection -> connection.close(REPLACED));
        }
        Shard current = nodes.shard(
                master,
                newest.replicas().stream()
                        .filter(replica -> !replica.equals(master))
                        .toList());
        boolean released = holding && !held;
        if (held && !holding) {
            holding = true;
            logger.warn("Sentinel is replacing the master " + master + ". Writes wait until it has finished");
            // Soon a reply from this master could report a write that its replica will never get.
            current.master().forEachConnection(connection -> connection.closeAfter(DRAIN, REPLACED));
        }
        // The hold ends after the master has changed, so that no write is routed to the old master in between.
        shard = current;
        holding = held;
        nodes.retire(node -> node != current.master() && !current.replicas().contains(node), true);
        followPeers(reports);
        announce(old, current);
        if (released) {
            logger.info("Sentinel's failover has ended. Writes go to " + master);
            changed.fire();
        }
    }

    private List<SentinelWatch.Report> recentReports() {
        List<SentinelWatch.Report> reports = watches.values().stream()
                .flatMap(watch -> Stream.ofNullable(watch.report()))
                .toList();
        long latest = reports.stream().mapToLong(SentinelWatch.Report::at).max().orElse(0);
        return reports.stream()
                .filter(report -> latest - report.at() < REPORT_MEMORY)
                .toList();
    }

    /**
     * Only the Sentinel that leads a failover announces the failover, and the application might not list that Sentinel.
     */
    private void followPeers(List<SentinelWatch.Report> reports) {
        Set<Address> wanted = new HashSet<>(layout.sentinels().keySet());
        reports.forEach(report -> wanted.addAll(report.peers()));
        for (Address sentinel : wanted) {
            if (!watches.containsKey(sentinel)) {
                watch(sentinel);
                dialer.scheduler().execute(requireNonNull(watches.get(sentinel))::poll);
            }
        }
        for (Address sentinel : Set.copyOf(watches.keySet())) {
            if (!wanted.contains(sentinel)) {
                requireNonNull(watches.remove(sentinel)).close();
            }
        }
    }
}
