package io.github.redisscripts.servers;

import static io.github.redisscripts.servers.RedisServer.HOST;
import static io.github.redisscripts.servers.RedisServer.waitUntil;

import java.util.List;

/** A real master, its replica and a Sentinel that watches them, on loopback. */
public final class RedisSentinel implements AutoCloseable {

    private final RedisServer master = RedisServer.start("repl-ping-replica-period 1");
    private final RedisServer replica = RedisServer.start("replicaof " + HOST + " " + master.port());
    private final RedisServer sentinel;

    private RedisSentinel() {
        waitUntil(
                "the replica is in sync",
                () -> replica.info("master_link_status").equals("up"));
        sentinel = RedisServer.sentinel(
                "sentinel monitor main " + HOST + " " + master.port() + " 1",
                "sentinel down-after-milliseconds main 2000",
                "sentinel failover-timeout main 4000");
        waitUntil(
                "the Sentinel has heard from the replica",
                () -> sentinel.ask(jedis -> jedis.sentinelReplicas("main")).stream()
                        .anyMatch(known -> known.get("flags").equals("slave")
                                && known.get("master-link-status").equals("ok")));
    }

    public static RedisSentinel start() {
        return new RedisSentinel();
    }

    /** The properties that point an application at the Sentinel. */
    public String[] properties() {
        return new String[] {
            "spring.data.redis.sentinel.master=main", "spring.data.redis.sentinel.nodes=" + sentinel.address()
        };
    }

    /** The server that started as the master. */
    public RedisServer master() {
        return master;
    }

    /** The server that started as the replica. */
    public RedisServer replica() {
        return replica;
    }

    public void awaitReplication() {
        long offset = Long.parseLong(master.info("master_repl_offset"));
        waitUntil("the replica has caught up", () -> Long.parseLong(replica.info("slave_repl_offset")) >= offset);
    }

    @Override
    public void close() {
        List.of(sentinel, replica, master).forEach(RedisServer::close);
    }
}
