package io.github.redisscripts.calls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.redisscripts.Arg;
import io.github.redisscripts.InvalidScriptArgumentException;
import io.github.redisscripts.Json;
import io.github.redisscripts.Key;
import io.github.redisscripts.OnStatus;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptFailedException;
import io.github.redisscripts.Status;
import io.github.redisscripts.scripts.Lua;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

/** A script writes a number in one way, whoever calls it, and a result type gets every digit that it can take. */
class NumbersTest extends ContractTest {

    private static final double TIME = 1798706889.123456;
    private static final long ID_16 = 1234567890123456L;
    private static final long ID_19 = 1234567890123456789L;

    record Mixed(double exact, BigDecimal decimal, long whole) {}

    record Score(String player, double points) {}

    sealed interface Sum {
        @Status(0)
        record Measured(double value) implements Sum {}

        @Status(1)
        record Priced(BigDecimal value) implements Sum {}
    }

    static class NoRate extends RuntimeException {}

    @RedisScript
    interface Returns {
        @Lua("return ARGV.a + ARGV.b")
        double add(@Arg double a, @Arg double b);

        @Lua("return ARGV.a / ARGV.b")
        float divide(@Arg float a, @Arg float b);

        @Lua("return ARGV.a * ARGV.b")
        double multiply(@Arg double a, @Arg double b);

        @Lua("return(ARGV.a + ARGV.b)..''")
        double addAsText(@Arg double a, @Arg double b);

        @Lua("return ARGV.a + ARGV.b")
        BigDecimal addDecimals(@Arg BigDecimal a, @Arg BigDecimal b);

        @Lua("local sum = ARGV.a + ARGV.b return {sum, sum, 7}")
        Mixed addThreeWays(@Arg double a, @Arg double b);

        @Lua("return {tonumber(ARGV.priced), ARGV.a + 0.2}")
        Sum addByStatus(@Arg boolean priced, @Arg double a);

        @Lua("local thirds = {} for i = 1, 2 do thirds[i] = i / 3 end return thirds")
        List<Double> thirds();

        @Lua("return {'ann', 1 / 3, 'bob', 2}")
        List<Score> pairs();

        @Lua("if ARGV.n == '0' then return -1 end return tonumber(ARGV.n)")
        @OnStatus(code = -1, raise = NoRate.class)
        double rate(@Arg double n);

        @Lua("return redis.call('INCR', KEYS.key)")
        long next(@Key String key);

        @Lua("return redis.call('INCR', KEYS.key)")
        BigDecimal nextDecimal(@Key String key);

        @Lua("return math.floor(ARGV.a / 0)")
        long infinite(@Arg int a);

        @Lua("return ARGV.a / 0")
        BigDecimal infiniteDecimal(@Arg int a);

        @Lua("return ARGV.a / 0")
        double infiniteDouble(@Arg int a);
    }

    @Test
    void aReturnedNumberIsExactForItsType() {
        Returns returns = fixture.start(Returns.class);
        assertThat(returns.add(TIME, 0)).isEqualTo(TIME);
        assertThat(returns.divide(1, 3)).isEqualTo(1 / 3f);
        assertThat(Double.valueOf(returns.multiply(-1, 0)))
                .as("MessagePack has one zero")
                .isEqualTo(Double.valueOf(0.0));
        assertThat(returns.multiply(1e300, 10)).isEqualTo(1e300 * 10);
        assertThat(returns.addAsText(0.1, 0.2)).isEqualTo(0.3);
        assertThat(returns.thirds()).containsExactly(1 / 3.0, 2 / 3.0);
        assertThat(returns.pairs()).containsExactly(new Score("ann", 1 / 3.0), new Score("bob", 2));
        assertThat(returns.addThreeWays(0.1, 0.2)).isEqualTo(new Mixed(0.1 + 0.2, decimal("0.3"), 7));
        assertThat(returns.addByStatus(false, 0.1)).isEqualTo(new Sum.Measured(0.1 + 0.2));
        assertThat(returns.addByStatus(true, 0.1)).isEqualTo(new Sum.Priced(decimal("0.3")));
        assertThat(returns.rate(-1.5)).isEqualTo(-1.5);
        assertThatThrownBy(() -> returns.rate(0)).isInstanceOf(NoRate.class);

        assertThat(returns.addDecimals(decimal("10.1"), decimal("-10"))).isEqualTo("0.1");
        assertThat(returns.addDecimals(decimal("-1234567890123.45"), BigDecimal.ZERO))
                .isEqualTo("-1234567890123.45");
        assertRefused(
                () -> returns.addDecimals(decimal("12345678901234.56"), BigDecimal.ZERO),
                "'a' has more than 15 digits");
        assertRefused(
                () -> returns.addDecimals(decimal("1.23456789012345"), BigDecimal.ZERO), "'a' has more than 14 digits");

        Random random = new Random(1);
        for (int i = 0; i < 100; i++) {
            double a = Math.scalb(random.nextDouble() - 0.5, random.nextInt(-70, 70));
            assertThat(returns.add(a, a / 7)).isEqualTo(a + a / 7);
            BigDecimal x = BigDecimal.valueOf(random.nextLong(499_999_999_999_999L), 2);
            BigDecimal y = BigDecimal.valueOf(random.nextLong(499_999_999_999_999L), 2);
            assertThat(returns.addDecimals(x, y)).isEqualByComparingTo(x.add(y));
        }

        redis.run(jedis -> jedis.set("n", "301605131024012345"));
        assertUnexpected(() -> returns.next("n"), "Lua has rounded", "back with GET", "exact-numbers");
        assertUnexpected(() -> returns.nextDecimal("n"), "Lua has rounded");
        assertUnexpected(() -> returns.infinite(10), "infinity", "division by zero");
        assertUnexpected(() -> returns.infiniteDecimal(-10), "infinity");
        assertUnexpected(() -> returns.infiniteDecimal(0), "NaN");
        assertUnexpected(() -> returns.infiniteDouble(0), "NaN");
        assertThat(returns.infiniteDouble(-10)).isEqualTo(Double.NEGATIVE_INFINITY);
    }

    private static final String LOCK = """
            local t = redis.call('TIME')
            local token = tostring(t[1] + t[2] / 1e6)
            redis.call('SET', KEYS.key, token)
            return token""";

    private static final String LIMITER = """
            local now, limit = tonumber(ARGV.nanos), tonumber(ARGV.limit)
            if redis.call('INCR', KEYS.key) > limit then return 0 end
            return now""";

    @RedisScript
    interface Stores {
        @Lua(LOCK)
        String lock(@Key String key);

        @Lua(LOCK)
        double lockAsDouble(@Key String key);

        @Lua(
                "redis.call('ZADD', KEYS.key, ARGV.micros, 'm') redis.call('SET', 'at:' .. tonumber(ARGV.micros), 'found')")
        void write(@Key String key, @Arg long micros);

        @Lua("return redis.call('GET', 'at:' .. tonumber(redis.call('ZSCORE', KEYS.key, 'm')))")
        String read(@Key String key);

        @Lua("return 'order:' .. redis.call('INCR', KEYS.key)")
        String order(@Key String key);

        @Lua("""
                local job = cjson.decode(redis.call('GET', KEYS.key))
                job.name = 'b'
                redis.call('SET', KEYS.key, cjson.encode(job))""")
        void edit(@Key String key);

        @Lua("""
                local job = cjson.decode(ARGV.job)
                redis.call('SET', KEYS.key, job.name == 'keep' and ARGV.job or cjson.encode(job))""")
        void put(@Key String key, @Arg @Json Job job);

        @Lua(LIMITER)
        long limit(@Key String key, @Arg long nanos, @Arg long limit);

        @Lua(LIMITER)
        @Script(unchecked = "exact-numbers")
        long limitRoughly(@Key String key, @Arg long nanos, @Arg long limit);

        @Lua("return redis.call('ZCOUNT', KEYS.key, ARGV.min, ARGV.max)")
        long count(@Key String key, @Arg double min, @Arg double max);

        @Lua("local values = {1, {}}\nreturn table.concat(values)")
        String badConcat();

        @Lua("local format = string.format\nreturn format(ARGV.format, {})")
        String badFormat(@Arg String format);

        @Lua("local cycle = {1e15}\ncycle[2] = cycle return cjson.encode(cycle)")
        String badJson();
    }

    @Test
    void aNumberHasOneTextWhereverItGoes() {
        Stores stores = fixture.start(Stores.class);
        assertThat(stores.lock("lock")).isEqualTo(stored("lock"));
        assertThat(stores.lockAsDouble("lock")).isEqualTo(Double.parseDouble(stored("lock")));

        stores.write("times", 1798706889123456L);
        assertThat(stores.read("times")).isEqualTo("found").isEqualTo(stored("at:1798706889123456"));
        assertThat(stores.count("times", Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY))
                .isOne();

        redis.run(jedis -> jedis.set("orders", "202612310000000"));
        assertThat(stores.order("orders")).isEqualTo("order:202612310000001");

        String rounded = "{\"id\":" + ID_19 + "}";
        redis.run(jedis -> jedis.mset("exact", "{\"at\":1798706889123456}", "rounded", rounded));
        stores.edit("exact");
        assertThat(stored("exact")).contains("\"at\":1798706889123456");
        assertThatThrownBy(() -> stores.edit("rounded"))
                .isInstanceOf(ScriptFailedException.class)
                .hasMessageContainingAll("cjson.encode", "2^53 or more", "exact-numbers", "edit.lua:3");
        assertThat(stored("rounded")).isEqualTo(rounded);
        redis.run(jedis -> jedis.mset("last", "{\"id\":9007199254740991}", "next", "{\"id\":9007199254740993}"));
        stores.edit("last");
        assertThat(stored("last")).contains("9007199254740991");
        assertThatThrownBy(() -> stores.edit("next")).hasMessageContaining("2^53 or more");

        stores.put("k", new Job(ID_19, 0.1 + 0.2, "keep"));
        stores.put("other", new Job(ID_16, 0.1 + 0.2, "again"));
        assertThatThrownBy(() -> stores.put("k", new Job(ID_19, 1, "again"))).hasMessageContaining("2^53 or more");
        assertThat(stored("k")).contains(ID_19 + "", "keep");
        assertThat(stored("other")).contains(ID_16 + "");

        assertRefused(() -> stores.limit("n", 1L << 60, Long.MAX_VALUE), "unchecked = \"exact-numbers\"");
        assertThat(stores.limitRoughly("n", 1L << 60, Long.MAX_VALUE)).isEqualTo(1L << 60);

        assertThatThrownBy(stores::badConcat).hasMessageContainingAll("invalid value", "badConcat.lua:2");
        assertThatThrownBy(() -> stores.badFormat("%d")).hasMessageContainingAll("#2 to 'format'", "badFormat.lua:2");
        assertThatThrownBy(stores::badJson).hasMessageContainingAll("excessive nesting", "badJson.lua:2");
    }

    @RedisScript
    interface Failures {
        @Lua("""
                local job, i = cjson.decode('{"tags":[{}],"done":false}'), 1
                local owner = job.owner
                local function inner() return owner .. 'a' end
                local cases = {
                  function() return 'a' .. job.owner end,
                  function() local own = job.owner return 'a' .. i .. own .. 'b' end,
                  inner,
                  function() return 'a' .. (job.tags[i].name) end,
                  function() return job.done .. 'a' end,
                  function() return 'a' .. job.tags end,
                  function() return 'a' .. cjson.decode('{}').owner end,
                  function() return owner:find(i) end,
                  function() return string.rep(owner, 2) end,
                  function() return setmetatable({}, {__concat = function(_, b) return type(b) end}) .. job.done end}
                local texts = {}
                for n, case in ipairs(cases) do texts[n] = select(2, pcall(case)):gsub('^.-:%d+: ', '') end
                return texts""")
        List<String> messages();
    }

    @Test
    void aFailedConcatenationNamesItsOperand() {
        assertThat(fixture.start(Failures.class).messages())
                .containsExactly(
                        "attempt to concatenate field 'owner' (a nil value)",
                        "attempt to concatenate local 'own' (a nil value)",
                        "attempt to concatenate upvalue 'owner' (a nil value)",
                        "attempt to concatenate field 'name' (a nil value)",
                        "attempt to concatenate field 'done' (a boolean value)",
                        "attempt to concatenate field 'tags' (a table value)",
                        "attempt to concatenate field 'owner' (a nil value)",
                        "attempt to index upvalue 'owner' (a nil value)",
                        "bad argument #1 to 'rep' (string expected, got nil)",
                        "boolean");
    }

    record Job(long id, double at, String name) {}

    record Line(long sku, long cents) {}

    @RedisScript
    interface Arguments {
        @Lua("return redis.call('ZADD', KEYS.key, ARGV.score, ARGV.member)")
        long score(@Key String key, @Arg long score, @Arg long member);

        @Lua("return redis.call('ZADD', KEYS.key, unpack(ARGV))")
        long scoreNames(@Key String key, @Arg Map<Long, String> names);

        @Lua("local entry = {ARGV.score, ARGV.member} return redis.call('ZADD', KEYS.key, unpack(entry))")
        long scoreId(@Key String key, @Arg int score, @Arg long member);

        @Lua("return redis.call('ZCOUNT', KEYS.key, 0, ARGV.max)")
        long count(@Key String key, @Arg long max);

        @Lua("local limits = {upper = ARGV.n} return math.max(limits.upper, 0) > 0")
        boolean max(@Arg long n);

        @Lua("return cjson.decode(ARGV.n) > 0")
        boolean decode(@Arg long n);

        @Lua("local function positive(text) return tonumber(text) > 0 end return positive(ARGV.n)")
        boolean parse(@Arg String n);

        @Lua("return tonumber(ARGV.n) ~= nil")
        boolean isNumber(@Arg String n);

        @Lua("return string.format('%d', ARGV.n)")
        String format(@Arg long n);

        @Lua("return #struct.pack('>i8c0', ARGV.n, ARGV.id)")
        long pack(@Arg long n, @Arg long id);

        @Lua("return bit.band(ARGV.n, 1)")
        long lowestBit(@Arg long n);

        @Lua("return cjson.encode({order = {id = tonumber(ARGV.id)}})")
        String encode(@Arg long id);

        @Lua("redis.call('HSET', KEYS.key, cjson.decode(ARGV.job).name, ARGV.job)")
        void index(@Key String key, @Arg @Json Job job);

        @Lua("return 'at:' .. tonumber(ARGV.n)")
        String print(@Arg String n);

        @Lua("return tonumber(ARGV[1]) > loadstring('return 0')()")
        boolean beyondInference(@Arg long n);

        @Lua("return cjson.decode(ARGV.job).id % 2")
        long parity(@Arg @Json Job job);

        @Lua("local sum = 0 for _, line in ipairs(ARGV.lines) do sum = sum + line.cents end return sum")
        long total(@Arg List<Line> lines);

        @Lua("for i = 2, #ARGV, 2 do redis.call('ZADD', KEYS[1], ARGV[i + 1], ARGV[1] .. ARGV[i]) end")
        void scoreAll(@Key String key, @Arg long prefix, @Arg Map<Long, Long> scores);

        @Lua("for i = 1, #ARGV, 2 do redis.call('ZADD', KEYS[1], ARGV[i], ARGV[i + 1]) end")
        void scorePairs(@Key String key, @Arg List<String> scoresAndMembers);

        @Lua("local sum = 0 for _, n in ipairs(ARGV.numbers) do sum = sum + n end return sum > 0")
        boolean sum(@Arg List<String> numbers);
    }

    @Test
    void anArgumentThatWouldBeRoundedIsRefusedBeforeSending() {
        Arguments arguments = fixture.start(Arguments.class);
        String digits = String.valueOf(ID_19);

        assertRefused(() -> arguments.score("k", ID_19, 1), "parameter 'score' is beyond 2^53");
        assertRefused(() -> arguments.scoreNames("k", Map.of(ID_19, "a")), "a key of parameter 'names' is beyond");
        assertRefused(() -> arguments.max(ID_19), "parameter 'n' is beyond 2^53");
        assertRefused(() -> arguments.decode(-ID_19), "parameter 'n' is beyond 2^53");
        assertRefused(() -> arguments.format(ID_19), "parameter 'n' is beyond 2^53");
        assertRefused(() -> arguments.pack(ID_19, 1), "parameter 'n' is beyond 2^53");
        assertRefused(() -> arguments.lowestBit(ID_19), "parameter 'n' is beyond 2^53");
        assertRefused(() -> arguments.parse(digits), "parameter 'n' is beyond 2^53");
        assertRefused(() -> arguments.parse("0.12345678901234567890"), "parameter 'n' has more than 15 digits");
        assertRefused(() -> arguments.sum(List.of("1", digits)), "an element of parameter 'numbers' is beyond");
        assertRefused(() -> arguments.total(List.of(new Line(1, ID_19))), "cents");

        assertRefused(() -> arguments.encode(ID_19), "parameter 'id' is beyond 2^53");
        assertRefused(() -> arguments.print("1798706889.123456"), "parameter 'n' has more than 14 digits");
        assertRefused(() -> arguments.beyondInference(ID_19), "parameter 'n' is beyond 2^53");
        assertRefused(() -> arguments.parity(new Job(ID_19, 1, "a")), "beyond 2^53");
        assertThat(redis.<Long>ask(Jedis::dbSize)).isZero();
    }

    @Test
    void anArgumentThatStaysExactIsSent() {
        Arguments arguments = fixture.start(Arguments.class);
        String digits = String.valueOf(ID_19);

        assertThat(arguments.score("z", 1L << 53, ID_19)).isOne();
        arguments.scoreAll("z", ID_19, Map.of(ID_19, 1L));
        arguments.scorePairs("z", List.of("2", digits + "0"));
        assertThat(arguments.count("z", Long.MAX_VALUE)).isEqualTo(3);
        assertThat(arguments.scoreId("ids", 1, ID_19)).isOne();
        assertThat(arguments.parse(String.valueOf(0.1 + 0.2))).isTrue();
        assertThat(arguments.pack(ID_16, ID_19)).isEqualTo(8 + 19);
        assertThat(arguments.isNumber(digits)).isTrue();
        assertThat(arguments.total(List.of(new Line(ID_19, 5)))).isEqualTo(5);
        assertThat(arguments.parity(new Job(ID_16 + 1, TIME, digits))).isOne();

        arguments.index("jobs", new Job(ID_19, TIME, "a"));
        assertThat(redis.<String>ask(jedis -> jedis.hget("jobs", "a"))).contains(digits);
        assertThat(arguments.encode(ID_16)).isEqualTo("{\"order\":{\"id\":" + ID_16 + "}}");
    }

    @RedisScript
    interface Chunks {
        @Script(source = "return redis.call('RPUSH', KEYS.key, unpack(ARGV))")
        long pushAll(@Key String key, @Arg List<String> values);

        @Script(source = "return table.concat(ARGV.first, ',') .. '|' .. table.concat(ARGV.second, ',')")
        String join(@Arg List<String> first, @Arg List<String> second);

        @Script(source = """
                local all = {#KEYS.keys .. ':' .. #ARGV.first, unpack(ARGV.second)}
                return table.concat({unpack(KEYS.keys)}) .. table.concat(all, ',') .. ARGV.last .. 2 ^#ARGV.second""")
        String unpacked(
                @Key List<String> keys, @Arg List<String> first, @Arg Map<String, String> second, @Arg String last);
    }

    @Test
    void aNamedSpreadMayHaveMoreValuesThanUnpackGives() {
        Chunks chunks = fixture.start(Chunks.class);
        for (int size : new int[] {0, 1, 7_000, 7_001, 20_000}) {
            List<String> values =
                    IntStream.range(0, size).mapToObj(Integer::toString).toList();
            assertThat(chunks.join(values, List.of("a", "b"))).isEqualTo(String.join(",", values) + "|a,b");
        }
    }

    @Test
    void aSpreadThatIsOnlyUnpackedAndCountedIsReadInPlace() {
        Chunks chunks = fixture.start(Chunks.class);
        assertThat(chunks.unpacked(List.of("k", "l"), List.of("x", "y", "z"), Map.of("a", "b"), "!"))
                .isEqualTo("kl2:3,a,b!4");
        assertThat(chunks.unpacked(List.of("k"), List.of(), Map.of(), "!")).isEqualTo("k1:0!1");
    }

    @Test
    void theAdviceOnUnpackWorks() {
        List<String> values = Collections.nCopies(20_001, "x");
        Chunks chunks = fixture.start(Chunks.class);
        String message = catchThrowable(() -> chunks.pushAll("k", values)).getMessage();
        assertThat(message).contains("chunks of 1,000: unpack(");
        String advice = message.replaceAll("(?s).*chunks of 1,000: (unpack\\(.*?\\)\\)).*", "$1");

        String script = "local t = ARGV for i = 1, #t, 1000 do redis.call('RPUSH', KEYS[1], " + advice + ") end";
        redis.run(jedis -> jedis.eval(script, List.of("k"), values));

        assertThat(redis.<Long>ask(jedis -> jedis.llen("k"))).isEqualTo(values.size());
    }

    private static BigDecimal decimal(String text) {
        return new BigDecimal(text);
    }

    private static void assertRefused(ThrowingCallable call, String reason) {
        assertThatThrownBy(call)
                .isInstanceOf(InvalidScriptArgumentException.class)
                .hasMessageContaining(reason)
                .hasMessageNotContaining("123456789");
    }
}
