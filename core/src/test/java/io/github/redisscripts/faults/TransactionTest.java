package io.github.redisscripts.faults;

import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.Outcome;
import io.github.redisscripts.OutcomeUnknownException;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.factory.RedisScriptFactory.Preload;
import io.github.redisscripts.servers.Clients;
import io.github.redisscripts.servers.TcpProxy;
import io.lettuce.core.ReadFrom;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.args.ClientPauseMode;

class TransactionTest extends OwnServerTest {

    private static void assertAll(
            List<? extends Outcome<?>> outcomes, Class<? extends RuntimeException> failure, String fragment) {
        assertThat(outcomes)
                .isNotEmpty()
                .allSatisfy(outcome ->
                        assertThatThrownBy(outcome::get).isInstanceOf(failure).hasMessageContaining(fragment));
    }

    @Test
    void nothingRunsBetweenItsCalls() {
        Counter counter = fixture.on(redis).start(Counter.class);
        CompletableFuture<?> rival =
                CompletableFuture.runAsync(() -> IntStream.range(0, 5_000).forEach(i -> counter.count("k")));
        for (int i = 0; i < 20; i++) {
            List<Outcome<Long>> outcomes = transaction(Collections.nCopies(1_000, counter.countCall("k")));
            assertThat(outcomes.get(999).get() - outcomes.get(0).get()).isEqualTo(999);
        }
        rival.join();
        assertThat(runs("k")).isEqualTo(25_000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"script", "function"})
    void coldCacheCannotMakeItRunInPart(String mode) {
        Counter counter = in(mode).preload(Preload.OFF).start(Counter.class);
        counter.appendToo("warm-up", 0).execute();
        assertThat(transaction(PipelineTest.appends(counter, "list", 4)))
                .extracting(Outcome::get)
                .containsExactly(1L, 2L, 3L, 4L);
    }

    @Test
    void lostReplyIsUnknownAndItIsNotReplayed() {
        Counter counter = fixture.start(Counter.class);
        transaction(List.of(counter.countCall("warm-up")));
        // Paused, Redis reads the transaction only when the fault is in place.
        redis.run(jedis -> jedis.clientPause(60_000, ClientPauseMode.WRITE));
        CompletableFuture<List<Outcome<Long>>> outcomes =
                CompletableFuture.supplyAsync(() -> transaction(Collections.nCopies(3, counter.countCall("k"))));
        waitUntil("it has reached Redis", () -> redis.info("blocked_clients").equals("1"));
        proxy.holdReplies();
        redis.run(Jedis::clientUnpause);
        waitUntil("it has run", () -> runs("k") == 3);
        proxy.dropNextReply(TcpProxy.Close.FIN);
        proxy.releaseReplies();

        assertAll(outcomes.join(), OutcomeUnknownException.class, "may or may not have run");
        assertThat(transaction(List.of(counter.countCall("k"))).get(0).get()).isEqualTo(4);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void killsNeverSplitOrRepeatOne(boolean masterReplica) {
        if (masterReplica) {
            fixture.lettuce(client -> client.readFrom(ReadFrom.UPSTREAM));
        }
        Counter counter = fixture.on(redis).start(Counter.class);
        int size = 2_000;
        for (int i = 0; i < 30; i++) {
            String key = "k" + i;
            long bytesBefore = Long.parseLong(redis.info("total_net_input_bytes"));
            long killAfter = bytesBefore + 5_000L * i;
            CompletableFuture<List<Outcome<Long>>> running =
                    CompletableFuture.supplyAsync(() -> transaction(Collections.nCopies(size, counter.countCall(key))));
            try (Jedis killer = redis.connect()) {
                for (int spins = 0; spins < 100_000 && !running.isDone() && inputBytes(killer) < killAfter; spins++) {
                    Thread.onSpinWait();
                }
                Clients.disconnectAll(killer);
            }
            RuntimeException failure = running.join().get(0).failure().orElse(null);
            List<Long> allowed = failure == null
                    ? List.of((long) size)
                    : failure instanceof ScriptNotRunException ? List.of(0L) : List.of(0L, (long) size);
            assertThat(runs(key)).as("runs after %s", failure).isIn(allowed);
        }
        assertThat(IntStream.range(0, 30).mapToLong(i -> runs("k" + i))).isSubsetOf(0L, (long) size);
    }

    private static long inputBytes(Jedis jedis) {
        return Long.parseLong(jedis.info("stats").replaceFirst("(?s).*total_net_input_bytes:([0-9]+).*", "$1"));
    }

    @Test
    void callsOfOneScriptSendItsSourceOnlyAfterACacheMiss() {
        Counter counter = fixture.start(Counter.class);
        List<ScriptCall<Long>> calls = Collections.nCopies(3, counter.countCall("k"));

        assertThat(transaction(calls)).extracting(Outcome::get).containsExactly(1L, 2L, 3L);
        assertThat(redis.calls("evalsha")).isEqualTo(3);

        redis.run(Jedis::scriptFlush);
        assertThat(transaction(calls)).extracting(Outcome::get).containsExactly(4L, 5L, 6L);
        assertThat(redis.calls("exec")).isEqualTo(3);
    }

    @Test
    void refusedMultiRunsNoCallOutsideIt() {
        Counter counter = fixture.start(Counter.class);
        redis.run(jedis -> jedis.aclSetUser("default", "-multi"));
        assertAll(transaction(List.of(counter.countCall("k"))), ScriptNotRunException.class, "refused MULTI");
        assertThat(runs("k")).isZero();
    }

    @Test
    void oneRefusedCallStopsThemAll() {
        Counter counter = fixture.start(Counter.class);
        redis.run(jedis -> jedis.aclSetUser("default", "resetkeys", "~k"));
        assertAll(
                transaction(List.of(counter.countCall("k"), counter.countCall("forbidden"))),
                ScriptNotRunException.class,
                "NOPERM");
        assertThat(runs("k")).isZero();
    }

    @Test
    void refusedExecLeavesNoConnectionInsideMulti() {
        Counter counter = fixture.start(Counter.class);
        redis.run(jedis -> jedis.aclSetUser("default", "-exec"));
        assertAll(transaction(List.of(counter.countCall("k"))), ScriptNotRunException.class, "did not run");
        redis.run(jedis -> jedis.aclSetUser("default", "+exec"));
        assertThat(transaction(List.of(counter.countCall("k"))).get(0).get()).isOne();
    }

    @Test
    void timeoutBeforeExecIsNotRunAndItNeverRunsLater() {
        Counter counter = fixture.start(Counter.class);
        transaction(List.of(counter.countCall("warm-up")));
        proxy.holdReplies();
        assertAll(transaction(List.of(counter.countBrieflyCall("k"))), ScriptNotRunException.class, "did not run");
        proxy.releaseReplies();
        assertThat(transaction(List.of(counter.countCall("k"))).get(0).get()).isOne();
    }

    @Test
    void waitsForRedisAsASingleCallDoes() {
        Counter counter = fixture.start(Counter.class);
        disconnect();
        assertAll(transaction(List.of(counter.countBrieflyCall("k"))), ScriptNotRunException.class, "not connected");

        CompletableFuture<Long> waiting =
                CompletableFuture.supplyAsync(() -> send(Way.TRANSACTION, counter.countCall("k")));
        proxy.resume();
        assertThat(waiting.join()).isOne();
    }
}
