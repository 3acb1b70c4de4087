package io.github.redisscripts.calls;

import static io.github.redisscripts.servers.RedisServer.assumeRedis7;
import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.Outcome;
import io.github.redisscripts.OutcomeUnknownException;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.RequestIdReusedException;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.factory.RedisScriptFactory;
import io.github.redisscripts.factory.RedisScriptFactoryBuilder;
import io.github.redisscripts.servers.Ports;
import io.github.redisscripts.servers.RedisServer;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;

/** A request that has run is never reported as not run, whatever Redis makes of its repeat. */
@Execution(ExecutionMode.CONCURRENT)
class RefusedRepeatsTest {

    private static final String ADD = "return redis.call('INCRBY', KEYS.wallet, ARGV.cents)";

    @AutoClose
    private final RedisServer redis = RedisServer.start();

    @AutoClose
    private final Scripts scripts = new Scripts(redis);

    @RedisScript
    interface Wallets {
        @Script(source = ADD)
        ScriptCall<Long> add(@RequestId("add") String id, @Key String wallet, @Arg long cents);

        @Script(source = ADD)
        ScriptCall<Long> join(@RequestId("join") String id, @Key String wallet, @Arg long cents);

        @Script(source = ADD, replicas = 1)
        long addSafely(@RequestId("safely") String id, @Key String wallet, @Arg long cents);

        @Script(source = "redis.call('INCR', KEYS.wallet) return string.rep('x', 700000)")
        ScriptCall<String> large(@RequestId("large") String id, @Key String wallet);

        @Script(source = "local n = redis.call('INCR', KEYS.wallet) redis.set_repl(redis.REPL_NONE) return n")
        long unreplicated(@RequestId("unreplicated") String id, @Key String wallet);
    }

    private RedisScriptFactory factory(String mode) {
        RedisScriptFactoryBuilder builder = scripts.builder();
        if (mode.equals("function")) {
            assumeRedis7("Function mode");
            builder.functionMode("shop");
        }
        return scripts.open(builder);
    }

    private static <T> List<Object> results(List<Outcome<T>> outcomes) {
        return outcomes.stream()
                .map(outcome -> outcome.failure().<Object>map(Object::getClass).orElseGet(outcome::get))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({
        "script, maxmemory",
        "function, maxmemory",
        "script, min-replicas-to-write",
        "function, min-replicas-to-write"
    })
    void serverThatRefusesWritesStillGivesTheFirstOutcomes(String mode, String setting) {
        RedisScriptFactory factory = factory(mode);
        Wallets wallets = factory.create(Wallets.class);
        List<ScriptCall<Long>> ran = List.of(wallets.add("a", "w", 1), wallets.add("b", "w", 2));
        List<ScriptCall<Long>> fresh = List.of(wallets.add("c", "w", 1), wallets.add("d", "w", 2));
        factory.transaction(ran);

        redis.run(jedis -> jedis.configSet(setting, "1"));

        assertThat(results(factory.transaction(ran))).containsExactly(1L, 3L);
        assertThat(results(factory.pipeline(ran))).containsExactly(1L, 3L);
        assertThat(ran.get(1).execute()).isEqualTo(3);
        assertThat(ran.get(1).executeAsync().join()).isEqualTo(3);
        assertThat(results(factory.transaction(fresh))).containsOnly(ScriptNotRunException.class);
        assertThat(results(factory.pipeline(fresh))).containsOnly(ScriptNotRunException.class);
        assertThatThrownBy(fresh.get(0)::execute).isInstanceOf(ScriptNotRunException.class);
        assertThatThrownBy(wallets.add("a", "w", 9)::execute).isInstanceOf(RequestIdReusedException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"script", "function"})
    void receiptIsForgottenOnAFullServer(String mode) {
        ScriptCall<Long> call = factory(mode).create(Wallets.class).add("a", "w", 1);
        call.execute();
        redis.run(jedis -> jedis.configSet("maxmemory", "1"));

        assertThat(call.lookUp().orElseThrow().forget()).isTrue();
    }

    @Test
    void repeatThatCannotWaitForReplicasIsUnknown() {
        try (RedisServer replica = RedisServer.start("replicaof " + RedisServer.HOST + " " + redis.port())) {
            Wallets wallets = scripts.create(Wallets.class);
            wallets.addSafely("a", "w", 1);
            redis.run(jedis -> jedis.configSet("maxmemory", "1"));

            assertThatThrownBy(() -> wallets.addSafely("a", "w", 1))
                    .isInstanceOf(OutcomeUnknownException.class)
                    .hasMessageContaining("the request has run");
        }
    }

    @Test
    void demotedMasterProvesNothing() {
        RedisScriptFactory factory = factory("script");
        Wallets wallets = factory.create(Wallets.class);
        ScriptCall<Long> call = wallets.add("a", "w", 1);
        assertThat(call.lookUp()).isEmpty();

        // It never gets the data of its new master.
        redis.run(jedis -> jedis.replicaof(RedisServer.HOST, Ports.next()));

        Wallets impatient =
                scripts.open(scripts.builder().timeout(Duration.ofSeconds(2))).create(Wallets.class);
        assertThatThrownBy(call::lookUp)
                .isInstanceOf(OutcomeUnknownException.class)
                .hasMessageContaining("replica");
        assertThatThrownBy(impatient.add("a", "w", 1)::execute).isInstanceOf(OutcomeUnknownException.class);
    }

    @Test
    void callThatReachesNoServerIsUnknown() {
        redis.stop();
        Wallets wallets = scripts.open(scripts.builder().preload(RedisScriptFactory.Preload.OFF))
                .create(Wallets.class);

        assertThatThrownBy(wallets.add("a", "w", 1)::execute)
                .isInstanceOf(OutcomeUnknownException.class)
                .hasMessageContainingAll("did not run now", "an earlier call with this request id may have run");
    }

    @Test
    void receiptsThatAreTooLargeTogetherAreUnknownAtOnce() {
        RedisScriptFactory factory = factory("script");
        Wallets wallets = factory.create(Wallets.class);
        List<ScriptCall<String>> calls = List.of(wallets.large("a", "w"), wallets.large("b", "w"));
        factory.transaction(calls);
        redis.run(jedis -> jedis.configSet("client-output-buffer-limit", "normal 1mb 0 0"));
        // Valkey 9 sends a large string without copying it, and such a reply sometimes gets past the limit.
        redis.run(jedis -> jedis.configGet("min-string-size-avoid-copy-reply")
                .keySet()
                .forEach(name -> jedis.configSet(name, "0")));
        redis.run(Jedis::configResetStat);

        assertThat(results(factory.transaction(calls))).containsOnly(OutcomeUnknownException.class);
        assertThat(redis.calls("mget")).isEqualTo(3);
    }

    @Test
    void idThatHasRunForPartOfATransactionIsExplained() {
        RedisScriptFactory factory = factory("script");
        Wallets wallets = factory.create(Wallets.class);
        wallets.join("42", "w", 1).execute();
        wallets.add("41", "w", 1).execute();

        List<Outcome<Long>> outcomes = factory.transaction(List.of(
                wallets.join("42", "w", 1),
                wallets.add("42", "w", 1),
                wallets.add("41", "w", 1),
                wallets.add("43", "w", 1)));

        assertThat(results(outcomes))
                .containsExactly(
                        RequestIdReusedException.class,
                        RequestIdReusedException.class,
                        2L,
                        ScriptNotRunException.class);
        assertThatThrownBy(outcomes.get(1)::get)
                .hasMessageContaining("for some calls of the transaction and not for others")
                .hasMessageNotContaining("other parameters");
    }

    @Test
    void outcomeReachesAReplicaThoughTheScriptSwitchesReplicationOff() {
        try (RedisServer replica = RedisServer.start("replicaof " + RedisServer.HOST + " " + redis.port());
                Scripts promoted = new Scripts(replica)) {
            waitUntil(
                    "it has synchronized",
                    () -> replica.info("master_link_status").equals("up"));
            scripts.create(Wallets.class).unreplicated("a", "w");
            waitUntil("it has the write", () -> replica.ask(jedis -> jedis.exists("w")));
            replica.run(Jedis::replicaofNoOne);

            assertThat(promoted.create(Wallets.class).unreplicated("a", "w")).isOne();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"300", "3", "5", "r1 300", "t1 abc", ""})
    void callByHandWithoutTheClaimWritesNothing(String argument) {
        scripts.start(Wallets.class).add("b", "w", 1).execute();
        String sha = scripts.catalog()
                .deployments()
                .get(0)
                .plansByMethod()
                .get("Wallets.add")
                .get(0)
                .program()
                .id();
        redis.run(Jedis::flushAll);

        assertThatThrownBy(() -> redis.run(jedis -> jedis.evalsha(sha, 1, "bob", argument)))
                .hasMessageContaining("only its application can call it");
        assertThat(redis.ask(Jedis::dbSize)).isZero();
    }
}
