package io.github.redisscripts.faults;

import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.calls.Scripts;
import io.github.redisscripts.scripts.Lua;
import io.github.redisscripts.servers.Clients;
import io.github.redisscripts.servers.RedisServer;
import io.github.redisscripts.servers.RollingCluster;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import redis.clients.jedis.Jedis;

/**
 * Every node of a cluster is replaced, one by one, so that neither a seed nor an id is left. A long run has
 * {@code -Dreplacement.shards=3 -Dreplacement.rounds=3}.
 */
@Execution(ExecutionMode.CONCURRENT)
class ReplacementHistoryTest {

    private static final int SHARDS = Integer.getInteger("replacement.shards", 1);
    private static final int ROUNDS = Integer.getInteger("replacement.rounds", 1);

    @RedisScript
    interface Ledger {
        @Lua(History.SCRIPT)
        @Key("{<ledger>}:ledger")
        @Key("{<ledger>}:total")
        ScriptCall<Long> enter(int ledger, @Arg int id);

        @Script(value = "enter", exactlyOnce = true)
        @Key("{<ledger>}:ledger")
        @Key("{<ledger>}:total")
        ScriptCall<Long> enterOnce(int ledger, @Arg int id);
    }

    @AutoClose
    private final RollingCluster cluster = new RollingCluster(SHARDS);

    @AutoClose
    private final Scripts fixture = new Scripts().on(cluster).lettuce(client -> client.clientName("app"));

    private final Ledger ledger = fixture.start(Ledger.class);
    private final History history = new History();

    @Test
    void underLoad() {
        history.run(
                0,
                this::call,
                () -> replaceEveryNode(() -> {
                    history.awaitCalls(500);
                    cluster.masters().forEach(master -> master.run(Clients::disconnectAll));
                }));

        assertThat(judge("nodes replaced under load").calls()).isGreaterThanOrEqualTo(1_000);
    }

    @Test
    void whileIdle() {
        history.run(500, this::call, () -> {});

        // An application that gets no time between two replacements cannot know where its cluster went.
        replaceEveryNode(() -> cluster.nodes()
                .forEach(node -> waitUntil(
                        "the application has found it",
                        () -> node.ask(Jedis::clientList).contains("name=app"))));
        assertThat(ledger.enter(0, -1).execute()).isEqualTo(-1);
        history.run(1_000, this::call, () -> {});

        History.Verdict verdict = judge("nodes replaced while idle");
        assertThat(List.of(verdict.unknown(), verdict.notRun())).containsOnly(0L);
    }

    private void replaceEveryNode(Runnable between) {
        for (int round = 0; round < ROUNDS; round++) {
            for (RedisServer node : cluster.nodes()) {
                between.run();
                cluster.replace(node);
            }
        }
    }

    /** Half of the calls run exactly once, and one in ten is in a pipeline or a transaction. */
    private void call(Random random) {
        int id = history.nextId();
        int number = random.nextInt(History.LEDGERS);
        Way way = random.nextInt(10) > 0 ? Way.ALONE : random.nextBoolean() ? Way.PIPELINE : Way.TRANSACTION;
        history.record(
                id, () -> way.send(fixture, id % 2 == 0 ? ledger.enterOnce(number, id) : ledger.enter(number, id)));
    }

    private History.Verdict judge(String label) {
        for (int number = 0; number < History.LEDGERS; number++) {
            int id = history.nextId();
            long reply = ledger.enterOnce(number, id).execute();
            history.record(id, () -> reply);
        }
        History.Verdict verdict = history.judge(cluster);
        System.out.println(label + ": " + verdict);
        assertThat(history.surprises()).isEmpty();
        assertThat(List.of(
                        verdict.ranTwice(),
                        verdict.anothersReply(),
                        verdict.notRunButRan(),
                        verdict.successButAbsent()))
                .containsOnly(0L);
        return verdict;
    }
}
