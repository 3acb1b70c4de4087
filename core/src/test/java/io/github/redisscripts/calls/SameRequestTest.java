package io.github.redisscripts.calls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Json;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.RequestIdReusedException;
import io.github.redisscripts.Script;
import io.github.redisscripts.Serialized;
import io.github.redisscripts.servers.RedisServer;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.data.redis.serializer.RedisSerializer;

/** Which parameters make two calls with one id the same request. */
@Tag("spring")
class SameRequestTest {

    record Line(String sku, BigDecimal price, Instant addedAt) {}

    record Order(Set<String> tags, List<Line> lines, Instant sentAt) {}

    record Note(URI link, Instant sentAt) {}

    /** Not a record, so it is compared by its JSON. */
    public static final class Profile {
        private final Set<String> roles;
        private final List<String> steps;

        Profile(Set<String> roles, List<String> steps) {
            this.roles = roles;
            this.steps = steps;
        }

        public Set<String> getRoles() {
            return roles;
        }

        public List<String> getSteps() {
            return steps;
        }
    }

    private static final String COUNT = "return redis.call('INCR', KEYS.key)";

    @RedisScript(unchecked = "unused")
    interface Requests {

        @Script(source = COUNT)
        long set(@RequestId("set") String id, @Key String key, @Arg Set<String> value);

        @Script(source = COUNT)
        long list(@RequestId("list") String id, @Key String key, @Arg List<String> value);

        @Script(source = COUNT)
        long map(@RequestId("map") String id, @Key String key, @Arg Map<String, String> value);

        @Script(source = COUNT)
        long decimal(@RequestId("decimal") String id, @Key String key, @Arg BigDecimal value);

        @Script(source = COUNT)
        long json(@RequestId("json") String id, @Key String key, @Arg @Json Map<String, Object> value);

        @Script(source = COUNT)
        long serialized(
                @RequestId("serialized") String id, @Key String key, @Arg @Serialized("java") Set<String> value);

        @Script(source = COUNT)
        long bean(@RequestId("bean") String id, @Key String key, @Arg @Json Profile value);

        @Script(source = COUNT)
        long order(
                @RequestId(
                                value = "order",
                                ignore = {"value.sentAt", "value.lines.addedAt"})
                        String id,
                @Key String key,
                @Arg @Json Order value);

        @Script(source = COUNT)
        long note(
                @RequestId(value = "note", ignore = "value.sentAt") String id, @Key String key, @Arg @Json Note value);

        @Script(source = COUNT)
        long keys(@RequestId(value = "keys", key = "key") String id, @Key String key, @Key Set<String> value);

        @Script(source = COUNT)
        long property(
                @RequestId(value = "property", key = "key") String id,
                @Key String key,
                @Key("of:<value.roles.size>") Profile value);

        @Script(source = COUNT)
        @Key(name = "daily", value = "<@tenant>:<@today>")
        long supplied(@RequestId(value = "supplied", key = "key", ignore = "@today") String id, @Key String key);
    }

    private static final AtomicReference<String> TENANT = new AtomicReference<>("a");
    private static final AtomicInteger DAY = new AtomicInteger();

    @AutoClose
    private static final Scripts FIXTURE = new Scripts()
            .on(RedisServer.shared())
            .with(builder -> builder.serializer("java", RedisSerializer.java()))
            .with(builder -> builder.supplier("tenant", String.class, TENANT::get))
            .with(builder -> builder.supplier("today", Integer.class, DAY::incrementAndGet));

    private static final Requests REQUESTS = FIXTURE.start(Requests.class);

    private final String key = UUID.randomUUID().toString();

    private static Set<String> inOrder(String first, String second) {
        return new LinkedHashSet<>(List.of(first, second));
    }

    private static <T> Map<String, T> inOrder(String first, T one, String second, T other) {
        Map<String, T> map = new LinkedHashMap<>();
        map.put(first, one);
        map.put(second, other);
        return map;
    }

    private <T> void assertRepeats(Method<T> method, T first, T same, T other) {
        assertThat(List.of(method.call("id", key, first), method.call("id", key, same)))
                .containsOnly(1L);
        assertThatThrownBy(() -> method.call("id", key, other))
                .isInstanceOf(RequestIdReusedException.class)
                .hasMessageStartingWith("A call with this request id has already run");
        RedisServer.shared().run(jedis -> assertThat(jedis.getDel(key)).isEqualTo("1"));
    }

    private interface Method<T> {
        long call(String id, String key, T value);
    }

    @Test
    void setHasNoOrderHoweverItIsSent() {
        for (Method<Set<String>> method :
                List.<Method<Set<String>>>of(REQUESTS::set, REQUESTS::serialized, REQUESTS::keys)) {
            assertRepeats(method, inOrder("a", "b"), inOrder("b", "a"), inOrder("a", "c"));
        }
    }

    @Test
    void listHasAnOrderAndItsElementsHaveEnds() {
        assertRepeats(REQUESTS::list, List.of("a", "bc"), Arrays.asList("a", "bc"), List.of("bc", "a"));
        assertThatThrownBy(() -> REQUESTS.list("id", key, List.of("ab", "c")))
                .isInstanceOf(RequestIdReusedException.class);
    }

    @Test
    void mapHasNoOrder() {
        assertRepeats(
                REQUESTS::map, inOrder("a", "1", "b", "2"), Map.of("b", "2", "a", "1"), Map.of("a", "2", "b", "1"));
    }

    @Test
    void decimalHasNoScale() {
        assertRepeats(REQUESTS::decimal, new BigDecimal("10.5"), new BigDecimal("10.50"), new BigDecimal("105"));
    }

    @Test
    void jsonIsComparedByValueAtAnyDepth() {
        Map<String, Object> first = inOrder("a", inOrder("x", new BigDecimal("1.0"), "y", inOrder("p", "q")), "b", 1);
        Map<String, Object> same = inOrder("b", 1, "a", inOrder("y", inOrder("q", "p"), "x", new BigDecimal("1.00")));

        assertRepeats(REQUESTS::json, first, same, inOrder("a", first.get("a"), "b", "1"));
        assertRepeats(
                REQUESTS::bean,
                new Profile(inOrder("a", "b"), List.of("a", "b")),
                new Profile(inOrder("b", "a"), List.of("a", "b")),
                new Profile(inOrder("a", "b"), List.of("b", "a")));
    }

    @Test
    void ignoredComponentsMayDiffer() {
        BiFunction<String, Instant, Order> order =
                (price, now) -> new Order(Set.of("a"), List.of(new Line("tea", new BigDecimal(price), now)), now);
        BiFunction<String, Instant, Note> note = (link, now) -> new Note(URI.create(link), now);
        Instant later = Instant.ofEpochSecond(5);

        assertRepeats(
                REQUESTS::order,
                order.apply("2", Instant.EPOCH),
                order.apply("2.0", later),
                order.apply("3", Instant.EPOCH));
        assertRepeats(
                REQUESTS::note,
                note.apply("a:b", Instant.EPOCH),
                note.apply("a:b", later),
                note.apply("a:c", Instant.EPOCH));
    }

    @Test
    void objectThatOnlyFillsAKeyCountsByWhatTheKeyTakes() {
        assertRepeats(
                REQUESTS::property,
                new Profile(Set.of("a"), List.of()),
                new Profile(Set.of("b"), List.of()),
                new Profile(Set.of(), List.of()));
    }

    @Test
    void beansCountUnlessTheyAreIgnored() {
        assertRepeats(
                (id, counter, tenant) -> {
                    TENANT.set(tenant);
                    return REQUESTS.supplied(id, counter);
                },
                "a",
                "a",
                "b");
    }
}
