package io.github.redisscripts.faults;

import static io.github.redisscripts.servers.RedisServer.HOST;
import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.OutcomeUnknownException;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.scripts.Lua;
import io.github.redisscripts.servers.RedisServer;
import io.github.redisscripts.servers.TcpProxy;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.Jedis;

/** {@code @Script(replicas = 1)} on a master whose link to its one replica can be cut. */
class ReplicasTest extends OwnServerTest {

    @RedisScript
    interface Durable {

        @Lua("return redis.call('SADD', KEYS.key, ARGV.id)")
        @Script(replicas = 1, timeout = "1s")
        ScriptCall<Long> add(@Key String key, @Arg long id);

        @Script(value = "add", exactlyOnce = true, replicas = 1, timeout = "1s")
        ScriptCall<Long> addOnce(@Key String key, @Arg long id);

        @Script(value = "add", replicas = 1, timeout = "1s")
        ScriptCall<Long> addRequest(@RequestId("addRequest") @Arg long id, @Key String key);

        @Script(value = "add", replicas = 1, timeout = "1h")
        CompletableFuture<Long> addPatiently(@Key String key, @Arg long id);

        @Script(value = "add", timeout = "1s")
        ScriptCall<Long> addWithoutWaiting(@Key String key, @Arg long id);
    }

    @AutoClose
    private final TcpProxy link = new TcpProxy(redis);

    @AutoClose
    private final RedisServer replica = RedisServer.start("replicaof " + HOST + " " + link.port());

    private Durable durable;

    @BeforeEach
    void start() {
        waitUntil("the replica is in sync", () -> redis.info("slave0").contains("state=online"));
        durable = fixture.start(Durable.class);
        durable.addPatiently("warm-up", 0).join();
    }

    @ParameterizedTest
    @CsvSource({"add, false", "addOnce, false", "addWithoutWaiting, true"})
    void cuttingReplicationAndKillingTheMasterLosesNoSuccessButTheControls(String method, boolean loses) {
        LongFunction<ScriptCall<Long>> call = Map.<String, LongFunction<ScriptCall<Long>>>of(
                        "add",
                        id -> durable.add("k", id),
                        "addOnce",
                        id -> durable.addOnce("k", id),
                        "addWithoutWaiting",
                        id -> durable.addWithoutWaiting("k", id))
                .get(method);
        Set<String> successes = ConcurrentHashMap.newKeySet();
        AtomicLong ids = new AtomicLong();
        AtomicBoolean running = new AtomicBoolean(true);
        List<CompletableFuture<Void>> callers = Stream.of(Way.values())
                .map(way -> CompletableFuture.runAsync(
                        () -> {
                            for (long id = ids.incrementAndGet();
                                    running.get() && id < 1_000_000;
                                    id = ids.incrementAndGet()) {
                                ScriptCall<Long> next = call.apply(id);
                                if (catchThrowable(() -> send(way, next)) == null) {
                                    successes.add(Long.toString(id));
                                }
                            }
                        },
                        task -> new Thread(task).start()))
                .toList();
        waitUntil("calls succeed", () -> successes.size() > 300);

        link.silenceOpenConnections();
        long cutAt = ids.get();
        waitUntil("calls have been made since the cut", () -> ids.get() > cutAt + 3);
        redis.stop();
        running.set(false);
        callers.forEach(CompletableFuture::join);

        Set<String> survivors = replica.ask(jedis -> jedis.smembers("k"));
        long lost = successes.stream().filter(id -> !survivors.contains(id)).count();
        System.out.println(method + ": " + lost + " of " + successes.size() + " successes lost");
        assertThat(lost > 0).isEqualTo(loses);
    }

    @Test
    void callThatWaitsDelaysNoOtherMethodAndSucceedsWhenTheReplicaIsBack() {
        link.holdReplies();
        CompletableFuture<Long> waiting = durable.addPatiently("k", 1);
        waitUntil("it waits", () -> redis.info("blocked_clients").equals("1"));

        assertThat(durable.addWithoutWaiting("k", 2).execute()).isOne();
        assertThat(redis.ask(Jedis::clientList)
                        .lines()
                        .filter(client -> client.contains("cmd=evalsha") || client.contains("cmd=wait")))
                .hasSize(2);
        assertThat(waiting).isNotDone();
        link.releaseReplies();
        assertThat(waiting.join()).isOne();
    }

    @ParameterizedTest
    @EnumSource
    void repeatOfARequestThatIsNotReplicatedWaitsToo(Way way) {
        link.holdReplies();
        for (int i = 0; i < 2; i++) {
            long offset = Long.parseLong(redis.info("master_repl_offset"));
            assertThatThrownBy(() -> send(way, durable.addRequest(1, "k")))
                    .isInstanceOf(OutcomeUnknownException.class)
                    .hasMessageContaining("waiting for 1 replica");
            assertThat(Long.parseLong(redis.info("master_repl_offset"))).isGreaterThan(offset);
        }
        assertThat(redis.calls("set"))
                .as("the claim, a claim that fails, and the write for WAIT")
                .isEqualTo(3);
        link.releaseReplies();
        assertThat(send(way, durable.addRequest(1, "k"))).isOne();
    }

    @Test
    void waitThatIsDeniedLaterLeavesOneCallUnknownAndTheNextUnrunUntilItIsGranted() {
        redis.run(jedis -> jedis.aclSetUser("default", "-wait"));

        assertThatThrownBy(durable.add("k", 1)::execute)
                .isInstanceOf(OutcomeUnknownException.class)
                .hasMessageContaining("WAIT failed with NOPERM");
        assertThatThrownBy(durable.addOnce("k", 2)::execute)
                .isInstanceOf(ScriptNotRunException.class)
                .hasMessageContaining("Grant +wait");
        assertThat(redis.<Set<String>>ask(jedis -> jedis.smembers("k"))).containsExactly("1");

        redis.run(jedis -> jedis.aclSetUser("default", "+wait"));
        waitUntil(
                "the permission is noticed", () -> durable.addPatiently("k", 3).join() == 1);
    }
}
