package io.github.redisscripts.faults;

import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.OutcomeUnknownException;
import io.github.redisscripts.servers.TcpProxy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;

class LostRepliesTest extends OwnServerTest {

    @ParameterizedTest
    @CsvSource({"script,FIN", "script,RST", "function,FIN", "function,RST"})
    void lostReplyIsUnknownAndTheScriptRanOnce(String mode, TcpProxy.Close close) {
        Counter counter = in(mode).start(Counter.class);
        proxy.dropNextReply(close);
        assertThatThrownBy(() -> counter.count("k"))
                .isInstanceOf(OutcomeUnknownException.class)
                .hasMessageContainingAll("Counter.count", "count.lua", "may or may not have run");
        assertThat(counter.count("other")).isOne();
        assertThat(runs("k")).isOne();
    }

    @ParameterizedTest
    @EnumSource
    void callMadeOnHearingOfTheLossWaitsForTheNewConnection(TcpProxy.Close close) {
        Counter counter = fixture.start(Counter.class);
        proxy.holdReplies();
        proxy.dropNextReply(close);
        CompletableFuture<Long> next = counter.countAsync("k").exceptionallyCompose(lost -> counter.countAsync("k"));
        proxy.releaseReplies();
        assertThat(next.join()).isEqualTo(2);
    }

    /** The control: without it, the test above could pass because the fault does nothing. */
    @Test
    void templateRunsTheScriptTwiceUnderTheSameFault() {
        fixture.start(Counter.class);
        var script = org.springframework.data.redis.core.script.RedisScript.of(
                "return redis.call('INCR', KEYS[1])", Long.class);
        template().execute(script, List.of("warm-up"));
        proxy.dropNextReply(TcpProxy.Close.FIN);
        assertThat(template().execute(script, List.of("k"))).isEqualTo(2);
    }

    @Test
    void halfOfAReplyIsDiscardedWithItsConnection() {
        Counter counter = fixture.start(Counter.class);
        proxy.cutNextReply(15);
        assertThat(counter.nested("n")).containsExactly("a long enough string", List.of(1L, 2L, 3L));
        assertThat(runs("n")).isEqualTo(2);
    }

    @ParameterizedTest
    @EnumSource
    void idempotentAndReadOnlyCallsAreSentAgain(TcpProxy.Close close) {
        Counter counter = fixture.start(Counter.class);
        proxy.dropNextReply(close);
        assertThat(counter.countAtLeastOnce("k")).isEqualTo(2);
        assertThat(counter.read("k")).isEqualTo(2);
        proxy.dropNextReply(close);
        assertThat(counter.read("k")).isEqualTo(2);
    }

    @Test
    void lostReplyIsReportedWithoutWaitingForRedisToReturn() {
        Counter counter = fixture.timeout(Duration.ofHours(1)).start(Counter.class);
        proxy.holdReplies();
        CompletableFuture<Long> call = counter.countAsync("k");
        waitUntil("it has run", () -> runs("k") == 1);
        proxy.suspend();
        assertThat(call)
                .failsWithin(Duration.ofMinutes(1))
                .withThrowableThat()
                .withCauseInstanceOf(OutcomeUnknownException.class);
    }

    @Test
    void idempotentCallThatCannotBeRepeatedInTimeIsUnknown() {
        Counter counter = fixture.start(Counter.class);
        proxy.holdReplies();
        CompletableFuture<Long> call = CompletableFuture.supplyAsync(() -> counter.countAtLeastOnceBriefly("k"));
        waitUntil("it has run", () -> runs("k") == 1);
        proxy.suspend();
        assertThatThrownBy(call::join).hasCauseInstanceOf(OutcomeUnknownException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"script", "function"})
    void flushAndRestartCostNoCall(String mode) {
        Counter counter = in(mode).start(Counter.class);
        redis.run(mode.equals("script") ? Jedis::scriptFlush : Jedis::functionFlush);
        assertThat(counter.count("k")).isOne();
        disconnect();
        redis.restart();
        CompletableFuture<Long> call = counter.countAsync("k");
        proxy.resume();
        assertThat(call.join()).isOne();
        assertThat(runs("k")).isOne();
    }
}
