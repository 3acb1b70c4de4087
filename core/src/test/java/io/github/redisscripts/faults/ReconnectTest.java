package io.github.redisscripts.faults;

import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.calls.Scripts;
import io.github.redisscripts.internal.invoke.ScriptCatalog;
import io.github.redisscripts.servers.TestScheduler;
import io.lettuce.core.resource.Delay;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import redis.clients.jedis.Jedis;

/** How often the library tries to connect, and what it says meanwhile. */
@Execution(ExecutionMode.CONCURRENT)
@Tag("lettuce")
class ReconnectTest extends OwnServerTest {

    private final TestScheduler clock = new TestScheduler();

    private Scripts withReconnectDelay(Duration delay) {
        return fixture.resources(resources -> resources.reconnectDelay(Delay.constant(delay)));
    }

    /** Keeps calling for 20 s of the library's time, and returns how often it has tried to connect. */
    private long triesWithAWrongPassword() {
        redis.run(jedis -> jedis.configSet("requirepass", "right"));
        Counter counter = fixture.timedBy(clock).password("wrong").start(Counter.class);
        while (clock.nanoTime() < Duration.ofSeconds(20).toNanos()) {
            assertThatThrownBy(() -> clock.advanceUntilDone(counter.countAsync("k")))
                    .cause()
                    .isInstanceOf(ScriptNotRunException.class)
                    .hasMessageContaining("authentication failed");
            clock.advance(Duration.ofMillis(50));
        }
        return proxy.accepted();
    }

    @Test
    void refusedPasswordIsTriedAboutOnceASecond() {
        assertThat(triesWithAWrongPassword()).isBetween(2L, 30L);
    }

    @Test
    void applicationsOwnReconnectDelayIsUsed() {
        withReconnectDelay(Duration.ofHours(1));

        assertThat(triesWithAWrongPassword()).isOne();
    }

    @Test
    void fullServerIsAlwaysNamedAsTheCause() {
        try (Jedis only = redis.connect()) {
            only.configSet("maxclients", "1");
            Counter counter = withReconnectDelay(Duration.ofMillis(1)).on(redis).start(Counter.class);

            for (int i = 0; i < 200; i++) {
                assertThatThrownBy(() -> counter.count("k"))
                        .isInstanceOf(ScriptNotRunException.class)
                        .hasMessageContaining("max number of clients");
            }
        }
    }

    @Test
    void callsThatWaitedAreSentInTheirOrder() {
        Counter counter = fixture.start(Counter.class);
        disconnect();
        List<CompletableFuture<Long>> calls =
                Stream.generate(() -> counter.countAsync("k")).limit(500).toList();
        waitUntil("they all wait", () -> fixture.connectionCounts().waiting() == 500);

        proxy.resume();

        assertThat(calls).extracting(CompletableFuture::join).isSorted();
        assertThat(fixture.connectionCounts().waiting()).isZero();
    }

    @Test
    void callAfterStopOpensNoConnectionUntilStart() {
        Counter counter = fixture.start(Counter.class);
        ScriptCatalog catalog = fixture.catalog();

        catalog.stop();

        for (Way way : Way.values()) {
            assertThatThrownBy(() -> send(way, counter.countCall("k")))
                    .isInstanceOf(ScriptNotRunException.class)
                    .hasMessageContaining("shutting down");
        }
        assertThat(proxy.accepted()).isOne();
        catalog.start();
        assertThat(counter.count("k")).isOne();
    }
}
