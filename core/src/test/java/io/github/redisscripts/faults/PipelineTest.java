package io.github.redisscripts.faults;

import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.Outcome;
import io.github.redisscripts.OutcomeUnknownException;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.factory.RedisScriptFactory.Preload;
import io.github.redisscripts.servers.Clients;
import io.github.redisscripts.servers.TcpProxy;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;

class PipelineTest extends OwnServerTest {

    private List<String> list(String key) {
        return redis.ask(jedis -> jedis.lrange(key, 0, -1));
    }

    /** Appends 0, 1, 2, ... to one list, by two scripts in turn. */
    static List<ScriptCall<Long>> appends(Counter counter, String list, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> i % 2 == 0 ? counter.append(list, i) : counter.appendToo(list, i))
                .toList();
    }

    /** Each value that was reported as appended is there once, and all are in order. */
    static void assertOrdered(List<Outcome<Long>> outcomes, List<String> list) {
        List<Integer> values = list.stream().map(Integer::valueOf).toList();
        assertThat(values).isSorted().doesNotHaveDuplicates();
        Set<Integer> present = new HashSet<>(values);
        for (int i = 0; i < outcomes.size(); i++) {
            RuntimeException failure = outcomes.get(i).failure().orElse(null);
            if (!(failure instanceof OutcomeUnknownException)) {
                assertThat(present.contains(i))
                        .as("call %d, which ended with %s", i, failure)
                        .isEqualTo(failure == null);
            }
        }
    }

    @Test
    void sendsShasAndNoBodiesWhenTheCacheIsWarm() {
        Counter counter = fixture.start(Counter.class);
        assertThat(pipeline(appends(counter, "list", 1_000)))
                .extracting(Outcome::get)
                .isEqualTo(LongStream.rangeClosed(1, 1_000).boxed().toList());
        assertThat(redis.calls("evalsha")).isEqualTo(1_000);
        assertThat(redis.calls("eval")).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"script", "function", "script denied"})
    void keepsItsOrderWhenOnlyTheLaterScriptIsCached(String setting) {
        Counter counter = in(setting.split(" ", 2)[0]).preload(Preload.OFF).start(Counter.class);
        if (setting.endsWith("denied")) {
            redis.run(jedis -> jedis.aclSetUser("default", "-script"));
        }
        counter.appendToo("warm-up", 0).execute();
        List<Outcome<Long>> outcomes = pipeline(appends(counter, "list", 100));
        assertThat(outcomes).allMatch(outcome -> outcome.failure().isEmpty());
        assertOrdered(outcomes, list("list"));
        assertThat(redis.calls("eval")).isLessThanOrEqualTo(3);
    }

    @Test
    void callThatMissesMidwayIsRepeatedInOrderOrNotAtAll() throws Exception {
        Counter counter = fixture.start(Counter.class);
        String later = fixture.catalog().deployments().get(0).programs().stream()
                .map(program -> new String(program.source(), UTF_8))
                .filter(source -> source.contains("local length"))
                .findFirst()
                .orElseThrow();
        List<Outcome<Long>> outcomes = whileReplacingTheCache(
                later,
                () -> pipeline(List.of(
                        counter.append("shared", 0),
                        counter.appendToo("shared", 1),
                        counter.append("own", 0),
                        counter.append("own", 1))));
        assertThatThrownBy(outcomes.get(0)::get)
                .isInstanceOf(ScriptNotRunException.class)
                .hasMessageContaining("after a later call");
        assertThat(outcomes.subList(1, 4)).extracting(Outcome::get).containsExactly(1L, 1L, 2L);
        assertThat(list("shared")).containsExactly("1");
        assertThat(list("own")).containsExactly("0", "1");
    }

    /** Lets the pipeline ask what is cached, and then leaves only one script there. */
    private <T> T whileReplacingTheCache(String kept, Supplier<T> pipeline) throws Exception {
        long asked = redis.calls("script") + redis.calls("script|exists");
        proxy.holdReplies();
        CompletableFuture<T> outcomes = CompletableFuture.supplyAsync(pipeline);
        waitUntil("it has asked", () -> redis.calls("script") + redis.calls("script|exists") > asked);
        redis.run(jedis -> {
            jedis.scriptFlush();
            jedis.scriptLoad(kept);
        });
        proxy.releaseReplies();
        return outcomes.get();
    }

    @Test
    void keepsAtMostTenThousandInFlight() {
        Counter counter = fixture.start(Counter.class);
        proxy.holdReplies();
        CompletableFuture<List<Outcome<Long>>> outcomes =
                CompletableFuture.supplyAsync(() -> pipeline(Collections.nCopies(25_000, counter.countCall("k"))));
        waitUntil("a window has run", () -> runs("k") >= 10_000);
        // This follows whatever the pipeline has sent on the connection.
        counter.countAsync("marker");
        waitUntil("the marker has run", () -> runs("marker") == 1);
        assertThat(runs("k")).isEqualTo(10_000);
        proxy.releaseReplies();
        assertThat(outcomes.join().get(24_999).get()).isEqualTo(25_000);
    }

    @Test
    @Tag("load")
    void takesAMillionCalls() {
        Counter counter = fixture.on(redis).start(Counter.class);
        List<Outcome<Long>> outcomes = pipeline(Collections.nCopies(1_000_000, counter.countCall("k")));
        assertThat(IntStream.range(0, 1_000_000).allMatch(i -> outcomes.get(i).get() == i + 1))
                .isTrue();
    }

    @Test
    void lostRepliesAreUnknownUnlessTheCallsMayBeRepeated() {
        Counter counter = fixture.start(Counter.class);
        proxy.holdReplies();
        CompletableFuture<List<Outcome<Long>>> outcomes = CompletableFuture.supplyAsync(() -> pipeline(List.of(
                counter.countCall("once"),
                counter.countAtLeastOnceCall("again"),
                counter.countAtLeastOnceCall("passed"),
                counter.countCall("passed"))));
        waitUntil("all have run", () -> runs("passed") == 2);
        proxy.dropNextReply(TcpProxy.Close.FIN);
        proxy.releaseReplies();
        assertThat(outcomes.join())
                .extracting(outcome -> outcome.failure()
                        .map(failure -> failure.getClass().getSimpleName())
                        .orElse("success"))
                .containsExactly(
                        "OutcomeUnknownException", "success", "OutcomeUnknownException", "OutcomeUnknownException");
        assertThat(List.of(runs("once"), runs("again"), runs("passed"))).containsExactly(1L, 2L, 2L);
    }

    @Test
    void keepsItsOrderThroughKillsAndFlushes() {
        Counter counter = fixture.on(redis).start(Counter.class);
        CompletableFuture<List<Outcome<Long>>> outcomes =
                CompletableFuture.supplyAsync(() -> pipeline(appends(counter, "list", 100_000)));
        for (int fault = 1; fault <= 8; fault++) {
            long length = fault * 5_000L;
            waitUntil("it has gone on", () -> outcomes.isDone() || redis.ask(jedis -> jedis.llen("list")) >= length);
            redis.run(fault % 2 == 0 ? Jedis::scriptFlush : Clients::disconnectAll);
        }
        assertOrdered(outcomes.join(), list("list"));
    }

    @Test
    void waitsForRedisOnceNotOnceForEachWindow() {
        Counter counter = fixture.start(Counter.class);
        disconnect();
        List<Outcome<Long>> outcomes = pipeline(Collections.nCopies(20_001, counter.countBrieflyCall("k")));
        assertThat(outcomes).allMatch(outcome -> outcome.failure().orElseThrow() instanceof ScriptNotRunException);
        assertThatThrownBy(outcomes.get(0)::get).hasMessageContaining("timeout of 200 ms");
        assertThatThrownBy(outcomes.get(20_000)::get).hasMessageContainingAll("did not run", "not connected");
        proxy.resume();
        assertThat(counter.count("k")).isOne();
    }

    @ParameterizedTest
    @ValueSource(strings = {"script", "function"})
    void givesUpSoonOnAScriptThatCannotBeLoaded(String mode) {
        Counter counter = in(mode).preload(Preload.OFF).start(Counter.class);
        redis.run(jedis -> jedis.aclSetUser("default", mode.equals("script") ? "-eval" : "-function"));
        assertThat(pipeline(Collections.nCopies(200, counter.countCall("k"))))
                .allSatisfy(outcome -> assertThatThrownBy(outcome::get)
                        .isInstanceOf(ScriptNotRunException.class)
                        .hasMessageContaining("NOPERM"));
        assertThat(redis.calls("evalsha") + redis.calls("fcall")).isLessThanOrEqualTo(3 * 200);
    }
}
