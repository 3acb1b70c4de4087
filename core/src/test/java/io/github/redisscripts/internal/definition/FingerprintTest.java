package io.github.redisscripts.internal.definition;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import io.github.redisscripts.Arg;
import io.github.redisscripts.InvalidScriptArgumentException;
import io.github.redisscripts.Json;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.Script;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.annotation.JsonSerialize;
import tools.jackson.databind.ser.std.ToStringSerializer;

/** Which requests have one fingerprint. {@link FingerprintPropertyTest} tries generated ones. */
@Tag("any-server")
class FingerprintTest {

    interface Op {}

    record Credit(long cents) implements Op {}

    record Debit(long cents) implements Op {}

    record Cmd(
            @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME) Op op) {}

    /** Jackson finds no property in it. */
    public static final class Money {
        private final int cents;

        Money(int cents) {
            this.cents = cents;
        }

        @Override
        public String toString() {
            return cents + " at " + (cents == 0 ? System.identityHashCode(this) : 0);
        }
    }

    record Priced(
            @JsonSerialize(using = ToStringSerializer.class) Object price,

            @JsonSerialize(contentUsing = ToStringSerializer.class)
            List<Money> extras) {}

    record Patch(@JsonInclude(JsonInclude.Include.NON_NULL) Map<String, String> fields) {}

    @JsonSerialize
    public static final class Ping {
        @Override
        public String toString() {
            throw new AssertionError("compared by its text");
        }
    }

    record Raw(@JsonRawValue String json, Set<String> tags) {}

    record Stamp(String place, @JsonProperty("at") long time) {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
    record Trip(
            Stamp from,
            Stamp to,
            @JsonProperty("via") Map<String, List<Stamp>> stops,
            @JsonIgnore String trace) {}

    record Secret(@JsonIgnore String shard, @JsonIgnore int day, String name) {}

    record Flat(@JsonUnwrapped Stamp stamp, String name) {}

    record Code(String text, long sentAt) {
        @JsonValue
        String json() {
            return text + sentAt;
        }
    }

    public static final class Seat {
        private final String name;

        Seat(String name) {
            this.name = name;
        }

        public String getRow() {
            return name.substring(0, 1);
        }

        public String getNumber() {
            return name.substring(1);
        }
    }

    record Web<T>(
            Web<A> a,
            Web<B> b,
            Web<C> c,
            Web<D> d,
            Web<E> e,
            Web<F> f,
            Web<G> g,
            Web<H> h,
            Web<I> i,
            Web<J> j,
            T own) {}

    record A() {}

    record B() {}

    record C() {}

    record D() {}

    record E() {}

    record F() {}

    record G() {}

    record H() {}

    record I() {}

    record J() {}

    record Six<T>(T a, T b, T c, T d, T e, T f) {}

    record Deep(String name, Six<Six<Six<Six<Six<Six<Six<Six<Six<Six<Six<Six<String>>>>>>>>>>>> rest) {}

    private static final String LUA = "redis.call('DEL', KEYS.key)";

    @RedisScript(unchecked = {"unused", "ambiguous-key"})
    @Key(name = "key", value = "k")
    interface Calls {
        @Script(source = LUA)
        void any(@RequestId("any") String id, @Arg @Json Object value);

        @Script(source = LUA)
        void cmd(@RequestId("cmd") String id, @Arg @Json Cmd value);

        @Script(source = LUA)
        void priced(@RequestId("priced") String id, @Arg @Json Priced value);

        @Script(source = LUA)
        void web(@RequestId("web") String id, @Arg @Json Web<String> value);

        @Script(source = LUA)
        void deep(@RequestId(value = "deep", key = "key") String id, @Key("of:<value.name>") Deep value);

        @Script(source = LUA)
        void decimal(@RequestId("decimal") String id, @Arg BigDecimal value);

        @Script(source = LUA)
        void text(@RequestId("text") String id, @Arg String value);

        @Script(source = LUA)
        void before(@RequestId(value = "name", ignore = "trace") String id, @Arg long cents, @Arg int trace);

        @Script(source = LUA)
        void after(
                @RequestId(value = "name", ignore = "trace") String id,
                @Arg("cents") long amount,
                @Arg("trace") int span);

        @Script(source = LUA)
        void twins(@RequestId(value = "twins", key = "key") String id, @Key String user, @Arg("user") String other);

        @Script(source = LUA)
        void trip(
                @RequestId(
                                value = "trip",
                                ignore = {"value.from.time", "value.stops.time", "value.trace"})
                        String id,
                @Arg @Json Trip value);

        @Script(source = LUA)
        @Key(name = "shard", value = "<value.shard>:<value.day>")
        void secret(@RequestId(value = "secret", key = "key", ignore = "value.day") String id, @Arg @Json Secret value);

        @Script(source = LUA)
        void named(@RequestId(value = "named") String id, @Arg @Json Secret value);

        @Script(source = LUA)
        @Key(name = "name", value = "<value.name>")
        void namedInKey(@RequestId(value = "named", key = "key") String id, @Arg @Json Secret value);

        @Script(source = LUA)
        void seats(
                @RequestId(value = "seats", key = "key") String id, @Key("<seats.row>:<seats.number>") Set<Seat> seats);
    }

    @RedisScript(unchecked = "unused")
    interface NotMembers {
        @Script(source = LUA)
        void flat(@RequestId(value = "flat", ignore = "value.stamp") String id, @Key String key, @Arg @Json Flat value);

        @Script(source = LUA)
        void code(
                @RequestId(value = "code", ignore = "value.sentAt") String id, @Key String key, @Arg @Json Code value);
    }

    private static final Fingerprints CALLS = new Fingerprints(Calls.class);

    private static String of(String method, Object... parameters) {
        return CALLS.of(method, parameters);
    }

    @SafeVarargs
    @SuppressWarnings("varargs")
    private static <T> Set<T> inOrder(T... elements) {
        return new LinkedHashSet<>(List.of(elements));
    }

    @Test
    void whatJacksonsAnnotationsWriteCounts() {
        assertThat(of("cmd", new Cmd(new Credit(500))))
                .isEqualTo(of("cmd", new Cmd(new Credit(500))))
                .isNotEqualTo(of("cmd", new Cmd(new Debit(500))));
        assertThat(of("priced", new Priced(new Money(1), List.of(new Money(1)))))
                .isEqualTo(of("priced", new Priced(new Money(1), List.of(new Money(1)))))
                .isNotEqualTo(of("priced", new Priced(new Money(2), List.of(new Money(1)))))
                .isNotEqualTo(of("priced", new Priced(new Money(1), List.of(new Money(2)))));
        assertThat(of("any", Map.of(new Money(1), 1))).isNotEqualTo(of("any", Map.of(new Money(2), 1)));
    }

    @Test
    void nullMemberIsNotAnAbsentOne() {
        assertThat(of("any", new Patch(Map.of())))
                .isNotEqualTo(of("any", new Patch(Collections.singletonMap("email", null))))
                .isNotEqualTo(of("any", new Patch(null)));
    }

    @Test
    void beanThatIsWrittenAsAnEmptyObjectIsRepeated() {
        assertThat(of("any", new Ping())).isEqualTo(of("any", new Ping()));
    }

    @Test
    void halfOfASurrogatePairIsRefused() {
        for (Object value :
                List.of("\ud83d", "\ud83dx", "x\ude00", Map.of("\ud83d", 1), "x".repeat(8191) + "\ud83dxx")) {
            assertThatThrownBy(() -> of("any", value))
                    .isInstanceOf(InvalidScriptArgumentException.class)
                    .hasMessageContaining("parameter 'value'");
        }
    }

    @Test
    void longTextCountsToItsEndWhereverItsSlicesAreCut() {
        for (int before = 8189; before < 8194; before++) {
            String text = "x".repeat(before) + "😀😀" + "y".repeat(9000);
            assertThat(of("text", text + "a")).isNotEqualTo(of("text", text + "b"));
            assertThat(of("any", new Raw('"' + text + '"', Set.of())))
                    .isEqualTo(of("any", new Raw('"' + text.replace("😀", "\\ud83d\\uDE00") + '"', Set.of())));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            true  | {"a":[1],"b":2}    | { "b" : 2.0, "a" : [ 1e0 ] }
            true  | 1200               | 1.20E+3
            true  | 0.050              | 5e-2
            true  | 0                  | 0.00
            true  | "/\\n"             | "\\/\\u000a"
            true  | not [json          | not [json
            false | 10                 | 1
            false | 1.01               | 1.1
            false | 100.1              | 10.01
            false | -1                 | 1
            false | 1                  | "1"
            false | true               | "true"
            false | []                 | {}
            false | [[1],2]            | [1,[2]]
            false | {"a":1,"a":2}      | {"a":2,"a":1}
            false | {"a":1,"a":2}      | {"a":2}
            false | not [json          | not [jsox
            false | 1} 2               | 1} 3
            """)
    void rawJsonIsComparedAsJson(boolean same, String one, String other) {
        assertThat(of("any", new Raw(one, Set.of())).equals(of("any", new Raw(other, Set.of()))))
                .isEqualTo(same);
    }

    @Test
    void setAfterRawJsonStillHasNoOrder() {
        assertThat(of("any", new Raw("[1,[2]]", inOrder("a", "b"))))
                .isEqualTo(of("any", new Raw("[1,[2]]", inOrder("b", "a"))))
                .isNotEqualTo(of("any", new Raw("[[2],1]", inOrder("a", "b"))));
    }

    @Test
    void iteratorIsRefusedSinceOnlyItsFirstReaderSeesIt() {
        assertThatThrownBy(() -> of("any", Map.of("all", List.of(1).iterator())))
                .isInstanceOf(InvalidScriptArgumentException.class);
    }

    @Test
    void parameterIsKnownByTheNameOfItsArg() {
        assertThat(of("before", 5L, 1)).isEqualTo(of("after", 5L, 2)).isNotEqualTo(of("after", 6L, 1));
        assertThat(of("twins", "ann", "bob")).isNotEqualTo(of("twins", "bob", "ann"));
    }

    @Test
    void ignoredComponentIsFoundByItsPathUnderAnyJsonName() {
        Stamp early = new Stamp("a", 1);
        Stamp late = new Stamp("a", 2);

        assertThat(of("trip", new Trip(early, early, Map.of("at", List.of(early)), "x")))
                .isEqualTo(of("trip", new Trip(late, early, Map.of("at", List.of(late)), "y")))
                .isNotEqualTo(of("trip", new Trip(late, late, Map.of("at", List.of(early)), "x")))
                .isNotEqualTo(of("trip", new Trip(early, early, Map.of("at", List.of(new Stamp("b", 1))), "x")));
    }

    @Test
    void componentThatIsNoMemberOfTheJsonCannotBeIgnored() {
        assertThatThrownBy(() -> new Fingerprints(NotMembers.class))
                .hasMessageContainingAll("cannot ignore 'value.stamp'", "cannot ignore 'value.sentAt'");
    }

    @Test
    void propertyInAKeyCountsWhereTheJsonLacksIt() {
        assertThat(of("secret", new Secret("a", 1, "ann")))
                .isEqualTo(of("secret", new Secret("a", 2, "ann")))
                .isNotEqualTo(of("secret", new Secret("b", 1, "ann")));
        assertThat(of("named", new Secret("a", 1, "ann")))
                .as("a new key that reads only what the JSON holds")
                .isEqualTo(of("namedInKey", new Secret("a", 1, "ann")));
    }

    @Test
    void setOfBeansInKeysHasNoOrder() {
        assertThat(of("seats", inOrder(new Seat("a1"), new Seat("b2"))))
                .isEqualTo(of("seats", inOrder(new Seat("b2"), new Seat("a1"))))
                .isNotEqualTo(of("seats", inOrder(new Seat("a2"), new Seat("b1"))));
    }

    /** With one form for each path, neither method's types would fit into memory. */
    @Test
    void eachTypeIsReadOnce() {
        Web<String> web = new Web<>(null, null, null, null, null, null, null, null, null, null, "a");

        assertThat(of("web", web)).isEqualTo(of("web", web));
        assertThat(of("deep", new Deep("a", null))).isNotEqualTo(of("deep", new Deep("b", null)));
    }

    @Test
    void decimalWithAHugeScaleIsRefused() {
        BigDecimal huge = new BigDecimal(BigInteger.TEN.pow(100_000));

        assertThatThrownBy(() -> of("decimal", huge)).hasMessageContaining("'value' has a scale beyond 10000 digits");
        assertThatThrownBy(() -> of("any", huge)).hasMessageContaining("'value' has a scale beyond 10000 digits");
    }

    @Test
    void largeArgumentIsNotCopiedAgain() throws Exception {
        Process child = new ProcessBuilder(
                        ProcessHandle.current().info().command().orElseThrow(),
                        "-Xmx256m",
                        "-XX:+UseG1GC",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        EightyMegabytes.class.getName())
                .redirectErrorStream(true)
                .start();
        String output = new String(child.getInputStream().readAllBytes(), UTF_8);

        assertThat(child.waitFor()).as(output).isZero();
    }

    static final class EightyMegabytes {

        @RedisScript(unchecked = "unused")
        interface Large {
            @Script(source = LUA)
            void text(@RequestId("text") String id, @Key String key, @Arg String value);

            @Script(source = LUA)
            void bytes(@RequestId("bytes") String id, @Key String key, @Arg byte[] value);
        }

        public static void main(String[] arguments) {
            Fingerprints large = new Fingerprints(Large.class);
            large.of("text", "k", "x".repeat(80 << 20));
            large.of("bytes", "k", new byte[80 << 20]);
        }
    }
}
