package io.github.redisscripts.actuate;

import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.autoconfigure.App;
import io.github.redisscripts.autoconfigure.RedisScriptsMetricsAutoConfiguration;
import io.github.redisscripts.scripts.Lua;
import io.github.redisscripts.servers.RedisServer;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.boot.data.redis.autoconfigure.observation.LettuceObservationAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.CompositeMeterRegistryAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.MetricsAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.export.simple.SimpleMetricsExportAutoConfiguration;
import org.springframework.boot.micrometer.observation.autoconfigure.ObservationAutoConfiguration;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.args.ClientPauseMode;
import redis.clients.jedis.args.ClientType;
import redis.clients.jedis.params.ClientKillParams;

/** The meters, as Spring Boot's own configuration wires them. */
@Tag("spring")
class MetricsTest {

    @AutoClose
    private final RedisServer redis = RedisServer.start();

    @AutoClose
    private final App app = new App()
            .on(redis)
            .withAutomatic(
                    ObservationAutoConfiguration.class,
                    LettuceObservationAutoConfiguration.class,
                    MetricsAutoConfiguration.class,
                    CompositeMeterRegistryAutoConfiguration.class,
                    SimpleMetricsExportAutoConfiguration.class,
                    RedisScriptsMetricsAutoConfiguration.class);

    @RedisScript
    interface Flags {
        @Script(idempotent = true)
        @Lua("return redis.call('SET', KEYS.key, 1)")
        CompletableFuture<Void> raise(@Key String key);
    }

    @Test
    void timesEachCallOnceAndCountsItsCacheMisses() {
        Counters counters = app.start(Counters.class);
        redis.run(Jedis::scriptFlush);

        counters.add("a");
        counters.add("a");

        assertThat(meters().get("redis.script")
                        .tags("script", "Counters.add", "outcome", "success", "status", "none", "result", "none")
                        .timer()
                        .count())
                .isEqualTo(2);
        assertThat(count("redis.script.cache.misses", "Counters.add")).isEqualTo(1);
        assertThat(count("redis.script.cache.misses", "Counters.read")).isZero();
        assertThat(count("redis.script.retries", "Counters.add")).isZero();
    }

    @Test
    void countsACallThatIsSentAgain() {
        Flags flags = app.start(Flags.class);
        redis.run(jedis -> jedis.clientPause(60_000, ClientPauseMode.WRITE));
        CompletableFuture<Void> call = flags.raise("a");
        waitUntil(
                "the call has reached Redis",
                () -> redis.info("blocked_clients").equals("1"));

        redis.run(jedis -> {
            jedis.clientKill(new ClientKillParams().type(ClientType.NORMAL));
            jedis.clientUnpause();
        });
        call.join();

        assertThat(count("redis.script.retries", "Flags.raise")).isEqualTo(1);
    }

    @Test
    void keepsOnlyTheCountersWhenTheObservationIsDisabled() {
        app.with("management.observations.enable.redis.script=false")
                .start(Counters.class)
                .add("a");

        assertThat(meters().find("redis.script").meters()).isEmpty();
        assertThat(meters().find("redis.script.cache.misses").meters()).hasSize(2);
    }

    @Test
    void followsAnOutage() {
        Flags flags = app.start(Flags.class);
        assertThat(gauge("connections.open")).isOne();

        redis.stop();
        CompletableFuture<Void> call = flags.raise("a");
        waitUntil(
                "the call waits",
                () -> gauge("calls.waiting") == 1 && gauge("connections.open") == 0 && attempts("failure") > 0);
        assertThat(gauge("calls.pending")).isOne();

        redis.restart();
        call.join();
        assertThat(gauge("calls.waiting") + gauge("calls.pending")).isZero();
        assertThat(attempts("success")).isGreaterThan(1);
        assertThat(meters().get("redis.script.connections.lost")
                        .functionCounter()
                        .count())
                .isPositive();
    }

    private double gauge(String name) {
        return meters().get("redis.script." + name)
                .tag("factory", "redisConnectionFactory")
                .gauge()
                .value();
    }

    private double attempts(String outcome) {
        return meters().get("redis.script.connections.attempts")
                .tag("outcome", outcome)
                .functionCounter()
                .count();
    }

    private double count(String name, String script) {
        return meters().get(name).tag("script", script).functionCounter().count();
    }

    private MeterRegistry meters() {
        return app.get(MeterRegistry.class);
    }
}
