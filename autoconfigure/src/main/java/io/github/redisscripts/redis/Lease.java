package io.github.redisscripts.redis;

import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.api.async.RedisAsyncCommands;
import io.lettuce.core.cluster.api.StatefulRedisClusterConnection;
import io.lettuce.core.cluster.api.async.RedisAdvancedClusterAsyncCommands;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.RedisConnection;

/** A connection from the application's factory. One that is not the shared one goes back when its last user is done. */
final class Lease {

    private final StatefulConnection<byte[], byte[]> connection;
    private final Topology topology;
    private final @Nullable Consumer<Lease> giveBack;
    private final AtomicInteger users = new AtomicInteger(1);

    /** @param giveBack null for the shared connection */
    Lease(
            StatefulConnection<byte[], byte[]> connection,
            String address,
            Runnable refreshCluster,
            @Nullable Consumer<Lease> giveBack) {
        this.connection = connection;
        this.giveBack = giveBack;
        this.topology = connection instanceof StatefulRedisClusterConnection<byte[], byte[]> cluster
                ? new ClusterTopology(cluster, this, refreshCluster)
                : new SingleTopology(connection, this, address);
    }

    // Lettuce deprecates these accessors in favour of keeping the connection, which Spring does not hand out.
    @SuppressWarnings({"unchecked", "deprecation"})
    static StatefulConnection<byte[], byte[]> unwrap(RedisConnection connection) {
        Object commands = connection.getNativeConnection();
        return commands instanceof RedisAdvancedClusterAsyncCommands<?, ?> cluster
                ? (StatefulConnection<byte[], byte[]>) cluster.getStatefulConnection()
                : ((RedisAsyncCommands<byte[], byte[]>) commands).getStatefulConnection();
    }

    StatefulConnection<byte[], byte[]> connection() {
        return connection;
    }

    Topology topology() {
        return topology;
    }

    /** Adds a user, unless the connection has gone back. */
    boolean retain() {
        return giveBack == null || users.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
    }

    void release() {
        if (giveBack != null && users.getAndUpdate(count -> Math.max(0, count - 1)) == 1) {
            giveBack.accept(this);
        }
    }
}
