package io.github.redisscripts.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("any-server")
@Tag("spring")
class JsonFormatTest {

    /** Fingerprints in receipts are made from these values. CI runs this with Jackson 2 as well. */
    @Test
    void parsesToTheSameValuesWithEachJackson() {
        String json = """
                [1, 3000000000, 18446744073709551616, 1.50, 1e3, -0, -0.0, 0.1234567890123456789012,
                 "\\uD83D\\uDE00", "\uD83D\uDE00", true, null, {"a": []}]""";

        assertThat(JsonFormat.parse(json.getBytes(UTF_8)))
                .isEqualTo(Arrays.<Object>asList(
                        1,
                        3_000_000_000L,
                        BigInteger.TWO.pow(64),
                        new BigDecimal("1.50"),
                        new BigDecimal("1e3"),
                        0,
                        new BigDecimal("0.0"),
                        new BigDecimal("0.1234567890123456789012"),
                        "\uD83D\uDE00",
                        "\uD83D\uDE00",
                        true,
                        null,
                        Map.of("a", List.of())));
    }
}
