package io.github.redisscripts.connections;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.actuate.RedisScriptsMetrics;
import io.github.redisscripts.internal.invoke.ScriptCatalog;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.lang.ref.Reference;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The properties and the meter that concern keys and receipts. */
class ReceiptSettingsTest extends OwnServerTest {

    @Test
    void bracesInTheKeyPrefixStopStartup() {
        assertThatThrownBy(() -> app.with("redis-scripts.key-prefix={shop}:").start(Payments.class))
                .rootCause()
                .hasMessageContaining("redis-scripts.key-prefix must have no braces");
    }

    @Test
    void bracesInTheReceiptPrefixStopStartup() {
        assertThatThrownBy(
                        () -> app.with("redis-scripts.receipts.prefix={shop}").start(Payments.class))
                .rootCause()
                .hasMessageContaining("no braces");
    }

    @Test
    void prefixesReachTheKeysAndTheMeterCountsAReplay() {
        Payments payments = app.with("redis-scripts.key-prefix=shop:", "redis-scripts.receipts.prefix=paid:")
                .start(Payments.class);

        assertThat(payments.payOnce("id", "k", 1).execute()).isOne();
        assertThat(payments.payOnce("id", "k", 1).execute()).isOne();

        assertThat(redis.<Set<String>>ask(jedis -> jedis.keys("*")))
                .contains("shop:k")
                .anyMatch(key -> key.contains("paid:"));
        assertThat(replays("Payments.payOnce")).isOne();
    }

    private double replays(String method) {
        MeterRegistry meters = new SimpleMeterRegistry();
        RedisScriptsMetrics metrics = new RedisScriptsMetrics(app.get(ScriptCatalog.class));
        metrics.bindTo(meters);
        try {
            return meters.get("redis.script.replays")
                    .tag("script", method)
                    .functionCounter()
                    .count();
        } finally {
            // A meter holds its source weakly.
            Reference.reachabilityFence(metrics);
        }
    }
}
