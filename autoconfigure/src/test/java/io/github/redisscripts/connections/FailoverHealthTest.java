package io.github.redisscripts.connections;

import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.autoconfigure.App;
import io.github.redisscripts.autoconfigure.RedisScriptsHealthContributorAutoConfiguration;
import io.github.redisscripts.scripts.Lua;
import io.github.redisscripts.servers.ManagedRedis;
import io.github.redisscripts.servers.RedisServer;
import io.github.redisscripts.servers.TestScheduler;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/** Health while the master behind one address is replaced. */
class FailoverHealthTest {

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
}
