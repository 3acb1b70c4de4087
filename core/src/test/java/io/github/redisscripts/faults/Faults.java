package io.github.redisscripts.faults;

import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.servers.Clients;
import io.github.redisscripts.servers.RedisCluster;
import io.github.redisscripts.servers.RedisServer;
import io.github.redisscripts.servers.Replicated;
import java.util.List;
import java.util.Random;
import redis.clients.jedis.Jedis;

/** The same seeded faults for any client, paced by the number of calls that it has made. */
final class Faults {

    static final int KILLS = 60;

    /** Long enough for calls to be held back, and too short for a failover. */
    private static final int FREEZE_MILLIS = 1_300;

    private final Replicated servers;
    private final History history;
    private final boolean functions;
    private final Silencer silencer;
    private final Random random = new Random(3);
    private boolean waitsOnMigrations = true;

    /** @param silencer null to leave silent connections out */
    Faults(Replicated servers, History history, boolean functions, Silencer silencer) {
        this.servers = servers;
        this.history = history;
        this.functions = functions;
        this.silencer = silencer;
    }

    /** For calls with a new receipt, which cannot run until the migration of their slot has ended. */
    Faults withoutWaitingOnMigrations() {
        waitsOnMigrations = false;
        return this;
    }

    /**
     * 60 kills of a master's connections, 12 flushes, a frozen master, its connections gone silent, an orderly
     * failover, and on a cluster 6 slot migrations.
     */
    void inflict() {
        for (int step = 1; step <= KILLS; step++) {
            history.awaitCalls(History.MIN_CALLS / KILLS / 2);
            if (step == 12) {
                freeze(anyMaster());
            }
            if (step == 42 && silencer != null) {
                silencer.silenceConnectionsTo(servers.masterOf(History.ledgerKey(0)));
                waitUntil("a silent connection has been replaced", silencer::hasBeenNoticed);
            }
            anyMaster().run(Clients::disconnectAll);
            if (step % 5 == 0) {
                anyMaster().run(functions ? Jedis::functionFlush : Jedis::scriptFlush);
            }
            if (step % 10 == 5 && servers instanceof RedisCluster cluster) {
                migrate(cluster, random.nextInt(History.LEDGERS));
            }
            if (step == KILLS / 2) {
                servers.failOver(anyMaster());
            }
        }
    }

    private static void freeze(RedisServer master) {
        master.freeze();
        try {
            assertThatThrownBy(() -> {
                        try (Jedis jedis = new Jedis(RedisServer.HOST, master.port(), FREEZE_MILLIS)) {
                            jedis.ping();
                        }
                    })
                    .hasMessageContaining("timed out");
        } finally {
            master.thaw();
        }
    }

    private void migrate(RedisCluster cluster, int ledger) {
        String key = History.ledgerKey(ledger);
        RedisServer target = cluster.masterOtherThan(cluster.masterOf(key));
        target.run(Jedis::configResetStat);
        RedisCluster.Migration migration = cluster.migrate(key, target);
        // One of its two keys gives TRYAGAIN, and both give ASK. Callers wait on the first, so it does not wait on
        // them.
        migration.move(key);
        migration.move(History.totalKey(ledger));
        if (waitsOnMigrations) {
            history.awaitCalls(500);
        } else {
            waitUntil(
                    "a call has met the migration",
                    () -> !target.info("errorstat_TRYAGAIN").isEmpty());
        }
        migration.finish();
    }

    private RedisServer anyMaster() {
        List<RedisServer> masters = servers.masters();
        return masters.get(random.nextInt(masters.size()));
    }
}
