package io.github.redisscripts.faults;

import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.ScriptFailedException;
import io.github.redisscripts.calls.Scripts;
import io.github.redisscripts.servers.ManagedRedis;
import io.github.redisscripts.servers.RedisServer;
import io.github.redisscripts.servers.TestScheduler;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A master is demoted and keeps its connections, while its address passes to the new master. */
@Execution(ExecutionMode.CONCURRENT)
class ManagedFailoverTest {

    @AutoClose
    private final ManagedRedis servers = new ManagedRedis();

    private final RedisServer old = servers.masterOf("k");
    private final TestScheduler clock = new TestScheduler();
    private final Scripts fixture = new Scripts().on(servers);

    @AfterEach
    void closeApplication() {
        fixture.close();
    }

    /** The clock stands still, so nothing but the refused write can have led to the new master. */
    @ParameterizedTest
    @CsvSource({"ALONE, false", "ALONE, true", "PIPELINE, false", "TRANSACTION, false", "TRANSACTION, true"})
    void refusedWriteLeadsToTheNewMasterAtOnce(Way way, boolean exactlyOnce) {
        Counter counter = fixture.timedBy(clock).start(Counter.class, Payments.class);
        ScriptCall<Long> write = exactlyOnce ? fixture.get(Payments.class).pay("k", 1) : counter.countCall("k");
        way.send(fixture, write);

        RedisServer heir = servers.failOver(old);

        assertThatThrownBy(() -> way.send(fixture, write)).hasMessageContaining("READONLY");
        waitUntil("a write succeeds", () -> way.send(fixture, write) > 0);
        assertThat(heir.<String>ask(jedis -> jedis.get("k"))).isEqualTo("2");
    }

    @Test
    void idleConnectionFindsOutByItself() {
        Counter counter = fixture.timedBy(clock).start(Counter.class);
        servers.failOver(old);

        clock.advanceUntil(
                "it has connected again", () -> fixture.connectionCounts().opened() > 1);

        assertThat(counter.count("k")).isOne();
    }

    @Test
    void scriptThatOnlySaysReadonlyKeepsItsConnection() {
        Counter counter = fixture.start(Counter.class);

        assertThatThrownBy(() -> counter.countThenFail("k", "READONLY not really"))
                .isInstanceOf(ScriptFailedException.class);

        waitUntil("the role has been asked for", () -> old.calls("hello") > 1);
        assertThat(counter.count("k")).isEqualTo(2);
        assertThat(counter.count("k")).isEqualTo(3);
        assertThat(fixture.connectionCounts().opened()).isOne();
    }
}
