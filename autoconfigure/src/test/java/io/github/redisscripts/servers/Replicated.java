package io.github.redisscripts.servers;

import java.util.List;

/** Servers with replicas that can take over: a Cluster, or a master behind Sentinel. */
public interface Replicated extends AutoCloseable {

    /** The properties that point an application at them. */
    String[] properties();

    List<RedisServer> masters();

    RedisServer masterOf(String key);

    /** Has a master's replica take over in an orderly way, which need lose no write. Returns the new master. */
    RedisServer failOver(RedisServer master);

    @Override
    void close();
}
