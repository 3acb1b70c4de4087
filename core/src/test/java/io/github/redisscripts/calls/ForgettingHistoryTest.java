package io.github.redisscripts.calls;

import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.OnStatus;
import io.github.redisscripts.Outcome;
import io.github.redisscripts.OutcomeUnknownException;
import io.github.redisscripts.ReceiptOf;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RedisScripts;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.StoredOutcome;
import io.github.redisscripts.factory.RedisScriptFactory;
import io.github.redisscripts.servers.ManagedRedis;
import io.github.redisscripts.servers.RedisCluster;
import io.github.redisscripts.servers.RedisServer;
import io.github.redisscripts.servers.Replicated;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import redis.clients.jedis.args.ClientType;
import redis.clients.jedis.params.ClientKillParams;

/**
 * Several parties look up, forget a refusal and repeat the same requests at once, through failovers and on a full
 * server.
 */
class ForgettingHistoryTest {

    private static final int PARTIES = 4;
    private static final int REQUESTS_PER_FAULT = Integer.getInteger("history.calls", 20_000) / 200;
    private static final int MAX_REQUESTS = 1_000_000;
    private static final String LEDGER = "{w}:ledger";

    static class RefusedException extends RuntimeException {}

    @RedisScript(unchecked = "write-before-failure")
    @Key(name = "ledger", value = LEDGER)
    @Key(name = "tried", value = "{w}:tried")
    interface Charges {

        /** Refuses each request at its first run. */
        @Script(source = """
                if redis.call('SADD', KEYS.tried, ARGV.id) == 1 then return -1 end
                return redis.call('HINCRBY', KEYS.ledger, ARGV.id, 1)""")
        @OnStatus(code = -1, raise = RefusedException.class)
        ScriptCall<Long> charge(@RequestId(value = "charge", key = "ledger") @Arg int id);

        @ReceiptOf("charge")
        Optional<StoredOutcome<Long>> find(int id);
    }

    private final AtomicInteger current = new AtomicInteger();
    private final AtomicBoolean faulting = new AtomicBoolean(true);
    private final Set<Integer> succeeded = ConcurrentHashMap.newKeySet();
    private final Queue<String> falsehoods = new ConcurrentLinkedQueue<>();
    private final LongAdder forgotten = new LongAdder();
    private final LongAdder notRun = new LongAdder();

    @ParameterizedTest
    @ValueSource(strings = {"cluster", "one address"})
    void noRequestSucceedsTwiceOrIsDeniedOnceItHasRun(String layout) {
        try (Replicated servers = layout.equals("cluster") ? RedisCluster.start() : new ManagedRedis();
                Scripts scripts = new Scripts(configurationOf(servers))) {
            ExecutorService threads = Executors.newFixedThreadPool(PARTIES);
            List<CompletableFuture<Void>> parties = IntStream.range(0, PARTIES)
                    .mapToObj(seed -> {
                        RedisScriptFactory factory = scripts.open(scripts.builder());
                        return CompletableFuture.runAsync(() -> act(factory, new Random(seed)), threads);
                    })
                    .toList();
            try {
                inflictFaults(servers);
            } finally {
                faulting.set(false);
                threads.shutdown();
                parties.forEach(CompletableFuture::join);
            }

            Map<String, String> runs = servers.masterOf(LEDGER).ask(jedis -> jedis.hgetAll(LEDGER));
            System.out.printf("%s: %d requests, %s forgotten, %s not run%n", layout, runs.size(), forgotten, notRun);
            assertThat(falsehoods).isEmpty();
            assertThat(Set.copyOf(runs.values())).containsExactly("1");
            assertThat(runs.keySet())
                    .containsAll(succeeded.stream().map(String::valueOf).toList());
            assertThat(List.of(forgotten.sum(), notRun.sum()))
                    .as("signs that the faults bit")
                    .allMatch(count -> count > 0);
        }
    }

    private static RedisConfiguration configurationOf(Replicated servers) {
        return servers instanceof ManagedRedis managed
                ? new RedisStandaloneConfiguration(RedisServer.HOST, managed.port())
                : new RedisClusterConfiguration(
                        servers.masters().stream().map(RedisServer::address).toList());
    }

    private void inflictFaults(Replicated servers) {
        for (int round = 0; round < 2; round++) {
            awaitRequests();
            RedisServer master = servers.masterOf(LEDGER);
            long before = notRun.sum();
            master.run(jedis -> jedis.configSet("maxmemory", "1"));
            waitUntil("the full server has refused calls", () -> notRun.sum() > before + 50);
            master.run(jedis -> jedis.configSet("maxmemory", "0"));
            awaitRequests();
            master.run(jedis ->
                    jedis.clientKill(ClientKillParams.clientKillParams().type(ClientType.NORMAL)));
            awaitRequests();
            servers.failOver(master);
        }
        awaitRequests();
    }

    private void awaitRequests() {
        int goal = current.get() + REQUESTS_PER_FAULT;
        waitUntil("the parties have gone on", () -> current.get() >= goal);
    }

    /** Works on the newest request, which the others do too, and repeats one that may have succeeded. */
    private void act(RedisScriptFactory factory, Random random) {
        Charges charges = factory.create(Charges.class);
        for (int turn = 0; faulting.get() && turn < MAX_REQUESTS * PARTIES; turn++) {
            int newest = current.get();
            int id = Math.max(0, newest - (random.nextInt(4) == 0 ? 1 : 0));
            boolean hadRun = succeeded.contains(id);
            try {
                lookUpAndForget(charges, id, hadRun);
                long runs = send(factory, charges, id, random);
                succeeded.add(id);
                current.compareAndSet(id, id + 1);
                note(runs != 1, id + " succeeded twice");
            } catch (ScriptNotRunException ex) {
                notRun.increment();
                note(hadRun, id + " has run, and was not run: " + ex.getMessage());
            } catch (RefusedException | OutcomeUnknownException ex) {
                // A party tries again.
            }
        }
    }

    private void lookUpAndForget(Charges charges, int id, boolean hadRun) {
        Optional<StoredOutcome<Long>> found = charges.find(id);
        note(hadRun && found.isEmpty(), id + " has run, and was absent");
        try {
            if (found.flatMap(Outcome::failure).orElse(null) instanceof RefusedException
                    && found.get().forget()) {
                forgotten.increment();
            }
        } catch (ScriptNotRunException ex) {
            // That is about the deletion, and not about the request.
        }
    }

    /** A batch also repeats the first request. */
    private static long send(RedisScripts batches, Charges charges, int id, Random random) {
        List<ScriptCall<Long>> calls = List.of(charges.charge(id), charges.charge(0));
        return switch (random.nextInt(4)) {
            case 0 -> batches.pipeline(calls).get(0).get();
            case 1 -> batches.transaction(calls).get(0).get();
            default -> calls.get(0).execute();
        };
    }

    private void note(boolean isFalse, String what) {
        if (isFalse) {
            falsehoods.add(what);
        }
    }
}
