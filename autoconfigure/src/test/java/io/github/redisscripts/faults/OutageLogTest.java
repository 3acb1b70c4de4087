package io.github.redisscripts.faults;

import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.servers.Ports;
import io.github.redisscripts.servers.RedisServer;
import io.github.redisscripts.servers.TestScheduler;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** What an operator sees of an outage. */
@ExtendWith(OutputCaptureExtension.class)
class OutageLogTest extends OwnServerTest {

    private static final String CALLS = "io.github.redisscripts.invoke";

    private final TestScheduler clock = new TestScheduler();

    @AfterEach
    void resetLevel() {
        LoggingSystem.get(getClass().getClassLoader()).setLogLevel(CALLS, null);
    }

    private List<String> linesAboutTheServer(CapturedOutput output) {
        String start = "Redis at " + RedisServer.HOST + ":" + proxy.port() + " ";
        return output.getAll()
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
    void eachChangeOfStateIsLoggedOnceAndNoValueIs(CapturedOutput output) {
        LoggingSystem.get(getClass().getClassLoader()).setLogLevel(CALLS, LogLevel.DEBUG);
        redis.run(jedis -> jedis.configSet("requirepass", "secret-password"));

        Counter counter = app.timedBy(clock)
                .with("spring.data.redis.password=secret-password", "redis-scripts.timeout=1h")
                .start(Counter.class);

        proxy.suspend();
        waitUntil("the client has noticed", () -> app.connections().lost() == 1);
        CompletableFuture<Long> call = counter.countAsync("secret-key");
        creepUntil("it has tried four times", () -> app.connections().failed() >= 4);
        proxy.resume();
        creepUntil("the call has ended", call::isDone);

        assertThat(linesAboutTheServer(output))
                .satisfiesExactly(
                        line -> assertThat(line).startsWith("was disconnected"),
                        line -> assertThat(line).startsWith("cannot be used").contains("refused"),
                        line -> assertThat(line).startsWith("is back, after"));
        assertThat(output).contains("Counter.countAsync: success").doesNotContain("secret");
    }

    @Test
    void demotionIsLogged(CapturedOutput output) {
        Counter counter = app.start(Counter.class);
        redis.run(jedis -> jedis.replicaof(RedisServer.HOST, Ports.next()));

        assertThatThrownBy(() -> counter.count("k")).hasMessageContaining("READONLY");

        waitUntil(
                "it is logged",
                () -> linesAboutTheServer(output).stream().anyMatch(line -> line.contains("no longer a master")));
        assertThat(linesAboutTheServer(output)).noneMatch(line -> line.contains("is back"));
    }
}
