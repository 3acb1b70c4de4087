package io.github.redisscripts.internal.definition;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Json;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.Script;
import io.github.redisscripts.internal.check.DeploymentKind;
import io.github.redisscripts.internal.codec.JsonOnlyConversions;
import io.github.redisscripts.internal.codec.arguments.Binder.Bound;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.io.DefaultResourceLoader;

/**
 * The bytes of format version 1. Keys are stored data, and a receipt holds a hash of these bytes, so the expectations
 * here must never change.
 */
@Tag("any-server")
class BoundBytesTest {

    private static final UUID ID = new UUID(1, 2);

    record Line(String sku, int quantity) {}

    @RedisScript(unchecked = {"unused", "cross-slot"})
    interface Calls {
        @Script(source = "return 0")
        void values(
                @Key("k:{<text>}") @Arg String text,
                @Arg long number,
                @Arg double fraction,
                @Arg BigDecimal money,
                @Arg boolean flag,
                @Arg DayOfWeek day,
                @Arg(unit = ChronoUnit.MILLIS) Duration ttl,
                @Arg @Json Line json,
                @Arg Line line,
                @Arg Optional<String> absent);

        @Script(source = "return #KEYS.keys + #KEYS.more + #ARGV.rows")
        void spreads(
                @Key List<String> keys,
                @Key String fixed,
                @Key List<String> more,
                @Arg List<List<Integer>> rows,
                @Arg Optional<String> last);

        @Script(source = "return 0")
        void idOnly(@RequestId("idOnly") UUID id, @Key String key);

        @Script(source = "return 0")
        void idAlsoSent(@RequestId("idAlsoSent") @Arg String id, @Key String key);
    }

    @Test
    void valuesOfEachKind() {
        Line line = new Line("tea", 2);
        Bound bound = bind(
                "values",
                "茶",
                -7L,
                0.1,
                new BigDecimal("19.90"),
                true,
                DayOfWeek.MONDAY,
                Duration.ofSeconds(2),
                line,
                line,
                Optional.empty());

        assertThat(text(bound))
                .isEqualTo("k:{茶} | 茶 -7 0.1 19.90 1 MONDAY 2000 {\"sku\":\"tea\",\"quantity\":2} tea 2");
    }

    @Test
    void severalSpreadsEndInTheirSizes() {
        Bound bound = bind(
                "spreads", List.of("a", "b"), "f", List.of("c"), List.of(List.of(1, 2), List.of()), Optional.empty());

        assertThat(text(bound)).isEqualTo("f a b c |  1 2 2,1,1,2,2,0");
    }

    @Test
    void requestIdIsNoArgumentUnlessDeclaredAsOne() {
        Bound alone = bind("idOnly", ID, "key");

        assertThat(alone.identity().name().id()).asString(UTF_8).isEqualTo("00000000-0000-0001-0000-000000000002");
        assertThat(text(alone)).isEqualTo("key | ");
        assertThat(text(bind("idAlsoSent", "r1", "key"))).isEqualTo("key | r1");
    }

    @Test
    void requestIdHasOneTo256Bytes() {
        assertThat(bind("idAlsoSent", "é".repeat(128), "key").identity().name().id())
                .hasSize(256);
        assertThatThrownBy(() -> bind("idAlsoSent", "é".repeat(128) + "x", "key"))
                .hasMessageContaining("the @RequestId in parameter 'id' is over 256 bytes");
        assertThatThrownBy(() -> bind("idAlsoSent", "", "key")).hasMessageContaining("'id' is empty");
        assertThatThrownBy(() -> bind("idOnly", null, "key")).hasMessageContaining("'id' is null");
    }

    private static final List<Definition> ON_CLUSTER = read();

    private static List<Definition> read() {
        ProblemReport report = new ProblemReport();
        List<Definition> definitions = new DefinitionReader(
                        new DefaultResourceLoader(), "", new StandardEnvironment(), new JsonOnlyConversions(), false)
                .read(Calls.class, annotation -> DeploymentKind.CLUSTER, report);
        report.conclude();
        return definitions;
    }

    private static Bound bind(String method, Object... parameters) {
        return ON_CLUSTER.stream()
                .filter(definition -> definition.contract().name().equals("Calls." + method))
                .findFirst()
                .orElseThrow()
                .binder()
                .bind(parameters);
    }

    private static String text(Bound bound) {
        List<String> values =
                bound.values().stream().map(value -> new String(value, UTF_8)).toList();
        return String.join(" ", values.subList(0, bound.keyCount())) + " | "
                + String.join(" ", values.subList(bound.keyCount(), values.size()));
    }
}
