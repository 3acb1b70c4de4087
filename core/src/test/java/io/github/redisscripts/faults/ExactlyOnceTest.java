package io.github.redisscripts.faults;

import static io.github.redisscripts.servers.RedisServer.assumeRedis7;
import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.redisscripts.Key;
import io.github.redisscripts.Outcome;
import io.github.redisscripts.OutcomeUnknownException;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.RequestIdReusedException;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.calls.Scripts;
import io.github.redisscripts.scripts.Lua;
import io.github.redisscripts.servers.Clients;
import io.github.redisscripts.servers.RedisCluster;
import io.github.redisscripts.servers.RedisServer;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Mono;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.args.ClientPauseMode;

/** A lost reply or a repeated request gets the first outcome. */
class ExactlyOnceTest extends OwnServerTest {

    /** Keeps spent receipts, so that the reply that a test loses is never that of their deletion. */
    @BeforeEach
    void denyDeleting() {
        redis.run(jedis -> jedis.aclSetUser("default", "-del"));
    }

    private Set<String> receipts() {
        return redis.ask(jedis -> jedis.keys("redis-scripts:receipt:*"));
    }

    /** Loses the reply of the next call, and not those of the questions before it. */
    private void loseReply(Way way) {
        proxy.dropNextReplyStarting(way == Way.TRANSACTION ? "+QUEUED" : ":");
    }

    @ParameterizedTest
    @CsvSource({
        "script, ALONE",
        "script, PIPELINE",
        "script, TRANSACTION",
        "function, ALONE",
        "function, PIPELINE",
        "function, TRANSACTION"
    })
    void lostReplyGetsTheFirstOutcome(String mode, Way way) {
        Payments payments = in(mode).start(Payments.class);

        loseReply(way);
        assertThat(send(way, payments.pay("k", 5))).isEqualTo(5);
        loseReply(way);
        assertThat(send(way, payments.payOnce("id", "k", 5))).isEqualTo(10);

        assertThat(runs("k")).isEqualTo(10);
        assertThat(List.of(replays("Payments.pay"), replays("Payments.payOnce")))
                .containsOnly(1L);
    }

    @ParameterizedTest
    @EnumSource(names = {"ALONE", "PIPELINE"})
    void lostRequestRunsOnItsRetry(Way way) {
        Payments payments = fixture.start(Payments.class);
        redis.run(jedis -> jedis.clientPause(60_000, ClientPauseMode.WRITE));
        CompletableFuture<Long> call = CompletableFuture.supplyAsync(() -> send(way, payments.pay("k", 5)));
        waitUntil("it has reached Redis", () -> redis.info("blocked_clients").equals("1"));
        redis.run(Clients::disconnectAll);
        redis.run(Jedis::clientUnpause);

        assertThat(call.join()).isEqualTo(5);
        assertThat(replays("Payments.pay")).isZero();
    }

    @Test
    void eachExecutionAndSubscriptionHasAnIdOfItsOwn() {
        Payments payments = fixture.start(Payments.class);
        ScriptCall<Long> call = payments.pay("k", 1);
        Mono<Long> mono = payments.payOnSubscription("k", 1);

        assertThat(List.of(call.execute(), call.executeAsync().join(), mono.block(), mono.block()))
                .containsExactly(1L, 2L, 3L, 4L);
        assertThat(pipeline(List.of(call, call))).extracting(Outcome::get).containsExactly(5L, 6L);
        assertThat(transaction(List.of(call, call))).extracting(Outcome::get).containsExactly(7L, 8L);
        loseReply(Way.ALONE);
        assertThat(payments.payAsync("k", 1).join()).isEqualTo(9);
    }

    @Test
    void generatedReceiptOutlivesTheTimeoutByAMinute() {
        fixture.timeout(Duration.ofMinutes(10))
                .start(Payments.class)
                .pay("k", 1)
                .execute();
        assertThat(redis.<Long>ask(jedis -> jedis.ttl(receipts().iterator().next())))
                .isBetween(601L, 660L);
    }

    @ParameterizedTest
    @EnumSource
    void idIsUniqueWithinItsFirstKeyAndMustKeepItsArguments(Way way) {
        Payments payments = fixture.start(Payments.class);
        assertThat(send(way, payments.payOnce("id", "k", 5))).isEqualTo(5);
        assertThat(send(way, payments.payOnce("id", "k", 5))).isEqualTo(5);
        assertThat(send(way, payments.payOnce("other", "k", 5))).isEqualTo(10);
        assertThat(send(way, payments.payOnce("id", "other", 7))).isEqualTo(7);

        assertThatThrownBy(() -> send(way, payments.payOnce("id", "k", 6)))
                .isInstanceOf(RequestIdReusedException.class)
                .hasMessageContaining("Payments.payOnce");
        assertThat(runs("k")).isEqualTo(10);
    }

    @Test
    void retryOnANodeThatMayEvictOnlyLooksForItsReceipt() {
        Payments payments = fixture.with(builder -> builder.allowEviction(true)).start(Payments.class);
        mayEvict();
        loseReply(Way.ALONE);
        assertThat(payments.pay("k", 5).execute()).isEqualTo(5);

        payments.pay("reconnects", 1).execute();
        proxy.holdReplies();
        CompletableFuture<Long> call = payments.payAsync("k", 5);
        waitUntil("it has run", () -> runs("k") == 10);
        redis.run(jedis -> jedis.unlink(receipts().toArray(String[]::new)));
        loseReply(Way.ALONE);
        proxy.releaseReplies();

        assertThatThrownBy(call::join)
                .cause()
                .isInstanceOf(OutcomeUnknownException.class)
                .hasMessageContaining("evict");
        assertThat(runs("k")).isEqualTo(10);
        assertThat(payments.payOnce("id", "k", 1).execute()).isEqualTo(11);
    }

    @Test
    void retryDoesNotRunIfAnEarlierNodeMayHaveEvictedItsReceipt() {
        mayEvict();
        Payments payments = fixture.with(builder -> builder.allowEviction(true)).start(Payments.class);
        proxy.holdRepliesStarting(":");
        CompletableFuture<Long> call = payments.payAsync("k", 5);
        waitUntil("it has run", () -> runs("k") == 5);

        try (RedisServer heir = RedisServer.start()) {
            proxy.leadTo(heir);
            loseReply(Way.ALONE);
            proxy.releaseReplies();

            assertThatThrownBy(call::join)
                    .cause()
                    .isInstanceOf(OutcomeUnknownException.class)
                    .hasMessageContaining("evict");
            assertThat(heir.ask(Jedis::dbSize)).isZero();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aclThatLacksThePrefixIsToldIt(Way way) {
        redis.run(jedis -> jedis.aclSetUser("default", "resetkeys", "~shop:*"));
        Payments payments = fixture.start(Payments.class);

        assertThatThrownBy(() -> send(way, payments.pay("shop:k", 1)))
                .isInstanceOf(ScriptNotRunException.class)
                .hasMessageContainingAll("NOPERM", "~redis-scripts:receipt:*");
    }

    private void mayEvict() {
        redis.run(jedis -> jedis.configSet("maxmemory", "1gb"));
        redis.run(jedis -> jedis.configSet("maxmemory-policy", "volatile-lru"));
    }

    @Test
    void requestIdStopsStartupOnANodeThatMayEvict() {
        mayEvict();
        assertThat(fixture.report(Payments.class))
                .contains("Payments.payOnce", "volatile-lru", "redis-scripts.receipts.allow-eviction");
    }

    @Test
    void requestIdStopsStartupWhereEvictionCannotBeRuledOut() {
        redis.run(jedis -> jedis.aclSetUser("default", "-info"));
        assertThat(fixture.report(Payments.class)).contains("refuses INFO", "allow-eviction");
    }

    @ParameterizedTest
    @EnumSource
    void requestIdIsRefusedOnceItsNodeMayEvict(Way way) {
        Payments payments = fixture.start(Payments.class);
        send(way, payments.payOnce("id", "k", 5));
        mayEvict();

        waitUntil("it is refused", () -> catchThrowable(() -> send(way, payments.payOnce("id", "k", 5))) != null);
        assertThatThrownBy(() -> send(way, payments.payOnce("new", "k", 5)))
                .isInstanceOf(OutcomeUnknownException.class)
                .hasMessageContainingAll("did not run now", "volatile-lru");
        assertThat(send(way, payments.pay("k", 1))).isEqualTo(6);
    }

    @RedisScript
    interface Brief {

        @Lua("return redis.call('INCR', KEYS.key)")
        @Script(timeout = "1h")
        CompletableFuture<Long> count(@RequestId(value = "count", keep = "4s") String id, @Key String key);
    }

    @Test
    void retryThatWaitsInTheServerUntilItsReceiptHasExpiredDoesNotRun() {
        Brief brief = fixture.start(Brief.class);
        brief.count("warm-up", "other").join();
        proxy.holdRepliesStarting(":");
        CompletableFuture<Long> call = brief.count("id", "k");
        waitUntil("it has run", () -> runs("k") == 1);
        redis.run(jedis -> jedis.clientPause(60_000, ClientPauseMode.WRITE));
        loseReply(Way.ALONE);
        proxy.releaseReplies();
        waitUntil(
                "the retry has reached Redis",
                () -> !redis.info("blocked_clients").equals("0"));
        waitUntil("the receipt has expired", () -> receipts().isEmpty());
        redis.run(Jedis::clientUnpause);

        assertThatThrownBy(call::join)
                .cause()
                .isInstanceOf(OutcomeUnknownException.class)
                .hasMessageContaining("same request id");
        assertThat(runs("k")).isOne();
    }

    @Test
    void scriptDoesNotStartWhenItsReceiptCannotBeWritten() {
        Payments payments = fixture.start(Payments.class);
        payments.payOnce("id", "k", 5).execute();
        redis.run(jedis -> jedis.configSet("maxmemory", "1"));
        assertThatThrownBy(payments.pay("k", 1)::execute)
                .isInstanceOf(ScriptNotRunException.class)
                .hasMessageContaining("OOM");
        assertThat(payments.payOnce("id", "k", 5).execute()).isEqualTo(5);

        redis.run(jedis -> jedis.configSet("maxmemory", "0"));
        redis.run(jedis -> jedis.aclSetUser("default", "-set"));
        assertThatThrownBy(payments.pay("k", 1)::execute)
                .isInstanceOf(ScriptNotRunException.class)
                .hasMessageContaining("needs GET and SET");
        assertThat(runs("k")).isEqualTo(5);
    }

    @ParameterizedTest
    @ValueSource(longs = {0, -1, 5, 16_777_217, 9_007_199_254_740_991L})
    void numberIsReplayedWhenAppendIsRefused(long total) {
        Payments payments = fixture.start(Payments.class);
        redis.run(jedis -> jedis.set("k", Long.toString(total - 5)));
        redis.run(jedis -> jedis.aclSetUser("default", "-append"));

        assertThat(payments.payOnce("id", "k", 5).execute()).isEqualTo(total);
        assertThat(payments.payOnce("id", "k", 5).execute()).isEqualTo(total);
        assertThat(runs("k")).isEqualTo(total);
    }

    @Test
    void prefixPutsReceiptsUnderAnAclPattern() {
        redis.run(jedis -> jedis.aclSetUser("shop", "on", ">word", "~shop:*", "+@all"));
        Payments payments = fixture.username("shop")
                .password("word")
                .with(builder -> builder.receiptPrefix("shop:receipt:"))
                .start(Payments.class);
        assertThat(payments.pay("shop:k", 1).execute()).isOne();

        assertThatThrownBy(() -> fixture.builder().receiptPrefix("{shop}")).hasMessageContaining("no braces");
    }

    @Test
    void inAMixedBatchOnlyTheCallsWithoutAReceiptAreUnknown() {
        Payments payments = fixture.start(Payments.class, Counter.class);
        List<ScriptCall<Long>> calls =
                List.of(payments.pay("k", 5), fixture.get(Counter.class).countCall("k"));

        loseReply(Way.TRANSACTION);
        List<Outcome<Long>> atomic = transaction(calls);
        assertThat(atomic.get(0).get()).isEqualTo(5);
        assertThat(atomic.get(1).failure()).containsInstanceOf(OutcomeUnknownException.class);

        loseReply(Way.PIPELINE);
        List<Outcome<Long>> piped = pipeline(calls);
        assertThat(piped.get(0).get()).isEqualTo(11);
        assertThat(piped.get(1).failure()).containsInstanceOf(OutcomeUnknownException.class);
        assertThat(runs("k")).isEqualTo(12);
    }

    @Test
    void lostCallThatALaterOneMayHavePassedIsCancelledRatherThanRunOutOfOrder() {
        assumeRedis7("A pause that lets SCRIPT EXISTS through");
        Payments payments = fixture.start(Payments.class, Counter.class);
        redis.run(jedis -> jedis.clientPause(60_000, ClientPauseMode.WRITE));
        CompletableFuture<List<Outcome<Long>>> outcomes = CompletableFuture.supplyAsync(() -> pipeline(
                List.of(payments.pay("k", 5), fixture.get(Counter.class).countCall("k"))));
        waitUntil(
                "it has reached Redis",
                () -> redis.info("blocked_clients").equals("1")
                        && redis.ask(Jedis::clientList).contains("cmd=evalsha"));
        redis.run(Clients::disconnectAll);
        redis.run(Jedis::clientUnpause);

        assertThat(outcomes.join().get(0).failure()).containsInstanceOf(ScriptNotRunException.class);
        assertThat(runs("k")).isZero();
    }

    @Test
    void receiptIsInTheCallsSlotWhateverItsBraces() {
        try (Scripts clustered = new Scripts().on(RedisCluster.shared())) {
            Payments payments = clustered.start(Payments.class);
            Random random = new Random(11);
            Set<String> keys = new LinkedHashSet<>(List.of("{}", "{}{a}", "{{a}}", "a}", "}{", "{中}", "中"));
            while (keys.size() < 200) {
                keys.add(random.ints(1 + random.nextInt(7), 0, 4)
                        .mapToObj(i -> "{}xy".substring(i, i + 1))
                        .collect(Collectors.joining()));
            }
            RedisCluster.shared().masters().forEach(master -> master.run(Jedis::flushAll));
            assertThat(keys)
                    .allSatisfy(key -> assertThat(Stream.of(
                                            payments.payOnce("id", key, 1),
                                            payments.payOnce("id", key, 1),
                                            payments.pay(key, 1))
                                    .map(ScriptCall::execute))
                            .containsExactly(1L, 1L, 2L));
        }
    }

    private long replays(String method) {
        return fixture.catalog().deployments().get(0).plansByMethod().get(method).stream()
                .mapToLong(plan -> plan.counts().replays().sum())
                .sum();
    }
}
