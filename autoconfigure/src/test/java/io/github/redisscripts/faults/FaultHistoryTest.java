package io.github.redisscripts.faults;

import static io.github.redisscripts.faults.History.LEDGERS;
import static io.github.redisscripts.faults.History.MIN_CALLS;
import static io.github.redisscripts.faults.History.ledgerKey;
import static io.github.redisscripts.faults.History.totalKey;
import static io.github.redisscripts.servers.RedisServer.assumeRedis7;
import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.Outcome;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RedisScripts;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.autoconfigure.App;
import io.github.redisscripts.autoconfigure.Lua;
import io.github.redisscripts.execution.Operation;
import io.github.redisscripts.faults.History.Verdict;
import io.github.redisscripts.invoke.ScriptCatalog;
import io.github.redisscripts.servers.RedisCluster;
import io.github.redisscripts.servers.RedisSentinel;
import io.github.redisscripts.servers.RedisServer;
import io.github.redisscripts.servers.Replicated;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.data.redis.autoconfigure.ClientResourcesBuilderCustomizer;
import org.springframework.data.redis.core.StringRedisTemplate;

/** The promise itself, on a Cluster and behind Sentinel, under load and faults. Each test prints its verdict. */
class FaultHistoryTest {

    @RedisScript
    interface Ledger {
        @Lua(History.SCRIPT)
        @Key("{<ledger>}:ledger")
        @Key("{<ledger>}:total")
        ScriptCall<Long> enter(int ledger, @Arg int id);
    }

    private final Silencer silencer = new Silencer();
    private final App app = new App()
            .bean(
                    "silencer",
                    ClientResourcesBuilderCustomizer.class,
                    () -> resources -> resources.nettyCustomizer(silencer));
    private final History history = new History();
    private Replicated servers;

    private App on(String layout) {
        servers = layout.equals("cluster") ? RedisCluster.start() : RedisSentinel.start(3);
        // A script whose second key exists nowhere would get TRYAGAIN for a whole migration.
        IntStream.range(0, LEDGERS)
                .forEach(ledger -> servers.masterOf(ledgerKey(ledger))
                        .run(jedis -> jedis.eval(
                                History.SCRIPT, 2, ledgerKey(ledger), totalKey(ledger), "-" + (ledger + 1))));
        return app.with(servers.properties());
    }

    @AfterEach
    void stop() {
        app.close();
        if (servers != null) {
            servers.close();
        }
    }

    @ParameterizedTest
    @CsvSource({"cluster, script", "cluster, function", "sentinel, script"})
    void noCallRunsTwiceAndEachIsToldTheTruth(String layout, String mode) {
        if (mode.equals("function")) {
            assumeRedis7("Function mode");
        }
        Ledger ledger = on(layout).with("redis-scripts.mode=" + mode).start(Ledger.class);

        history.run(
                MIN_CALLS,
                random -> callSomehow(ledger, random),
                new Faults(servers, history, mode.equals("function"), silencer)::inflict);

        Verdict verdict = judge(layout + ", " + mode + " mode");
        assertTruthful(verdict);
        assertThat(verdict.successButAbsent()).isZero();
        assertThat(verdict.calls()).isGreaterThanOrEqualTo(MIN_CALLS);
        Operation operation = app.get(ScriptCatalog.class)
                .deployments()
                .get(0)
                .operationsByMethod()
                .get("Ledger.enter")
                .get(0);
        assertThat(List.of(verdict.unknown(), operation.cacheMisses()))
                .as("signs that the faults bit")
                .allMatch(count -> count > 0);
    }

    /** A master that is replaced takes the writes that it had not replicated with it, so a success may be absent here. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void masterThatCrashesOrFreezesRunsNoCallTwice(boolean freezes) {
        Ledger ledger = on("cluster").start(Ledger.class);

        history.run(0, random -> callSomehow(ledger, random), () -> {
            history.awaitCalls(10_000);
            RedisServer master = servers.masterOf(ledgerKey(0));
            RedisServer heir = ((RedisCluster) servers).replicaOf(master);
            (freezes ? (Runnable) master::freeze : (Runnable) master::stop).run();
            waitUntil("the replica has taken over", () -> heir.info("role").equals("master"));
            waitUntil("calls reach it", () -> heir.calls("evalsha") > 1_000);
            if (freezes) {
                master.thaw();
                waitUntil(
                        "the old master has stepped down",
                        () -> master.info("role").equals("slave"));
            }
        });

        assertTruthful(judge(freezes ? "frozen master" : "crashed master"));
    }

    /** The control. */
    @Test
    void templateRunsCallsTwiceUnderTheSameFaults() {
        on("cluster").start(Ledger.class);
        StringRedisTemplate template = app.get(StringRedisTemplate.class);
        var script = org.springframework.data.redis.core.script.RedisScript.of(History.SCRIPT, String.class);
        history.run(
                MIN_CALLS,
                random -> {
                    int ledger = random.nextInt(LEDGERS);
                    int id = history.nextId();
                    history.record(
                            id,
                            () -> Long.valueOf(template.execute(
                                    script, List.of(ledgerKey(ledger), totalKey(ledger)), Integer.toString(id))));
                },
                new Faults(servers, history, false, null)::inflict);
        assertThat(judge("StringRedisTemplate").ranTwice()).isPositive();
    }

    /** Mostly one call, blocking or async; now and then a pipeline or a transaction. */
    private void callSomehow(Ledger scripts, Random random) {
        int kind = random.nextInt(100);
        int ledger = random.nextInt(LEDGERS);
        if (kind >= 4) {
            int id = history.nextId();
            ScriptCall<Long> call = scripts.enter(ledger, id);
            history.record(
                    id,
                    kind % 2 == 0 ? call::execute : () -> call.executeAsync().join());
            return;
        }
        boolean atomic = kind < 2;
        List<Integer> ids =
                Stream.generate(history::nextId).limit(atomic ? 5 : 30).toList();
        List<ScriptCall<Long>> calls = ids.stream()
                .map(id -> scripts.enter(atomic ? ledger : random.nextInt(LEDGERS), id))
                .toList();
        RedisScripts batches = app.get(RedisScripts.class);
        List<Outcome<Long>> outcomes = atomic ? batches.transaction(calls) : batches.pipeline(calls);
        IntStream.range(0, ids.size()).forEach(i -> history.record(ids.get(i), outcomes.get(i)::get));
        if (atomic) {
            history.recordTransaction(ids);
        }
    }

    private Verdict judge(String label) {
        Verdict verdict = history.judge(servers);
        System.out.println(label + ": " + verdict);
        return verdict;
    }

    private void assertTruthful(Verdict verdict) {
        assertThat(history.surprises()).isEmpty();
        assertThat(verdict)
                .extracting(
                        Verdict::ranTwice, Verdict::anothersReply, Verdict::notRunButRan, Verdict::partialTransactions)
                .containsOnly(0L);
    }
}
