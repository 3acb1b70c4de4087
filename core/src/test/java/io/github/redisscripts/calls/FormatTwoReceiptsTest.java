package io.github.redisscripts.calls;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.github.redisscripts.Arg;
import io.github.redisscripts.Fields;
import io.github.redisscripts.Json;
import io.github.redisscripts.Key;
import io.github.redisscripts.OnStatus;
import io.github.redisscripts.Receipt;
import io.github.redisscripts.ReceiptOf;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Reply;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.RequestIdReusedException;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptFailedException;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.ScriptResult;
import io.github.redisscripts.Serialized;
import io.github.redisscripts.Status;
import io.github.redisscripts.StoredOutcome;
import io.github.redisscripts.UnexpectedReplyException;
import io.github.redisscripts.Unit;
import io.github.redisscripts.scripts.Lua;
import io.github.redisscripts.servers.RedisServer;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.springframework.core.convert.converter.Converter;
import org.springframework.core.io.ClassPathResource;
import org.springframework.data.redis.serializer.RedisSerializer;

/**
 * The receipts that 0.3.0 wrote, for every shape of outcome and of request. Users have these stored, so no type, call
 * or expected value here may change.
 */
class FormatTwoReceiptsTest {

    record Stock(long left, String sku) {}

    record Flags(boolean on, boolean off, Optional<String> note, double share) {}

    record Shelf(String name, Stock top, List<Stock> rest, Map<String, Long> counts) {}

    record Score(String player, double points) {}

    @Fields
    record Profile(String name, int visits, Optional<String> email) {}

    sealed interface Payment {
        @Status(0)
        record Paid(long left, double share, Optional<String> coupon, Stock stock) implements Payment {}

        @Status(100)
        record Duplicate() implements Payment {}

        @Status(200)
        @Fields
        record Held(String name, int visits) implements Payment {}

        @Status(text = "LATER")
        record Later(long millis) implements Payment {}
    }

    sealed interface Token {
        @Status(0)
        record Granted(long left, String sku) implements Token {}

        @Status(200)
        record Refused() implements Token {}
    }

    enum Coded {
        @Status(0)
        DONE,
        @Status(200)
        SOLD_OUT
    }

    enum Named {
        OPEN,
        CLOSED
    }

    static class ShortException extends RuntimeException {
        private static final long serialVersionUID = 1;

        ShortException(long missing, String sku) {
            super(missing + " of " + sku);
        }
    }

    static class ClosedException extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    /** Each script first writes its key, so that a run would show. Another {@code n} makes another request. */
    @RedisScript(unchecked = {"unused", "write-before-failure"})
    @Key(name = "key", value = "k")
    interface Outcomes {

        String RUN = "redis.call('INCR', KEYS.key) ";

        @Lua(RUN + "return -7")
        long integer(@RequestId("integer") String id, @Arg int n);

        @ReceiptOf("integer")
        Optional<StoredOutcome<Long>> findInteger(String id);

        @Lua(RUN + "return 9007199254740991")
        long large(@RequestId("large") String id, @Arg int n);

        @Lua(RUN + "return redis.call('ECHO', 'grüß') .. string.rep('x', 1100)")
        String text(@RequestId("text") String id, @Arg int n);

        @Lua(RUN + "return string.char(0, 255, 200)")
        byte[] bytes(@RequestId("bytes") String id, @Arg int n);

        @Lua(RUN + "return redis.call('GET', KEYS.key) == 'none' and 'some' or nil")
        Optional<String> nil(@RequestId("nil") String id, @Arg int n);

        @Lua(RUN)
        void nothing(@RequestId("nothing") String id, @Arg int n);

        @Lua(RUN + "return ARGV.yes == '1'")
        boolean bool(@RequestId("bool") String id, @Arg boolean yes, @Arg int n);

        @Lua(RUN + "return 1 / 3")
        double fraction(@RequestId("fraction") String id, @Arg int n);

        @Lua(RUN + "return 1 / 0")
        double infinity(@RequestId("infinity") String id, @Arg int n);

        @Lua(RUN + "return 10.25")
        BigDecimal decimal(@RequestId("decimal") String id, @Arg int n);

        @Lua(RUN + "return '10.50'")
        BigDecimal decimalText(@RequestId("decimalText") String id, @Arg int n);

        @Lua(RUN + "return cjson.decode('9.99')")
        long wholePart(@RequestId("wholePart") String id, @Arg int n);

        @Lua(RUN + "return 1500")
        @Unit(ChronoUnit.MILLIS)
        Duration duration(@RequestId("duration") String id, @Arg int n);

        @Lua(RUN + "return 'FRIDAY'")
        DayOfWeek day(@RequestId("day") String id, @Arg int n);

        @Lua(RUN + "return {'a', false, 'b'}")
        List<@Nullable String> list(@RequestId("list") String id, @Arg int n);

        @Lua(RUN + "return {0.5, 2, -1.25}")
        List<Double> doubles(@RequestId("doubles") String id, @Arg int n);

        @Lua(RUN + "return {}")
        Set<String> empty(@RequestId("empty") String id, @Arg int n);

        @Lua(RUN + "local t = {'a', 'b'} t[ARGV.n + 3] = 'd' return t")
        List<String> hole(@RequestId("hole") String id, @Arg int n);

        @Lua(RUN + "return {1, 'a', {2, {true}}, redis.call('SET', KEYS.key, 1)}")
        Object any(@RequestId("any") String id, @Arg int n);

        @Lua(RUN + "return {a = 1, b = 2}")
        Map<String, Long> mapByName(@RequestId("mapByName") String id, @Arg int n);

        @Lua(RUN + "return {'a', '1.5', 'b', '2'}")
        Map<String, Double> mapOfPairs(@RequestId("mapOfPairs") String id, @Arg int n);

        @Lua(RUN + "return {[10] = 'x', [20] = 'y'}")
        Map<Long, String> mapByNumber(@RequestId("mapByNumber") String id, @Arg int n);

        @Lua(RUN + "return {sku = 'tea', left = 3}")
        Stock recordByName(@RequestId("recordByName") String id, @Arg int n);

        @Lua(RUN + "return {3, 'tea'}")
        Stock recordByPosition(@RequestId("recordByPosition") String id, @Arg int n);

        @Lua(RUN + "return {on = true, off = false, share = 0.25}")
        Flags flags(@RequestId("flags") String id, @Arg int n);

        @Lua(RUN + """
                return {name = 'top', top = {left = 1, sku = 'a'}, rest = {{2, 'b'}, {left = 3, sku = 'c'}},
                        counts = {x = 4}}""")
        Shelf nested(@RequestId("nested") String id, @Arg int n);

        @Lua(RUN + "return {'ann', '1.5', 'bob', '2'}")
        List<Score> scores(@RequestId("scores") String id, @Arg int n);

        @Lua(RUN + "return {'visits', '3', 'name', 'ann'}")
        Profile fields(@RequestId("fields") String id, @Arg int n);

        @Lua(RUN + "return {name = 'ann', visits = 3}")
        Profile fieldsByName(@RequestId("fieldsByName") String id, @Arg int n);

        @Lua(RUN + "return cjson.encode({left = 3, sku = 'tea'})")
        @Json
        Stock json(@RequestId("json") String id, @Arg int n);

        @Lua(RUN + "return {cjson.encode({left = 3, sku = 'tea'})}")
        List<@Json Stock> jsonElements(@RequestId("jsonElements") String id, @Arg int n);

        @Lua(RUN + "return redis.status_reply('FINE')")
        String ok(@RequestId("ok") String id, @Arg int n);

        @Lua(RUN + "return {201, {left = 3, sku = 'tea'}}")
        ScriptResult<Stock> unmapped(@RequestId("unmapped") String id, @Arg int n);

        @Lua(RUN + "if ARGV.pick == '0' then return {0, 3, 'tea'} end return {200}")
        Token tuple(@RequestId("tuple") String id, @Arg int pick, @Arg int n);

        @Lua(RUN + "if ARGV.pick == '0' then return 0 end return 200")
        Coded bare(@RequestId("bare") String id, @Arg int pick, @Arg int n);

        @Lua(RUN + """
                if ARGV.pick == '0' then return RESULT.Paid{left = 5, share = 0.5, stock = {left = 1, sku = 'a'}} end
                if ARGV.pick == '1' then return RESULT.Duplicate{} end
                if ARGV.pick == '2' then return RESULT.Held{name = 'ann', visits = 3} end
                return RESULT.Later{millis = 20}""")
        Receipt<Payment> result(@RequestId("result") String id, @Arg int pick, @Arg int n);

        @Lua(RUN + "return RESULT.SOLD_OUT")
        Coded codedConstant(@RequestId("codedConstant") String id, @Arg int n);

        @Lua(RUN + "return RESULT.CLOSED")
        Named namedConstant(@RequestId("namedConstant") String id, @Arg int n);

        @Lua(RUN + """
                if ARGV.pick == '0' then return 200 end
                if ARGV.pick == '1' then return RESULT.ShortException{sku = 'tea', missing = 2} end
                return RESULT.ClosedException{}""")
        @OnStatus(code = 201, raise = ShortException.class)
        @OnStatus(code = 202, raise = ClosedException.class)
        long raising(@RequestId("raising") String id, @Arg int pick, @Arg int n);

        @Lua(RUN + "if ARGV.pick == '0' then return {0, {3, 'tea'}} end return {201, 2, 'tea'}")
        @OnStatus(code = 201, raise = ShortException.class)
        Stock raisingTuple(@RequestId("raisingTuple") String id, @Arg int pick, @Arg int n);

        @Lua(RUN + "if ARGV.pick == '0' then return 4 end return -1")
        @OnStatus(code = -1, raise = ClosedException.class)
        long raisingBare(@RequestId("raisingBare") String id, @Arg int pick, @Arg int n);

        @Lua(RUN + "return redis.error_reply('CLOSED')")
        @OnStatus(text = "CLOSED", raise = ClosedException.class)
        void raisingText(@RequestId("raisingText") String id, @Arg int n);

        @Lua(RUN + "if ARGV.pick == '0' then return 0 end return {0, 3, 'tea'}")
        @Script(reply = Reply.EITHER)
        Coded either(@RequestId("either") String id, @Arg int pick, @Arg int n);

        @Lua(RUN + "return redis.error_reply('NO way')")
        void returnedError(@RequestId("returnedError") String id, @Arg int n);

        @Lua(RUN + "return {1, redis.error_reply('NO way')}")
        Object nestedError(@RequestId("nestedError") String id, @Arg int n);

        @Lua(RUN + "error('broke here')")
        void raised(@RequestId("raised") String id, @Arg int n);

        @Lua(RUN + "error({err = 'NOSCRIPT of my own'})")
        void raisedTable(@RequestId("raisedTable") String id, @Arg int n);

        @Lua(RUN + "redis.call('INCRBY', KEYS.key, cjson.decode('\"x\"'))")
        void failedCommand(@RequestId("failedCommand") String id, @Arg int n);

        @Lua("--- @include 'breaks'\n" + RUN + "breaks()")
        void raisedInInclude(@RequestId("raisedInInclude") String id, @Arg int n);

        @Lua(RUN + "return cjson.decode('[1, null]')")
        Object notKept(@RequestId("notKept") String id, @Arg int n);
    }

    record Line(String sku, BigDecimal price, Instant addedAt) {}

    record Order(
            Set<String> tags, List<Line> lines, Map<String, Integer> counts, Optional<String> note, Instant sentAt) {}

    record Link(
            @JsonProperty("href") URI target,
            Account owner,
            @Nullable String title) {}

    record Sku(String code) {}

    static class SkuWriter implements Converter<Sku, String> {
        @Override
        public String convert(Sku sku) {
            return "sku-" + sku.code();
        }
    }

    public static final class Account {
        private final Set<String> roles;

        Account(String... roles) {
            this.roles = inOrder(roles);
        }

        public Set<String> getRoles() {
            return roles;
        }

        public BigDecimal getLimit() {
            return new BigDecimal("1.50");
        }

        public @Nullable String getEmail() {
            return null;
        }
    }

    @RedisScript(unchecked = "unused")
    interface Requests {

        String COUNT = "return redis.call('INCR', KEYS.key)";

        @Script(source = COUNT)
        long scalars(
                @RequestId("scalars") UUID id,
                @Key String key,
                @Arg long cents,
                @Arg boolean flag,
                @Arg double share,
                @Arg DayOfWeek day,
                @Arg byte[] bytes,
                @Arg(unit = ChronoUnit.SECONDS) Duration ttl,
                @Arg(unit = ChronoUnit.MILLIS) Instant at);

        @Script(source = COUNT)
        long absent(@RequestId("absent") long id, @Key String key, @Arg Optional<String> value);

        @Script(source = COUNT)
        long set(@RequestId("set") String id, @Key String key, @Arg Set<String> value);

        @Script(source = COUNT)
        long array(@RequestId("array") String id, @Key String key, @Arg long[] value);

        @Script(source = COUNT)
        long map(@RequestId("map") String id, @Key String key, @Arg Map<String, BigDecimal> value);

        @Script(source = COUNT)
        long record(@RequestId("record") String id, @Key String key, @Arg Stock value);

        @Script(source = COUNT)
        long records(@RequestId("records") String id, @Key String key, @Arg List<Stock> value);

        @Script(source = COUNT)
        long jsonRecord(
                @RequestId(
                                value = "jsonRecord",
                                ignore = {"value.sentAt", "value.lines.addedAt"})
                        String id,
                @Key String key,
                @Arg @Json Order value);

        @Script(source = COUNT)
        long jsonBean(@RequestId("jsonBean") String id, @Key String key, @Arg @Json Account value);

        @Script(source = COUNT)
        long jsonMixed(@RequestId("jsonMixed") String id, @Key String key, @Arg @Json Link value);

        @Script(source = COUNT)
        long jsonMap(@RequestId("jsonMap") String id, @Key String key, @Arg @Json Map<String, Object> value);

        @Script(source = COUNT)
        long jsonEach(@RequestId("jsonEach") String id, @Key String key, @Arg List<@Json Stock> value);

        @Script(source = COUNT)
        long serialized(
                @RequestId("serialized") String id, @Key String key, @Arg @Serialized("java") Set<String> value);

        @Script(source = COUNT)
        long serializedWhole(
                @RequestId("serializedWhole") String id, @Key String key, @Arg @Serialized("java") URI value);

        @Script(source = COUNT)
        long converted(@RequestId("converted") Sku id, @Key String key, @Arg Sku value);

        @Script(source = COUNT)
        long ignored(
                @RequestId(value = "ignored", ignore = "trace") String id,
                @Key String key,
                @Arg String trace,
                @Arg int value);

        @Script(source = COUNT)
        long named(@RequestId("named") String id, @Key(name = "key") String wallet, @Arg("cents") long amount);

        @Script(source = COUNT)
        long keys(@RequestId(value = "keys", key = "key") String id, @Key String key, @Key Set<String> value);

        @Script(source = COUNT)
        long property(
                @RequestId(value = "property", key = "key") String id,
                @Key String key,
                @Key("of:<value.roles.size>") Account value);

        @Script(source = COUNT)
        @Key(name = "daily", value = "<@tenant>:<@today>")
        long supplied(@RequestId(value = "supplied", key = "key", ignore = "@today") String id, @Key String key);
    }

    /** A recorded call, what it gave or threw, and another request with the same id. */
    record Recorded(String name, Supplier<?> call, Consumer<Object> expected, Runnable otherRequest) {}

    interface Call {
        Object with(String id, int n);
    }

    interface VoidCall {
        void with(String id, int n);
    }

    private static String tenant = "acme";

    @AutoClose
    static final RedisServer REDIS = RedisServer.start();

    @AutoClose
    static final Scripts FIXTURE = application(REDIS);

    static final Outcomes OUTCOMES = FIXTURE.start(Outcomes.class, Requests.class);

    static Scripts application(RedisServer server) {
        return new Scripts()
                .on(server)
                .file("breaks.lua", "local function breaks()\n  error('broke inside')\nend")
                .with(builder -> builder.serializer("java", RedisSerializer.java()))
                .with(builder -> builder.converter(Sku.class, String.class, new SkuWriter()))
                .with(builder -> builder.supplier("tenant", Object.class, () -> tenant))
                .with(builder -> builder.supplier("today", Object.class, UUID::randomUUID));
    }

    @BeforeAll
    static void storeTheReceipts() throws IOException {
        store("receipts-format-2.txt", REDIS);
    }

    static void store(String file, RedisServer server) throws IOException {
        new ClassPathResource(file, FormatTwoReceiptsTest.class)
                .getContentAsString(UTF_8)
                .lines()
                .filter(line -> !line.startsWith("#"))
                .map(line -> line.split(" ", -1))
                .forEach(receipt -> server.run(jedis ->
                        jedis.set(receipt[1].getBytes(UTF_8), HexFormat.of().parseHex(receipt[2]))));
    }

    @TestFactory
    Stream<DynamicTest> repeatGetsTheFirstOutcomeAndAnotherRequestIsRefused() {
        return Stream.concat(outcomes(OUTCOMES).stream(), requests(FIXTURE.get(Requests.class)).stream())
                .map(recorded -> dynamicTest(recorded.name(), () -> {
                    recorded.expected().accept(outcomeOf(recorded.call()));
                    if (!recorded.name().equals("cancelled")) {
                        assertThatThrownBy(recorded.otherRequest()::run).isInstanceOf(RequestIdReusedException.class);
                    }
                    assertThat(REDIS.<Boolean>ask(jedis -> jedis.exists("k")))
                            .as("a script has run")
                            .isFalse();
                }));
    }

    @Test
    void receiptIsForgotten() throws IOException {
        StoredOutcome<Long> first = OUTCOMES.findInteger("integer").orElseThrow();

        assertThat(first.get()).isEqualTo(-7);
        assertThat(first.forget()).isTrue();
        assertThat(OUTCOMES.findInteger("integer")).isEmpty();
        storeTheReceipts();
    }

    static Object outcomeOf(Supplier<?> call) {
        try {
            return call.get();
        } catch (RuntimeException ex) {
            return ex;
        }
    }

    static List<Recorded> outcomes(Outcomes o) {
        Stock tea = new Stock(3, "tea");
        Profile ann = new Profile("ann", 3, Optional.empty());
        List<@Nullable String> withNil = new ArrayList<>(List.of("a", "b"));
        withNil.add(1, null);
        return List.of(
                gives("integer", o::integer, -7L),
                gives("large", o::large, 9007199254740991L),
                gives("text", o::text, "grüß" + "x".repeat(1100)),
                gives("bytes", o::bytes, new byte[] {0, -1, -56}),
                gives("nil", o::nil, Optional.empty()),
                gives("nothing", returning(o::nothing), null),
                gives("true", (id, n) -> o.bool(id, true, n), true),
                gives("false", (id, n) -> o.bool(id, false, n), false),
                gives("fraction", o::fraction, 1 / 3.0),
                gives("infinity", o::infinity, Double.POSITIVE_INFINITY),
                gives("decimal", o::decimal, new BigDecimal("10.25")),
                gives("decimalText", o::decimalText, new BigDecimal("10.50")),
                holds("wholePart", o::wholePart, 9.99),
                gives("duration", o::duration, Duration.ofMillis(1500)),
                gives("day", o::day, DayOfWeek.FRIDAY),
                gives("list", o::list, withNil),
                gives("doubles", o::doubles, List.of(0.5, 2.0, -1.25)),
                gives("empty", o::empty, Set.of()),
                holds("hole", o::hole, Arrays.asList("a", "b", null, "d")),
                gives("any", o::any, List.of(1L, "a", List.of(2L, List.of(1L)), "OK")),
                gives("mapByName", o::mapByName, Map.of("a", 1L, "b", 2L)),
                gives("mapOfPairs", o::mapOfPairs, Map.of("a", 1.5, "b", 2.0)),
                fails("mapByNumber", o::mapByNumber, ScriptFailedException.class, "only strings as keys"),
                gives("recordByName", o::recordByName, tea),
                gives("recordByPosition", o::recordByPosition, tea),
                gives("flags", o::flags, new Flags(true, false, Optional.empty(), 0.25)),
                gives(
                        "nested",
                        o::nested,
                        new Shelf(
                                "top",
                                new Stock(1, "a"),
                                List.of(new Stock(2, "b"), new Stock(3, "c")),
                                Map.of("x", 4L))),
                gives("scores", o::scores, List.of(new Score("ann", 1.5), new Score("bob", 2))),
                gives("fields", o::fields, ann),
                gives("fieldsByName", o::fieldsByName, ann),
                gives("json", o::json, tea),
                gives("jsonElements", o::jsonElements, List.of(tea)),
                gives("ok", o::ok, "FINE"),
                gives("unmapped", o::unmapped, new ScriptResult<>(201, tea)),
                gives("tuple", (id, n) -> o.tuple(id, 0, n), new Token.Granted(3, "tea")),
                gives("tupleOfOne", (id, n) -> o.tuple(id, 1, n), new Token.Refused()),
                gives("bareZero", (id, n) -> o.bare(id, 0, n), Coded.DONE),
                gives("bareOther", (id, n) -> o.bare(id, 1, n), Coded.SOLD_OUT),
                gives(
                        "resultWithFields",
                        (id, n) -> o.result(id, 0, n).value(),
                        new Payment.Paid(5, 0.5, Optional.empty(), new Stock(1, "a"))),
                gives("resultWithout", (id, n) -> o.result(id, 1, n).value(), new Payment.Duplicate()),
                gives("resultOfPairs", (id, n) -> o.result(id, 2, n).value(), new Payment.Held("ann", 3)),
                gives("resultOfText", (id, n) -> o.result(id, 3, n).value(), new Payment.Later(20)),
                gives("codedConstant", o::codedConstant, Coded.SOLD_OUT),
                gives("namedConstant", o::namedConstant, Named.CLOSED),
                gives("valueLikeACode", (id, n) -> o.raising(id, 0, n), 200L),
                fails("exceptionWithFields", (id, n) -> o.raising(id, 1, n), ShortException.class, "2 of tea"),
                fails("exceptionWithout", (id, n) -> o.raising(id, 2, n), ClosedException.class),
                gives("valueInTuple", (id, n) -> o.raisingTuple(id, 0, n), tea),
                fails("exceptionInTuple", (id, n) -> o.raisingTuple(id, 1, n), ShortException.class, "2 of tea"),
                gives("bareValue", (id, n) -> o.raisingBare(id, 0, n), 4L),
                fails("bareException", (id, n) -> o.raisingBare(id, 1, n), ClosedException.class),
                fails("exceptionOfText", returning(o::raisingText), ClosedException.class),
                gives("eitherBare", (id, n) -> o.either(id, 0, n), Coded.DONE),
                gives("eitherTuple", (id, n) -> o.either(id, 1, n), Coded.DONE),
                fails("returnedError", returning(o::returnedError), ScriptFailedException.class, "NO way"),
                fails("nestedError", o::nestedError, ScriptFailedException.class, "NO way"),
                fails("raised", returning(o::raised), ScriptFailedException.class, "broke here"),
                fails("raisedTable", returning(o::raisedTable), ScriptFailedException.class, "NOSCRIPT of my own"),
                fails("failedCommand", returning(o::failedCommand), ScriptFailedException.class, "not an integer"),
                fails("raisedInInclude", returning(o::raisedInInclude), ScriptFailedException.class, "broke inside"),
                fails("notKept", o::notKept, UnexpectedReplyException.class, "already run"),
                gives("functionRecord", o::recordByName, tea),
                fails("functionRaised", returning(o::raised), ScriptFailedException.class, "broke here"),
                fails("functionInclude", returning(o::raisedInInclude), ScriptFailedException.class, "broke inside"),
                fails("cancelled", o::integer, ScriptNotRunException.class));
    }

    static List<Recorded> requests(Requests r) {
        UUID id = new UUID(1, 2);
        byte[] bytes = {0, -1};
        Duration ttl = Duration.ofSeconds(5);
        Instant at = Instant.ofEpochMilli(1_700_000_000_123L);
        URI home = URI.create("app:home");
        return List.of(
                counts("scalars", n -> r.scalars(id, "k", n, true, 0.1, DayOfWeek.MONDAY, bytes, ttl, at)),
                counts("absent", n -> r.absent(7, "k", n == 1 ? Optional.empty() : Optional.of(""))),
                counts("set", n -> r.set("id", "k", inOrder("z", "a" + n))),
                counts("array", n -> r.array("id", "k", new long[] {5, n})),
                counts("map", n -> r.map("id", "k", Map.of("z", new BigDecimal("1.50"), "a", BigDecimal.valueOf(n)))),
                counts("record", n -> r.record("id", "k", new Stock(n, "tea"))),
                counts("records", n -> r.records("id", "k", List.of(new Stock(5, "a"), new Stock(n, "b")))),
                counts(
                        "jsonRecord",
                        n -> r.jsonRecord(
                                "id",
                                "k",
                                new Order(
                                        Set.of("z", "a", "m"),
                                        List.of(new Line("tea", new BigDecimal(n + ".50"), Instant.now())),
                                        Map.of("x", 1, "y", 2),
                                        Optional.of("gift"),
                                        Instant.now()))),
                counts("jsonBean", n -> r.jsonBean("id", "k", new Account("z", "a" + n))),
                counts("jsonMixed", n -> r.jsonMixed("id", "k", new Link(home, new Account("z", "a" + n), null))),
                counts(
                        "jsonMap",
                        n -> r.jsonMap(
                                "id",
                                "k",
                                Map.of("n", n, "more", Map.of("set", Set.of("z", "a"), "list", List.of(1.5, true))))),
                counts("jsonEach", n -> r.jsonEach("id", "k", List.of(new Stock(n, "tea")))),
                counts("serialized", n -> r.serialized("id", "k", inOrder("z", "a" + n))),
                counts("serializedWhole", n -> r.serializedWhole("id", "k", URI.create("app:" + n))),
                counts("converted", n -> r.converted(new Sku("id"), "k", new Sku("tea" + n))),
                counts("ignored", n -> r.ignored("id", "k", UUID.randomUUID().toString(), n)),
                counts("named", n -> r.named("id", "k", n)),
                counts("keys", n -> r.keys("id", "k", inOrder("z", "a" + n))),
                counts("property", n -> r.property("id", "k", n == 1 ? new Account("a") : new Account())),
                counts("supplied", n -> {
                    tenant = "acme" + n;
                    return r.supplied("id", "k");
                }));
    }

    static Recorded gives(String name, Call call, @Nullable Object expected) {
        return recorded(name, call, outcome -> assertThat(outcome).isEqualTo(expected));
    }

    /** The first call got only a part of the reply. The receipt has all of it, which does not fit the declared type. */
    private static Recorded holds(String name, Call call, Object reply) {
        return recorded(
                name,
                call,
                outcome -> assertThat(outcome)
                        .isInstanceOfSatisfying(
                                UnexpectedReplyException.class,
                                unfit -> assertThat(unfit.getReply()).isEqualTo(reply)));
    }

    private static Recorded fails(String name, Call call, Class<? extends Throwable> type, String... words) {
        return recorded(name, call, outcome -> {
            assertThat(outcome).isInstanceOf(type);
            Stream.of(words).forEach(word -> assertThat((Throwable) outcome).hasMessageContaining(word));
        });
    }

    private static Recorded counts(String name, IntToLongFunction call) {
        return gives("request-" + name, (id, n) -> call.applyAsLong(n), 1L);
    }

    private static Recorded recorded(String name, Call call, Consumer<Object> expected) {
        return new Recorded(name, () -> call.with(name, 1), expected, () -> call.with(name, 2));
    }

    private static Call returning(VoidCall call) {
        return (id, n) -> {
            call.with(id, n);
            return null;
        };
    }

    private static Set<String> inOrder(String... elements) {
        return new LinkedHashSet<>(List.of(elements));
    }
}
