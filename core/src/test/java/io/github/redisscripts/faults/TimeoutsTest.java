package io.github.redisscripts.faults;

import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.redisscripts.OutcomeUnknownException;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.calls.Scripts;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisCommandTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TimeoutsTest extends OwnServerTest {

    @Test
    void timeoutAfterSendingIsUnknownAndTheLateReplyGoesToNobody() {
        Counter counter = fixture.start(Counter.class);
        redis.run(jedis -> jedis.set("next", "10"));
        proxy.holdReplies();
        assertThatThrownBy(() -> counter.countBriefly("k"))
                .isInstanceOf(OutcomeUnknownException.class)
                .hasMessageContaining("200 ms");
        assertThatThrownBy(counter.countBrieflyAsync("k")::join).hasCauseInstanceOf(OutcomeUnknownException.class);
        proxy.releaseReplies();
        assertThat(counter.count("next")).isEqualTo(11);
        assertThat(runs("k")).isEqualTo(2);
    }

    @Test
    void timeoutBeforeSendingIsNotRunAndItIsNeverSentLater() {
        Counter counter = fixture.start(Counter.class);
        disconnect();
        assertThatThrownBy(() -> counter.countBriefly("k"))
                .isInstanceOf(ScriptNotRunException.class)
                .hasMessageContainingAll("200 ms", "not connected");
        assertThatThrownBy(counter.countBrieflyAsync("k")::join).hasCauseInstanceOf(ScriptNotRunException.class);
        assertNeverSent(counter);
    }

    @Test
    void propertyOverridesTheConnectionsTimeoutWhichIsTheDefault() {
        Counter counter = fixture.lettuce(client -> client.commandTimeout(Duration.ofSeconds(1)))
                .start(Counter.class);
        try (Scripts other = new Scripts().on(proxy.port()).timeout(Duration.ofMillis(150))) {
            Counter configured = other.start(Counter.class);
            proxy.holdReplies();
            assertThatThrownBy(() -> counter.count("k")).hasMessageContaining("timeout of 1000 ms");
            assertThatThrownBy(() -> configured.count("k")).hasMessageContaining("timeout of 150 ms");
        }
    }

    @Test
    void longerTimeoutOutlastsTheConnections() {
        Counter counter = fixture.lettuce(client -> client.commandTimeout(Duration.ofSeconds(1)))
                .timeout(Duration.ofHours(1))
                .start(Counter.class);
        sharedConnection();
        proxy.holdReplies();
        CompletableFuture<Long> call = counter.countAsync("k");
        assertThatThrownBy(sharedConnection().async().ping()::get)
                .hasCauseInstanceOf(RedisCommandTimeoutException.class);
        proxy.releaseReplies();
        assertThat(call.join()).isOne();
    }

    @Test
    void interruptBehavesLikeATimeoutAndStaysSet() throws InterruptedException {
        Counter counter = fixture.start(Counter.class);
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> counter.count("k"))
                .isInstanceOf(ScriptNotRunException.class)
                .hasMessageContaining("interrupted");
        assertThat(Thread.interrupted()).isTrue();

        proxy.holdReplies();
        AtomicReference<Throwable> failure = new AtomicReference<>();
        Thread caller = new Thread(() -> failure.set(catchThrowable(() -> counter.count("k"))));
        caller.start();
        waitUntil("it has run", () -> runs("k") == 1);
        caller.interrupt();
        caller.join();
        assertThat(failure.get()).isInstanceOf(OutcomeUnknownException.class).hasMessageContaining("interrupted");
    }

    @Test
    void cancelledCallIsNeverSentLater() {
        Counter counter = fixture.start(Counter.class);
        disconnect();
        counter.countAsync("k").cancel(false);
        counter.countMono("k").subscribe().dispose();
        assertThatThrownBy(counter.countAsync("k").orTimeout(1, TimeUnit.MILLISECONDS)::join)
                .hasCauseInstanceOf(TimeoutException.class);
        assertNeverSent(counter);
    }

    @Test
    void callsThatEndWhileRedisIsAwayLeaveNothingBehind() {
        Counter counter = fixture.start(Counter.class);
        disconnect();
        List<CompletableFuture<Long>> calls = Stream.generate(() -> counter.countBrieflyAsync("k"))
                .limit(5_000)
                .toList();
        assertThat(calls)
                .allSatisfy(call -> assertThatThrownBy(call::join)
                        .cause()
                        .isInstanceOf(ScriptNotRunException.class)
                        .hasMessageContaining("timeout"));

        assertNeverSent(counter);
    }

    @Test
    void silentRedisIsSentNoMoreOnceManyCallsHaveBeenAbandoned() {
        Counter counter = fixture.start(Counter.class);
        proxy.holdReplies();
        List<CompletableFuture<Long>> abandoned =
                Stream.generate(() -> counter.countAsync("first")).limit(1_000).toList();
        waitUntil("all have run", () -> runs("first") == 1_000);
        abandoned.forEach(call -> call.cancel(false));

        waitUntil(
                "calls are held back",
                () -> catchThrowable(() -> counter.countBriefly("probe")) instanceof ScriptNotRunException held
                        && held.getMessage().contains("not answering"));
        assertThatThrownBy(() -> counter.countBriefly("k")).isInstanceOf(ScriptNotRunException.class);
        proxy.releaseReplies();
        assertThat(counter.count("k")).isOne();
    }

    @Test
    void clientThatRejectsCommandsWhileDisconnectedDoesNotWait() {
        Counter counter = fixture.timeout(Duration.ofHours(1))
                .clientOptions(
                        options -> options.disconnectedBehavior(ClientOptions.DisconnectedBehavior.REJECT_COMMANDS))
                .start(Counter.class);
        disconnect();
        assertThatThrownBy(() -> counter.count("k"))
                .isInstanceOf(ScriptNotRunException.class)
                .hasMessageContaining("reject");
    }

    @Test
    void shutdownEndsTheCallsThatWait() {
        Counter counter = fixture.timeout(Duration.ofHours(1)).start(Counter.class);
        disconnect();
        CompletableFuture<Long> call = counter.countAsync("k");
        fixture.close();
        assertThat(call)
                .failsWithin(Duration.ofMinutes(1))
                .withThrowableThat()
                .withCauseInstanceOf(ScriptNotRunException.class);
    }

    private void assertNeverSent(Counter counter) {
        proxy.resume();
        assertThat(counter.count("other")).isOne();
        assertThat(counter.count("other")).isEqualTo(2);
        assertThat(runs("k")).isZero();
    }
}
