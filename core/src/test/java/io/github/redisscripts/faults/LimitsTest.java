package io.github.redisscripts.faults;

import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.Outcome;
import io.github.redisscripts.OutcomeUnknownException;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.scripts.Lua;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;

/** What waiting calls may cost while Redis does not answer. */
class LimitsTest extends OwnServerTest {

    @RedisScript
    interface Payloads {

        @Lua("return redis.call('SET', KEYS.key, ARGV.value) and 1")
        @Script(timeout = "300ms")
        CompletableFuture<Long> store(@Key String key, @Arg byte[] value);

        @Script("store")
        long storeAndWait(@Key String key, @Arg byte[] value);

        @Script(value = "store", idempotent = true)
        long storeAtLeastOnce(@Key String key, @Arg byte[] value);

        @Script(value = "store", exactlyOnce = true)
        ScriptCall<Long> storeOnce(@Key String key, @Arg byte[] value);
    }

    @Test
    void callbackThatBlocksAfterATimeoutDelaysNoOtherTimeout() {
        Counter counter = fixture.start(Counter.class);
        proxy.holdReplies();
        CompletableFuture<Long> release = new CompletableFuture<>();
        CountDownLatch blocked = new CountDownLatch(5);
        Thread test = Thread.currentThread();
        try {
            for (int i = 0; i < 5; i++) {
                counter.countBrieflyAsync("k").exceptionally(timeout -> {
                    blocked.countDown();
                    return Thread.currentThread() == test ? 0 : release.join();
                });
            }
            waitUntil(
                    "each timeout has fired, though the callbacks before it still block",
                    () -> blocked.getCount() == 0);
            assertThatThrownBy(counter.countBrieflyAsync("k")::join).hasMessageContaining("200 ms");
        } finally {
            release.complete(0L);
        }
    }

    @Test
    void callsToAFrozenServerEndAndAreFreed() {
        Payloads payloads = fixture.on(redis).start(Payloads.class);
        redis.freeze();
        List<WeakReference<byte[]>> values = new ArrayList<>();
        List<CompletableFuture<Long>> calls = new ArrayList<>();
        for (int i = 0; i < 50_000; i++) {
            byte[] value = new byte[400];
            values.add(new WeakReference<>(value));
            calls.add(payloads.store("k" + i, value));
        }
        waitUntil("all have ended", () -> calls.stream().allMatch(CompletableFuture::isCompletedExceptionally));
        waitUntil("their arguments have been freed", () -> {
            System.gc();
            return values.stream().allMatch(value -> value.get() == null);
        });
        long unknown = calls.stream()
                .filter(call -> catchThrowable(call::join).getCause() instanceof OutcomeUnknownException)
                .count();
        redis.thaw();

        assertThat(payloads.storeAndWait("last", new byte[1])).isOne();
        assertThat(unknown).as("calls that were written to the socket").isBetween(1L, 49_999L);
        assertThat(redis.ask(Jedis::dbSize)).isEqualTo(unknown + 1);
    }

    @Test
    void oneCallMoreThanMaxPendingIsNotRun() {
        Counter counter = fixture.with(builder -> builder.maxPending(3)).start(Counter.class);
        proxy.holdReplies();
        List<CompletableFuture<Long>> waiting =
                Stream.generate(() -> counter.countAsync("k")).limit(3).toList();

        assertThatThrownBy(() -> counter.count("k"))
                .isInstanceOf(ScriptNotRunException.class)
                .hasMessageContaining("redis-scripts.max-pending");
        assertThatThrownBy(counter.countAsync("k")::join).hasCauseInstanceOf(ScriptNotRunException.class);
        proxy.releaseReplies();
        waiting.forEach(CompletableFuture::join);
        assertThat(pipeline(Collections.nCopies(10, counter.countCall("k")))
                        .get(9)
                        .get())
                .isEqualTo(13);
    }

    @Test
    void transactionsThatTimeOutLeaveNoMoreThanThePoolBehind() {
        Counter counter = fixture.start(Counter.class);
        transaction(List.of(counter.countCall("warm-up")));
        proxy.holdReplies();
        List<CompletableFuture<List<Outcome<Long>>>> transactions = Stream.generate(() -> CompletableFuture.supplyAsync(
                        () -> transaction(List.of(counter.countBrieflyCall("k"))), task -> new Thread(task).start()))
                .limit(60)
                .toList();

        assertThat(transactions)
                .allSatisfy(
                        one -> assertThat(one.join().get(0).failure()).containsInstanceOf(ScriptNotRunException.class));
        assertThat(proxy.accepted())
                .as("the shared connection, the first of the pool, and the pool")
                .isLessThanOrEqualTo(2 + 8);
        proxy.releaseReplies();
        assertThat(transaction(List.of(counter.countCall("k"))).get(0).get()).isOne();
    }

    @Test
    void manyTransactionsShareThePool() {
        Counter counter = fixture.start(Counter.class);
        Stream.generate(() -> CompletableFuture.runAsync(
                        () -> IntStream.range(0, 20)
                                .forEach(i -> transaction(List.of(counter.countCall("k")))
                                        .get(0)
                                        .get()),
                        task -> new Thread(task).start()))
                .limit(30)
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(runs("k")).isEqualTo(600);
        assertThat(proxy.accepted()).isLessThanOrEqualTo(1 + 8);
    }

    @ParameterizedTest
    @ValueSource(strings = {"proto-max-bulk-len", "client-query-buffer-limit"})
    void requestOverTheServersLimitFailsSoonAndAlone(String limit) {
        Payloads payloads = fixture.on(redis).timeout(Duration.ofHours(1)).start(Payloads.class);
        redis.run(jedis -> jedis.configSet(limit, "1mb"));
        payloads.storeAndWait("small", new byte[1]);
        String shared = sharedClientId();
        byte[] large = new byte[3 << 20];

        for (ThrowingCallable call : List.<ThrowingCallable>of(
                () -> payloads.storeAndWait("k", large),
                () -> payloads.storeAtLeastOnce("k", large),
                () -> send(Way.TRANSACTION, payloads.storeOnce("k", large)))) {
            assertThatThrownBy(call)
                    .isInstanceOfAny(ScriptNotRunException.class, OutcomeUnknownException.class)
                    .hasMessageContaining(limit);
        }
        assertThat(payloads.storeAndWait("small", new byte[1])).isOne();
        assertThat(sharedClientId()).isEqualTo(shared);
        assertThat(redis.<Set<String>>ask(jedis -> jedis.keys("*"))).containsExactly("small");
    }

    @Test
    void largeRequestsThatWaitForTheSocketArriveWholeAndInOrder() {
        Payloads payloads = fixture.on(redis).start(Payloads.class);
        Random random = new Random(5);
        List<byte[]> values = Stream.generate(() -> new byte[random.nextInt(random.nextBoolean() ? 40_000 : 3 << 20)])
                .limit(30)
                .toList();
        values.forEach(random::nextBytes);

        pipeline(IntStream.range(0, 30)
                        .mapToObj(i -> payloads.storeOnce("k" + i, values.get(i)))
                        .toList())
                .forEach(Outcome::get);

        redis.run(jedis -> IntStream.range(0, 30)
                .forEach(i -> assertThat(Arrays.mismatch(jedis.get(("k" + i).getBytes(UTF_8)), values.get(i)))
                        .isEqualTo(-1)));
    }

    private String sharedClientId() {
        return redis.ask(Jedis::clientList)
                .lines()
                .filter(client -> client.matches(".* cmd=evalsha.*"))
                .findFirst()
                .orElseThrow()
                .split(" ", 2)[0];
    }

    @Test
    void closingEndsAReadThatWaitsToBeRepeated() {
        Counter counter = fixture.timeout(Duration.ofHours(1)).start(Counter.class);
        counter.read("k");
        long ran = redis.calls("get");
        proxy.holdReplies();
        CompletableFuture<Long> reading = CompletableFuture.supplyAsync(() -> counter.read("k"));
        waitUntil("it has run", () -> redis.calls("get") > ran);
        proxy.suspend();

        fixture.close();
        assertThat(reading)
                .failsWithin(Duration.ofMinutes(1))
                .withThrowableThat()
                .withMessageContaining("shutting down");
    }

    @Test
    void closingLetsACallInFlightFinish() {
        Counter counter = fixture.start(Counter.class);
        proxy.holdReplies();
        CompletableFuture<Long> call = counter.countAsync("k");
        waitUntil("it has run", () -> runs("k") == 1);

        CompletableFuture<Void> closing = CompletableFuture.runAsync(fixture::close);
        waitUntil("new calls are refused", () -> {
            CompletableFuture<Long> next = counter.countAsync("other");
            return next.isCompletedExceptionally();
        });
        proxy.releaseReplies();
        assertThat(call.join()).isOne();
        closing.join();
        waitUntil(
                "its connection is closed",
                () -> redis.info("connected_clients").equals("1"));
    }
}
