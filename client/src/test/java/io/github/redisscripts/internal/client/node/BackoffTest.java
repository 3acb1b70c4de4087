package io.github.redisscripts.internal.client.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("any-server")
class BackoffTest {

    @ParameterizedTest
    @CsvSource({"1, 20", "2, 40", "7, 1280", "8, 2000", "1000000, 2000"})
    void doublesUpToTwoSecondsWithJitter(int failures, long longest) {
        List<Long> delays = Stream.generate(
                        () -> Backoff.delayOf(null).createDelay(failures).toMillis())
                .limit(200)
                .distinct()
                .toList();

        assertThat(delays).hasSizeGreaterThan(1).allMatch(delay -> longest / 2 <= delay && delay <= longest);
    }
}
