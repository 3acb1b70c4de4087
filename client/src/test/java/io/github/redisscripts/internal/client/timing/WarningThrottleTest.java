package io.github.redisscripts.internal.client.timing;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("any-server")
class WarningThrottleTest {

    private static final long MINUTE = TimeUnit.MINUTES.toNanos(1);

    @ParameterizedTest
    @ValueSource(longs = {0, -1, Long.MAX_VALUE - 1})
    void passesOneAMinuteWithTheCountOfThoseHeldBack(long start) {
        WarningThrottle throttle = new WarningThrottle(Duration.ofMinutes(1), start);

        assertThat(throttle.pass(start)).hasValue(0);
        assertThat(throttle.pass(start + 1)).isEmpty();
        assertThat(throttle.pass(start + MINUTE - 1)).isEmpty();
        assertThat(throttle.pass(start + MINUTE)).hasValue(2);
        assertThat(throttle.pass(start + 2 * MINUTE)).hasValue(0);
    }
}
