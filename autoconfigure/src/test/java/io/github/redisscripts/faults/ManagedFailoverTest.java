package io.github.redisscripts.faults;

import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.ScriptFailedException;
import io.github.redisscripts.autoconfigure.App;
import io.github.redisscripts.autoconfigure.Lua;
import io.github.redisscripts.autoconfigure.RedisScriptsHealthContributorAutoConfiguration;
import io.github.redisscripts.servers.ManagedRedis;
import io.github.redisscripts.servers.RedisServer;
import io.github.redisscripts.servers.TestScheduler;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/** A master is demoted and keeps its connections, while its address passes to the new master. */
@Execution(ExecutionMode.CONCURRENT)
class ManagedFailoverTest {

    @RedisScript
    interface Reads {

        @Lua("return redis.call('EXISTS', KEYS.key)")
        @Script(readOnly = true)
        boolean exists(@Key String key);
    }

    @AutoClose
    private final ManagedRedis servers = new ManagedRedis();

    private final RedisServer old = servers.masterOf("k");
    private final TestScheduler clock = new TestScheduler();
    private final App app =
            new App().with(servers.properties()).withAutomatic(RedisScriptsHealthContributorAutoConfiguration.class);

    @AfterEach
    void closeApplication() {
        app.close();
    }

    private Health health() {
        return app.get(HealthIndicator.class).health();
    }

    /** The clock stands still, so nothing but the refused write can have led to the new master. */
    @ParameterizedTest
    @CsvSource({"ALONE, false", "ALONE, true", "PIPELINE, false", "TRANSACTION, false", "TRANSACTION, true"})
    void refusedWriteLeadsToTheNewMasterAtOnce(Way way, boolean exactlyOnce) {
        Counter counter = app.timedBy(clock).start(Counter.class, Payments.class);
        ScriptCall<Long> write = exactlyOnce ? app.get(Payments.class).pay("k", 1) : counter.countCall("k");
        way.send(app, write);

        RedisServer heir = servers.failOver(old);

        assertThatThrownBy(() -> way.send(app, write)).hasMessageContaining("READONLY");
        waitUntil("a write succeeds", () -> way.send(app, write) > 0);
        assertThat(heir.<String>ask(jedis -> jedis.get("k"))).isEqualTo("2");
    }

    @Test
    void idleConnectionFindsOutByItself() {
        Counter counter = app.timedBy(clock).start(Counter.class);
        servers.failOver(old);

        clock.advanceUntil("it has connected again", () -> app.connections().opened() > 1);

        assertThat(counter.count("k")).isOne();
    }

    @Test
    void healthIsDownUntilTheAddressLeadsToTheNewMaster() {
        Counter counter = app.start(Counter.class);
        RedisServer heir = servers.demote(old);

        waitUntil(
                "health names the replica",
                () -> health().getDetails().toString().contains("role=replica, state=read-only"));
        assertThat(health().getStatus().getCode()).isEqualTo("DOWN");
        assertThat(counter.read("k")).as("reads go on").isZero();

        servers.leadTo(heir);
        waitUntil("health is up", () -> health().getStatus().getCode().equals("UP"));
        assertThat(counter.count("k")).isOne();
    }

    @Test
    void applicationThatOnlyReadsMayChooseAReplica() {
        servers.demote(old);
        Reads reads = app.timedBy(clock).start(Reads.class);

        clock.pass(Duration.ofSeconds(3));

        assertThat(reads.exists("k")).isFalse();
        waitUntil("health is up", () -> health().getStatus().getCode().equals("UP"));
        assertThat(app.connections().opened()).isOne();
    }

    @Test
    void scriptThatOnlySaysReadonlyKeepsItsConnection() {
        Counter counter = app.start(Counter.class);

        assertThatThrownBy(() -> counter.countThenFail("k", "READONLY not really"))
                .isInstanceOf(ScriptFailedException.class);

        waitUntil("the role has been asked for", () -> old.calls("hello") > 1);
        assertThat(counter.count("k")).isEqualTo(2);
        assertThat(counter.count("k")).isEqualTo(3);
        assertThat(app.connections().opened()).isOne();
    }
}
