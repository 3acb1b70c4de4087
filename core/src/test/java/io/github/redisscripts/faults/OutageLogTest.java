package io.github.redisscripts.faults;

import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.calls.Logs;
import io.github.redisscripts.servers.Ports;
import io.github.redisscripts.servers.RedisServer;
import io.github.redisscripts.servers.TestScheduler;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What an operator sees of an outage. */
class OutageLogTest extends OwnServerTest {

    @AutoClose
    private final Logs logs = new Logs();

    private static final String CALLS = "io.github.redisscripts.invoke";

    private final TestScheduler clock = new TestScheduler();

    private List<String> linesAboutTheServer() {
        String start = "Redis at " + RedisServer.HOST + ":" + proxy.port() + " ";
        return logs.text()
                .lines()
                .filter(line -> line.contains(start))
                .map(line -> line.substring(line.indexOf(start) + start.length()))
                .toList();
    }

    /** In steps so small that no warning is due again, even on a busy machine. */
    private void creepUntil(String what, BooleanSupplier condition) {
        waitUntil(what, () -> {
            clock.advance(Duration.ofMillis(2));
            return condition.getAsBoolean();
        });
    }

    @Test
    void eachChangeOfStateIsLoggedOnceAndNoValueIs() {
        logs.debug(CALLS);
        redis.run(jedis -> jedis.configSet("requirepass", "secret-password"));

        Counter counter = fixture.timedBy(clock)
                .password("secret-password")
                .timeout(Duration.ofHours(1))
                .start(Counter.class);

        proxy.suspend();
        waitUntil("the client has noticed", () -> fixture.connectionCounts().lost() == 1);
        CompletableFuture<Long> call = counter.countAsync("secret-key");
        creepUntil("it has tried four times", () -> fixture.connectionCounts().failed() >= 4);
        proxy.resume();
        creepUntil("the call has ended", call::isDone);

        assertThat(linesAboutTheServer())
                .satisfiesExactly(
                        line -> assertThat(line).startsWith("was disconnected"),
                        line -> assertThat(line).startsWith("cannot be used").contains("refused"),
                        line -> assertThat(line).startsWith("is back, after"));
        assertThat(logs.text()).contains("Counter.countAsync: success").doesNotContain("secret");
    }

    @Test
    void demotionIsLogged() {
        Counter counter = fixture.start(Counter.class);
        redis.run(jedis -> jedis.replicaof(RedisServer.HOST, Ports.next()));

        assertThatThrownBy(() -> counter.count("k")).hasMessageContaining("READONLY");

        waitUntil(
                "it is logged",
                () -> linesAboutTheServer().stream().anyMatch(line -> line.contains("no longer a master")));
        assertThat(linesAboutTheServer()).noneMatch(line -> line.contains("is back"));
    }
}
