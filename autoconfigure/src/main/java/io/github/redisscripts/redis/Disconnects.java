package io.github.redisscripts.redis;

import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.RedisConnectionStateListener;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Hears of lost connections from Lettuce, before it reconnects, and tells the links over them. */
final class Disconnects implements RedisConnectionStateListener {

    private final Set<Lease> leases = ConcurrentHashMap.newKeySet();
    private final AtomicInteger count = new AtomicInteger();
    private @Nullable AbstractRedisClient client;

    /** While this stays the same, commands that are written one after another go to the same socket. */
    int count() {
        return count.get();
    }

    /** The client is heard, not the connection: a master/replica connection does not report for its nodes. */
    synchronized void watch(AbstractRedisClient source, Lease lease) {
        if (client != source) {
            close();
            source.addListener(this);
            client = source;
        }
        leases.add(lease);
    }

    void forget(Lease lease) {
        leases.remove(lease);
    }

    synchronized void close() {
        if (client != null) {
            client.removeListener(this);
            client = null;
        }
    }

    @Override
    public void onRedisDisconnected(RedisChannelHandler<?, ?> connection) {
        // One that was closed on purpose does not reconnect.
        boolean lost = !connection.isClosed();
        if (lost) {
            count.incrementAndGet();
        }
        // Lettuce does not say which replica has a read, so all are sent again rather than wait for a dead one.
        leases.stream()
                .flatMap(lease -> lease.topology().links())
                .filter(link -> link.mayUseReplica() ? lost : link.isOver(connection))
                .toList()
                .forEach(Link::disconnected);
    }
}
