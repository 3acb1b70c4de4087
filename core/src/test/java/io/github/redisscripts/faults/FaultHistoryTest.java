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
import io.github.redisscripts.RequestId;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.calls.Scripts;
import io.github.redisscripts.faults.History.Verdict;
import io.github.redisscripts.internal.execution.CallPlan;
import io.github.redisscripts.scripts.Lua;
import io.github.redisscripts.servers.Clients;
import io.github.redisscripts.servers.ManagedRedis;
import io.github.redisscripts.servers.RedisCluster;
import io.github.redisscripts.servers.RedisSentinel;
import io.github.redisscripts.servers.RedisServer;
import io.github.redisscripts.servers.Replicated;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.data.redis.core.StringRedisTemplate;
import redis.clients.jedis.Jedis;

/**
 * The promise itself, on a Cluster, behind Sentinel and behind one address, under load and faults. Each test prints its
 * verdict.
 */
@Tag("history")
class FaultHistoryTest {

    @RedisScript
    interface Ledger {
        @Lua(History.SCRIPT)
        @Key("{<ledger>}:ledger")
        @Key("{<ledger>}:total")
        ScriptCall<Long> enter(int ledger, @Arg int id);

        /** Its first write needs no memory, so a full server lets it go on. */
        @Lua("redis.call('PERSIST', KEYS[2]) " + History.SCRIPT)
        @Key("{<ledger>}:ledger")
        @Key("{<ledger>}:total")
        ScriptCall<Long> enterAnyway(int ledger, @Arg int id);

        @Script(value = "enter", exactlyOnce = true)
        @Key("{<ledger>}:ledger")
        @Key("{<ledger>}:total")
        ScriptCall<Long> enterOnce(int ledger, @Arg int id);

        @Script("enter")
        @Key(name = "ledger", value = "{<ledger>}:ledger")
        @Key("{<ledger>}:total")
        ScriptCall<Long> enterRequest(int ledger, @RequestId(value = "enter", key = "ledger") @Arg int id);
    }

    private final Silencer silencer = new Silencer();
    private final Scripts fixture = new Scripts().resources(resources -> resources.nettyCustomizer(silencer));
    private final History history = new History();
    private Replicated servers;

    private Scripts on(String layout) {
        servers = switch (layout) {
            case "cluster" -> RedisCluster.start();
            case "sentinel" -> RedisSentinel.start(3);
            default -> new ManagedRedis();
        };
        // A script whose second key exists nowhere would get TRYAGAIN for a whole migration.
        IntStream.range(0, LEDGERS)
                .forEach(ledger -> servers.masterOf(ledgerKey(ledger))
                        .run(jedis -> jedis.eval(
                                History.SCRIPT, 2, ledgerKey(ledger), totalKey(ledger), "-" + (ledger + 1))));
        return fixture.on(servers);
    }

    @AfterEach
    void stop() {
        fixture.close();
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
        Ledger ledger = on(layout).mode(mode).start(Ledger.class);

        history.run(
                MIN_CALLS,
                random -> callSomehow(ledger::enter, random),
                new Faults(servers, history, mode.equals("function"), silencer)::inflict);

        Verdict verdict = judge(layout + ", " + mode + " mode");
        assertTruthful(verdict);
        assertThat(verdict.successButAbsent()).isZero();
        assertThat(verdict.calls()).isGreaterThanOrEqualTo(MIN_CALLS);

        assertThat(List.of(
                        verdict.unknown(),
                        plan("Ledger.enter").counts().cacheMisses().sum()))
                .as("signs that the faults bit")
                .allMatch(count -> count > 0);
    }

    /**
     * Half of the calls have a generated id. The others have the caller's, and a second application races to send the
     * same.
     */
    @ParameterizedTest
    @ValueSource(strings = {"cluster", "sentinel"})
    @Tag("load")
    void exactlyOnceCallsAreNeverUnknownRepeatedOrLost(String layout) {
        Ledger ledger = on(layout).start(Ledger.class);
        try (Scripts second = new Scripts().on(servers)) {
            Ledger rival = second.start(Ledger.class);
            Queue<CompletableFuture<Boolean>> races = new ConcurrentLinkedQueue<>();
            BiFunction<Integer, Integer, ScriptCall<Long>> enter = (number, id) -> {
                if (id % 2 == 0) {
                    return ledger.enterOnce(number, id);
                }
                history.recordRival(id);
                // A cluster that is briefly down may refuse a call that has not run.
                races.add(rival.enterRequest(number, id)
                        .executeAsync()
                        .handle((reply, failure) -> failure == null ? reply == (long) id : History.didNotRun(failure)));
                return ledger.enterRequest(number, id);
            };

            history.run(
                    MIN_CALLS,
                    random -> callSomehow(enter, random),
                    new Faults(servers, history, false, null).withoutWaitingOnMigrations()::inflict);

            assertThat(races).hasSizeGreaterThan(MIN_CALLS / 3).allMatch(CompletableFuture::join);
        }
        Verdict verdict = judge(layout + ", exactly once");
        assertTruthful(verdict);
        assertThat(List.of(verdict.unknown(), verdict.successButAbsent()))
                .as("%s", history.someUnknown())
                .containsOnly(0L);
        assertThat(plan("Ledger.enterOnce").counts().replays().sum())
                .as("lost replies")
                .isPositive();
    }

    private CallPlan plan(String method) {
        return fixture.catalog()
                .deployments()
                .get(0)
                .plansByMethod()
                .get(method)
                .get(0);
    }

    /**
     * A master that is replaced takes the writes that it had not replicated with it, so a success may be absent here.
     */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @Tag("load")
    void masterThatCrashesOrFreezesRunsNoCallTwice(boolean freezes) {
        Ledger ledger = on("cluster").start(Ledger.class);

        history.run(0, random -> callSomehow(ledger::enter, random), () -> {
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

    /**
     * Half of the calls run exactly once. Nothing but the library closes the connections to a master that is demoted.
     */
    @Test
    void masterThatIsDemotedBehindOneAddressRunsNoCallTwice() {
        Ledger ledger = on("managed").start(Ledger.class);

        history.run(
                MIN_CALLS / 5,
                random -> callSomehow(
                        (number, id) -> id % 2 == 0 ? ledger.enterOnce(number, id) : ledger.enter(number, id), random),
                () -> {
                    for (int failover = 0; failover < 4; failover++) {
                        history.awaitCalls(MIN_CALLS / 50);
                        servers.masterOf("").run(Clients::disconnectAll);
                        history.awaitCalls(MIN_CALLS / 50);
                        RedisServer heir = servers.failOver(servers.masterOf(""));
                        heir.run(Jedis::configResetStat);
                        waitUntil("calls reach the new master", () -> heir.calls("evalsha") > 1_000);
                    }
                });

        Verdict verdict = judge("one address");
        assertTruthful(verdict);
        assertThat(verdict.successButAbsent()).isZero();
        assertThat(verdict.notRun()).as("writes that a demoted master refused").isPositive();
    }

    /** The limit stays close to the memory in use, so the callers fill it, also between MULTI and EXEC. */
    @Test
    void serverThatFillsUpSplitsNoTransaction() {
        Ledger ledger = on("managed").start(Ledger.class);
        RedisServer master = servers.masterOf("");
        BiFunction<Integer, Integer, ScriptCall<Long>> enter = (number, id) -> id % 16 == 0
                ? ledger.enterOnce(number, id)
                : id % 2 == 0 ? ledger.enter(number, id) : ledger.enterAnyway(number, id);

        history.run(0, random -> callSomehow(enter, random, 40), () -> {
            for (int round = 0; round < 20; round++) {
                long limit = Long.parseLong(master.info("used_memory")) + (round % 2 == 0 ? 2_000 : -500_000);
                master.run(jedis -> jedis.configSet("maxmemory", Long.toString(limit)));
                history.awaitCalls(MIN_CALLS / 100);
                master.run(jedis -> jedis.configSet("maxmemory", "0"));
                if (round % 5 == 0) {
                    master.run(Clients::disconnectAll);
                }
                history.awaitCalls(MIN_CALLS / 500);
            }
        });

        Verdict verdict = judge("full memory");
        assertTruthful(verdict);
        assertThat(verdict.successButAbsent()).isZero();
        assertThat(verdict.notRun()).as("calls that the full server refused").isPositive();
    }

    /** The control. */
    @Test
    @Tag("load")
    void templateRunsCallsTwiceUnderTheSameFaults() {
        on("cluster").start(Ledger.class);
        StringRedisTemplate template = fixture.template();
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
    private void callSomehow(BiFunction<Integer, Integer, ScriptCall<Long>> enter, Random random) {
        callSomehow(enter, random, 2);
    }

    private void callSomehow(BiFunction<Integer, Integer, ScriptCall<Long>> enter, Random random, int percentAtomic) {
        int kind = random.nextInt(100);
        int ledger = random.nextInt(LEDGERS);
        if (kind >= percentAtomic + 2) {
            int id = history.nextId();
            ScriptCall<Long> call = enter.apply(ledger, id);
            history.record(
                    id,
                    kind % 2 == 0 ? call::execute : () -> call.executeAsync().join());
            return;
        }
        boolean atomic = kind < percentAtomic;
        List<Integer> ids =
                Stream.generate(history::nextId).limit(atomic ? 5 : 30).toList();
        List<ScriptCall<Long>> calls = ids.stream()
                .map(id -> enter.apply(atomic ? ledger : random.nextInt(LEDGERS), id))
                .toList();
        RedisScripts batches = fixture.factory();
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
