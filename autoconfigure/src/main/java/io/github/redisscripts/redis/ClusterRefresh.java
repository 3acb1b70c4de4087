package io.github.redisscripts.redis;

import io.lettuce.core.cluster.RedisClusterClient;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** Has Lettuce read the cluster's layout again, at most once a second, so that calls find a new master in time. */
final class ClusterRefresh {

    private static final Log logger = LogFactory.getLog(ClusterRefresh.class);
    private static final long GAP = TimeUnit.SECONDS.toNanos(1);

    private final LettuceConnectionFactory factory;
    private final Scheduler scheduler;
    private final AtomicBoolean resting = new AtomicBoolean();

    ClusterRefresh(LettuceConnectionFactory factory, Scheduler scheduler) {
        this.factory = factory;
        this.scheduler = scheduler;
    }

    void request() {
        if (!resting.get() && resting.compareAndSet(false, true)) {
            scheduler.offload(this::refresh);
        }
    }

    private void refresh() {
        try {
            ((RedisClusterClient) factory.getRequiredNativeClient()).refreshPartitions();
        } catch (RuntimeException ex) {
            logger.debug("Could not refresh the cluster's topology", ex);
        } finally {
            scheduler.schedule(() -> resting.set(false), GAP);
        }
    }
}
