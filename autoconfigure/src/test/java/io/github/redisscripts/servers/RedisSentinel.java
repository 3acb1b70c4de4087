package io.github.redisscripts.servers;

import static io.github.redisscripts.servers.RedisServer.HOST;
import static io.github.redisscripts.servers.RedisServer.waitUntil;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A real master, its replica and the Sentinels that watch them, on loopback. */
public final class RedisSentinel implements Replicated {

    private static final String NAME = "main";

    private final RedisServer master = RedisServer.start("repl-ping-replica-period 1");
    private final RedisServer replica = RedisServer.start();
    private final TcpProxy gate;
    private final List<RedisServer> sentinels = new ArrayList<>();

    private RedisSentinel(int count, boolean gated) {
        gate = gated ? new TcpProxy(replica) : null;
        replica.run(jedis -> {
            jedis.configSet("replica-announce-port", Integer.toString(replicaPort()));
            jedis.replicaof(HOST, master.port());
        });
        waitUntil(
                "the replica is in sync",
                () -> replica.info("master_link_status").equals("up"));
        // After a sync, the master streams its writes only once the replica has acknowledged it, up to a second later.
        waitUntil(
                "the replica gets the master's writes",
                () -> master.ask(jedis -> {
                    jedis.publish("replication", "");
                    return jedis.waitReplicas(1, 100) == 1;
                }));
        for (int i = 0; i < count; i++) {
            sentinels.add(RedisServer.sentinel(
                    "sentinel monitor main " + HOST + " " + master.port() + " " + (count / 2 + 1),
                    "sentinel down-after-milliseconds main " + (gated ? 60_000 : 2_000),
                    "sentinel failover-timeout main " + (gated ? 60_000 : 4_000)));
        }
        for (RedisServer sentinel : sentinels) {
            waitUntil(
                    "the Sentinel has heard from the replica",
                    () -> sentinel.ask(jedis -> jedis.sentinelReplicas(NAME)).stream()
                            .anyMatch(known -> known.get("flags").equals("slave")
                                    && known.get("master-link-status").equals("ok")));
            waitUntil(
                    "the Sentinel knows the others",
                    () -> sentinel.ask(jedis -> jedis.sentinelSentinels(NAME)).size() == count - 1);
        }
    }

    public static RedisSentinel start() {
        return start(1);
    }

    public static RedisSentinel start(int sentinels) {
        return new RedisSentinel(sentinels, false);
    }

    /** A failover of these goes no further than its announcement until {@link #letFailoverFinish}, so no test has to race it. */
    public static RedisSentinel startGated(int sentinels) {
        RedisSentinel servers = new RedisSentinel(sentinels, true);
        servers.gate.holdRequests(request -> request.contains("SLAVEOF"));
        return servers;
    }

    public void letFailoverFinish() {
        awaitReplication();
        gate.releaseRequests();
    }

    public void abortFailover(int leader) {
        sentinel(leader).run(jedis -> jedis.sentinelSet(NAME, Map.of("failover-timeout", "1")));
        waitUntil("the failover has been aborted", () -> !isFailingOver(leader));
    }

    private int replicaPort() {
        return gate != null ? gate.port() : replica.port();
    }

    /** The properties that point an application at the first Sentinel. */
    @Override
    public String[] properties() {
        return propertiesFor(sentinel(0).address());
    }

    public static String[] propertiesFor(String... sentinels) {
        return new String[] {
            "spring.data.redis.sentinel.master=" + NAME,
            "spring.data.redis.sentinel.nodes=" + String.join(",", sentinels)
        };
    }

    public RedisServer sentinel(int index) {
        return sentinels.get(index);
    }

    /** The server that started as the master. */
    public RedisServer master() {
        return master;
    }

    /** The server that started as the replica. */
    public RedisServer replica() {
        return replica;
    }

    @Override
    public List<RedisServer> masters() {
        return List.of(masterOf(""));
    }

    @Override
    public RedisServer masterOf(String key) {
        return replica.info("role").equals("master") ? replica : master;
    }

    @Override
    public RedisServer failOver(RedisServer old) {
        beginFailover(0);
        awaitSwitch(0);
        return replica;
    }

    /** Has this Sentinel start an orderly failover. */
    public void beginFailover(int leader) {
        waitUntil(
                "the Sentinel has agreed",
                () -> sentinel(leader)
                        .ask(jedis -> jedis.sentinelFailover(NAME))
                        .equals("OK"));
    }

    public boolean isFailingOver(int leader) {
        return sentinel(leader)
                .ask(jedis -> jedis.sentinelMaster(NAME))
                .get("flags")
                .contains("failover_in_progress");
    }

    /** Waits until this Sentinel has switched to the server that started as the replica. */
    public void awaitSwitch(int index) {
        waitUntil(
                "the Sentinel has switched",
                () -> sentinel(index)
                        .ask(jedis -> jedis.sentinelMaster(NAME))
                        .get("port")
                        .equals(Integer.toString(replicaPort())));
    }

    public void awaitReplication() {
        long offset = Long.parseLong(master.info("master_repl_offset"));
        waitUntil("the replica has caught up", () -> Long.parseLong(replica.info("slave_repl_offset")) >= offset);
    }

    @Override
    public void close() {
        sentinels.forEach(RedisServer::close);
        List.of(replica, master).forEach(RedisServer::close);
        if (gate != null) {
            gate.close();
        }
    }
}
