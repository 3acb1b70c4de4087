package io.github.redisscripts.sample.limit;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.sample.ScriptTestSupport;
import io.github.redisscripts.sample.limit.Limits.Token;
import io.github.redisscripts.test.ScriptProbe;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;

class LimitsTest extends ScriptTestSupport {

    private static final Instant NOON = Instant.parse("2030-01-01T12:00:00Z");
    private static final Duration MINUTE = Duration.ofMinutes(1);

    @Autowired
    private Limits limits;

    @Test
    void bucketGainsATokenEachMinute() {
        probe.setTime(NOON);
        assertThat(limits.take("ann", 1, MINUTE)).isEqualTo(new Token.Granted(0));

        probe.setTime(NOON.plusSeconds(59));
        assertThat(limits.take("ann", 1, MINUTE)).isEqualTo(new Token.Refused(1000));

        probe.setTime(NOON.plusSeconds(60));
        assertThat(limits.take("ann", 1, MINUTE)).isEqualTo(new Token.Granted(0));
    }

    @Test
    void bucketHoldsNoMoreThanItsCapacity() {
        probe.setTime(NOON);
        assertThat(limits.take("ann", 2, MINUTE)).isEqualTo(new Token.Granted(1));

        probe.setTime(NOON.plus(Duration.ofHours(1)));
        assertThat(limits.take("ann", 2, MINUTE)).isEqualTo(new Token.Granted(1));
        assertThat(limits.take("ann", 2, MINUTE)).isEqualTo(new Token.Granted(0));
        assertThat(limits.take("ann", 2, MINUTE)).isEqualTo(new Token.Refused(60_000));
    }

    @Test
    void refusalWritesNothing() {
        limits.take("ann", 1, MINUTE);
        limits.take("ann", 1, MINUTE);

        assertThat(probe.trace()).extracting(ScriptProbe.Step::command).containsExactly("TIME", "GET");
    }

    @Test
    void bucketIsOneNumberThatExpiresWhenItIsFull() {
        probe.setTime(NOON);
        limits.take("ann", 5, MINUTE);

        assertThat(probe.trace()).map(Object::toString).containsExactlyElementsOf("""
                scripts/lib/clock.lua:3: TIME -> [1893499200, 0]
                scripts/limits/take.lua:5: GET client:{ann}:bucket -> nil
                scripts/limits/take.lua:8: SET client:{ann}:bucket 1893499260000 PX 60000 -> OK
                """.lines()
                .toList());
    }

    @Test
    void couponIsClaimedUpToItsCap() {
        assertThat(limits.claim("spring", 2)).contains(1L);
        assertThat(limits.claim("spring", 2)).contains(2L);
        assertThat(limits.claim("spring", 2)).isEmpty();
    }
}
