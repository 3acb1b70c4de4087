package io.github.redisscripts.internal.definition;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonFormat.Shape;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import io.github.redisscripts.Arg;
import io.github.redisscripts.Json;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.Script;
import io.github.redisscripts.internal.codec.Conversions;
import io.github.redisscripts.internal.codec.JsonFormat;
import io.github.redisscripts.internal.codec.ListedConversions;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.support.StaticListableBeanFactory;
import org.springframework.core.ResolvableType;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.annotation.JsonSerialize;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.ser.std.ToStringSerializer;

/**
 * Generated {@code @Json} values have one fingerprint exactly if their JSON is equal, apart from the order of members
 * and sets, scale, and what is ignored. The tests on Spring Boot 3.5 run this with Jackson 2.
 */
@Tag("any-server")
class FingerprintPropertyTest {

    private static final int VALUES = Integer.getInteger("fingerprint.values", 2000);

    interface Op {}

    record Credit(BigDecimal cents) implements Op {}

    record Debit(BigDecimal cents) implements Op {}

    record ByProperty(
            @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME) Op op) {}

    record ByWrapper(
            @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
            Op op) {}

    record ByArray(
            @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, include = JsonTypeInfo.As.WRAPPER_ARRAY)
            Op op) {}

    record Typed(@JsonTypeInfo(use = JsonTypeInfo.Id.CLASS) Object value) {}

    record Renamed(
            @JsonProperty("a") Object firstPart,
            Object secondPart,
            @JsonIgnore int noise) {}

    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Sparse(Object a, Object b) {}

    record Flat(@JsonUnwrapped(prefix = "x") Sparse inner) {}

    @com.fasterxml.jackson.annotation.JsonFormat(shape = Shape.ARRAY)
    record Row(Object a, Object b) {}

    record Wrapper(@JsonValue Object value) {}

    record AsText(
            @JsonSerialize(using = ToStringSerializer.class) StringBuilder text) {}

    record Tags(Set<String> tags, List<String> steps) {}

    /** It has no equals. */
    public static final class Bean {
        public final Object someField;
        private final Map<String, Object> extra;

        Bean(Object someField, Map<String, Object> extra) {
            this.someField = someField;
            this.extra = extra;
        }

        @JsonAnyGetter
        public Map<String, Object> extra() {
            return extra;
        }
    }

    record Request(Object body, long sentAt) {}

    @RedisScript(unchecked = "unused")
    @Key(name = "key", value = "k")
    interface Calls {
        @Script(source = "redis.call('DEL', KEYS.key)")
        void send(@RequestId(value = "send", ignore = "request.sentAt") String id, @Arg @Json Request request);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void fingerprintsAreEqualExactlyIfTheJsonIs(boolean customised) throws Exception {
        JsonMapper mapper = customised
                ? JsonMapper.builder()
                        .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                        .enable(SerializationFeature.INDENT_OUTPUT)
                        .build()
                : JsonMapper.builder().build();
        Fingerprints calls = new Fingerprints(Calls.class, conversionsWith(mapper));
        Map<String, Object> treeByFingerprint = new HashMap<>();
        Map<Object, String> fingerprintByTree = new HashMap<>();
        Random order = new Random(1);

        for (int seed = 0; seed < VALUES; seed++) {
            Request request = new Generator(seed, order).request();
            String fingerprint = calls.of("send", request);
            byte[] json = mapper.writeValueAsBytes(request.body());
            Object tree = treeOf(JsonFormat.parse(json));
            String about = "seed " + seed + ": " + new String(json, UTF_8);

            assertThat(calls.of("send", new Generator(seed, order).request()))
                    .as(about)
                    .isEqualTo(fingerprint);
            assertThat(treeByFingerprint.computeIfAbsent(fingerprint, key -> tree))
                    .as(about)
                    .isEqualTo(tree);
            assertThat(fingerprintByTree.computeIfAbsent(tree, key -> fingerprint))
                    .as(about)
                    .isEqualTo(fingerprint);
        }
        assertThat(treeByFingerprint)
                .as("values that met, and values that did not")
                .hasSizeBetween(VALUES / 10, VALUES * 9 / 10);
    }

    private static Conversions conversionsWith(JsonMapper mapper) {
        JsonFormat json = JsonFormat.of(new StaticListableBeanFactory(Map.of("mapper", mapper)), null);
        return new Conversions(new ListedConversions(List.of(), null), null) {
            @Override
            public Function<Object, String> writer(ResolvableType type) {
                return null;
            }

            @Override
            public Function<String, Object> reader(ResolvableType type) {
                return null;
            }

            @Override
            public JsonFormat json() {
                return json;
            }
        };
    }

    /**
     * The parsed JSON, with {@code equals} as the rule has it. A generated set is known by its element {@code "set"}.
     */
    private static Object treeOf(Object json) {
        if (json instanceof Map<?, ?> members) {
            Map<Object, Object> tree = new TreeMap<>();
            members.forEach((name, member) -> tree.put(name, treeOf(member)));
            return tree;
        }
        if (json instanceof List<?> elements) {
            List<Object> trees =
                    elements.stream().map(FingerprintPropertyTest::treeOf).toList();
            Map<Object, Integer> counts = new HashMap<>();
            trees.forEach(tree -> counts.merge(tree, 1, Integer::sum));
            return elements.contains("set") ? Set.of(counts) : trees;
        }
        return json instanceof Number number
                ? new BigDecimal(number.toString()).stripTrailingZeros()
                : json == null ? Void.class : json;
    }

    /**
     * The seed decides the value, from few choices, so that many are nearly equal. {@code order} decides what must not
     * count.
     */
    private static final class Generator {

        private final Random choice;
        private final Random order;

        Generator(int seed, Random order) {
            this.choice = new Random(new SplittableRandom(seed).nextLong());
            this.order = order;
        }

        Request request() {
            return new Request(value(1 + choice.nextInt(3)), order.nextLong());
        }

        private Object value(int depth) {
            Supplier<Object> inner = () -> value(depth - 1);
            return switch (depth == 0 ? choice.nextInt(4) : 3 + choice.nextInt(15)) {
                case 0 -> null;
                case 1 -> choice.nextBoolean();
                case 2 -> decimal();
                case 3 -> text();
                case 4 -> some(inner);
                case 5 -> set(() -> Collections.singletonList(new Bean(inner.get(), Map.of())));
                case 6 -> map(inner);
                case 7 -> new ByProperty(op());
                case 8 -> choice.nextBoolean() ? new ByWrapper(op()) : new ByArray(op());
                case 9 -> new Typed(choice.nextBoolean() ? set(this::text) : some(this::text));
                case 10 -> new Renamed(inner.get(), inner.get(), order.nextInt());
                case 11 -> new Sparse(inner.get(), inner.get());
                case 12 -> new Flat(new Sparse(inner.get(), inner.get()));
                case 13 -> new Row(inner.get(), inner.get());
                case 14 -> new Wrapper(set(this::text));
                case 15 -> new AsText(new StringBuilder(text()));
                case 16 -> new Tags(set(this::text), some(this::text));
                default -> new Bean(inner.get(), map(inner));
            };
        }

        private Op op() {
            return choice.nextBoolean() ? new Credit(decimal()) : new Debit(decimal());
        }

        private BigDecimal decimal() {
            BigDecimal value = BigDecimal.valueOf(choice.nextInt(3) - 1, choice.nextInt(3) - 1);
            return value.setScale(value.scale() + order.nextInt(3));
        }

        private String text() {
            return List.of("", "a", "b", "1", "?", "😀", "\"],[\\\n", "x".repeat(300))
                    .get(choice.nextInt(8));
        }

        private <T> List<T> some(Supplier<T> element) {
            return new ArrayList<>(
                    Stream.generate(element).limit(choice.nextInt(3)).toList());
        }

        @SuppressWarnings("unchecked")
        private <T> Set<T> set(Supplier<T> element) {
            List<T> elements = some(element);
            elements.add((T) "set");
            Collections.shuffle(elements, order);
            return new LinkedHashSet<>(elements);
        }

        private Map<String, Object> map(Supplier<Object> value) {
            Map<String, Object> chosen = new LinkedHashMap<>();
            some(this::text).forEach(name -> chosen.put(name, value.get()));
            List<String> names = new ArrayList<>(chosen.keySet());
            Collections.shuffle(names, order);
            Map<String, Object> shuffled = new LinkedHashMap<>();
            names.forEach(name -> shuffled.put(name, chosen.get(name)));
            return shuffled;
        }
    }
}
