package io.github.redisscripts.faults;

import io.github.redisscripts.servers.RedisCluster;
import io.github.redisscripts.servers.RedisServer;
import java.util.List;
import java.util.Random;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.args.ClientType;
import redis.clients.jedis.params.ClientKillParams;

/** The same seeded faults for any client of a cluster, paced by the number of calls that it has made. */
final class Faults {

    static final int KILLS = 60;

    private final RedisCluster cluster;
    private final History history;
    private final boolean functions;
    private final Random random = new Random(3);

    Faults(RedisCluster cluster, History history, boolean functions) {
        this.cluster = cluster;
        this.history = history;
        this.functions = functions;
    }

    static void killClients(Jedis jedis) {
        jedis.clientKill(ClientKillParams.clientKillParams().type(ClientType.NORMAL));
    }

    /** 60 kills of a master's connections, 12 flushes, 6 slot migrations and a failover that loses no write. */
    void inflict() {
        for (int step = 1; step <= KILLS; step++) {
            history.awaitCalls(History.MIN_CALLS / KILLS / 2);
            anyMaster().run(Faults::killClients);
            if (step % 5 == 0) {
                anyMaster().run(functions ? Jedis::functionFlush : Jedis::scriptFlush);
            }
            if (step % 10 == 5) {
                migrate(random.nextInt(History.LEDGERS));
            }
            if (step == KILLS / 2) {
                cluster.failOver(anyMaster());
            }
        }
    }

    private void migrate(int ledger) {
        String key = History.ledgerKey(ledger);
        RedisCluster.Migration migration = cluster.migrate(key, cluster.masterOtherThan(cluster.masterOf(key)));
        // One of its two keys gives TRYAGAIN, and both give ASK. Callers wait on the first, so it does not wait on
        // them.
        migration.move(key);
        migration.move(History.totalKey(ledger));
        history.awaitCalls(500);
        migration.finish();
    }

    private RedisServer anyMaster() {
        List<RedisServer> masters = cluster.masters();
        return masters.get(random.nextInt(masters.size()));
    }
}
