package io.github.redisscripts.calls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.redisscripts.Arg;
import io.github.redisscripts.InvalidScriptArgumentException;
import io.github.redisscripts.Json;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptFailedException;
import io.github.redisscripts.Status;
import io.github.redisscripts.autoconfigure.Lua;
import io.github.redisscripts.servers.RedisServer;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

/** A number that the caller sent, or that a script returns as a number's text, is exact or refused. */
class NumbersTest extends ContractTest {

    private static final double TIME = 1798706889.123456;
    private static final long ID_16 = 1234567890123456L;
    private static final long ID_19 = 1234567890123456789L;

    record Mixed(double exact, BigDecimal decimal, String text) {}

    sealed interface Sum {
        @Status(0)
        record Measured(double value) implements Sum {}

        @Status(1)
        record Priced(BigDecimal value) implements Sum {}
    }

    @RedisScript
    interface Returns {
        @Lua("return tostring(tonumber(ARGV.a) + tonumber(ARGV.b))")
        double add(@Arg double a, @Arg double b);

        @Lua("return(ARGV.a + ARGV.b)..''")
        double addByConcatenation(@Arg double a, @Arg double b);

        @Lua("return tostring(tonumber(ARGV.a) + tonumber(ARGV.b))")
        BigDecimal addDecimals(@Arg BigDecimal a, @Arg BigDecimal b);

        @Lua("local sum = ARGV.a + ARGV.b return {tostring(sum), tostring(sum), tostring(sum)}")
        Mixed addThreeWays(@Arg double a, @Arg double b);

        @Lua("if ARGV.priced == '1' then return {1, tostring(ARGV.a + 0.2)} end return {0, tostring(ARGV.a + 0.2)}")
        Sum addByStatus(@Arg boolean priced, @Arg double a);

        @Lua("""
                local function text(n) return tostring(n) end
                local function append(to, value) to[#to + 1] = value end
                local thirds = {}
                for i = 1, 2 do append(thirds, text(i / 3)) end
                return thirds""")
        List<Double> thirds();

        @Lua("return tostring(tonumber(redis.call('GET', KEYS.key)))")
        BigDecimal read(@Key String key);

        @Lua("local n = redis.call('INCR', KEYS.key)\nreturn tostring(n)")
        String next(@Key String key);

        @Lua("return redis.call('INCR', KEYS.key)")
        long nextInteger(@Key String key);

        @Lua("return ARGV.a / 0")
        long divide(@Arg int a);

        @Lua("return tostring(ARGV.a / 0)")
        BigDecimal divideDecimal(@Arg int a);

        @Lua("return tostring(ARGV.a / 0)")
        double divideDouble(@Arg int a);
    }

    @Test
    void aReturnedNumberIsExactForItsType() {
        Returns returns = app.start(Returns.class);

        assertThat(returns.add(TIME, 0)).isEqualTo(TIME);
        assertThat(returns.addByConcatenation(TIME, 0.5)).isEqualTo(TIME + 0.5);
        assertThat(returns.thirds()).containsExactly(1 / 3.0, 2 / 3.0);
        assertThat(returns.addThreeWays(0.1, 0.2)).isEqualTo(new Mixed(0.1 + 0.2, decimal("0.3"), "0.3"));
        assertThat(returns.addByStatus(false, 0.1)).isEqualTo(new Sum.Measured(0.1 + 0.2));
        assertThat(returns.addByStatus(true, 0.1)).isEqualTo(new Sum.Priced(decimal("0.3")));
        assertThat(returns.addDecimals(decimal("0.1"), decimal("0.2"))).isEqualTo("0.3");
        assertThat(returns.addDecimals(decimal("10.1"), decimal("-10"))).isEqualTo("0.1");
        assertThat(returns.addDecimals(decimal("9432004532.12"), decimal("-8935755976.26")))
                .isEqualTo("496248555.86");
        assertThat(returns.addDecimals(decimal("1234567890123.45"), BigDecimal.ZERO))
                .isEqualTo("1234567890123.45");
        redis.run(jedis -> jedis.set("n", "1.00000000000001"));
        assertThat(returns.read("n")).isEqualTo("1.00000000000001");
        assertRefused(
                () -> returns.addDecimals(decimal("12345678901234.56"), BigDecimal.ZERO),
                "parameter 'a' has more than 15 digits");

        Random random = new Random(1);
        for (int i = 0; i < 100; i++) {
            double a = Math.scalb(random.nextDouble() - 0.5, random.nextInt(-70, 70));
            assertThat(returns.add(a, a / 7)).isEqualTo(a + a / 7);
            int scale = random.nextInt(9);
            BigDecimal x = BigDecimal.valueOf(random.nextLong(499_999_999_999_999L), scale);
            BigDecimal y = BigDecimal.valueOf(random.nextLong(499_999_999_999_999L), scale);
            assertThat(returns.addDecimals(x, y)).isEqualByComparingTo(x.add(y));
        }
    }

    @Test
    void aNumberThatCannotBeReturnedNamesItsCause() {
        Returns returns = app.start(Returns.class);

        redis.run(jedis -> jedis.set("n", String.valueOf((1L << 53) - 2)));
        assertThat(returns.next("n")).isEqualTo("9007199254740991");
        redis.run(jedis -> jedis.set("n", "301605131024012345"));
        assertThatThrownBy(() -> returns.next("n"))
                .isInstanceOf(ScriptFailedException.class)
                .hasMessageContainingAll("Lua has rounded", "back with GET")
                // Redis 6.2 reports the line that raised the error, not the line that called it.
                .hasMessageContaining(RedisServer.isRedis7() ? "next.lua:2: return tostring(n)" : "next.lua");
        assertUnexpected(() -> returns.nextInteger("n"), "Lua has rounded", "back with GET");

        assertUnexpected(() -> returns.divide(10), "infinity", "division by zero");
        assertUnexpected(() -> returns.divide(-10), "infinity");
        assertUnexpected(() -> returns.divideDecimal(10), "infinity");
        assertThat(returns.divideDouble(-10)).isEqualTo(Double.NEGATIVE_INFINITY);
    }

    @RedisScript
    interface Stores {
        @Lua("redis.call('SET', KEYS.key, 'order:' .. tonumber(ARGV.id) .. string.format(':%s', ARGV.id + 1))")
        void order(@Key String key, @Arg long id);

        @Lua("""
                local function text(n) return tostring(n) end
                redis.call('SET', KEYS.key, text(tonumber(ARGV.a)) .. ' ' .. text(ARGV.a + 0.2) .. ' ' .. text(1 / 3))""")
        void several(@Key String key, @Arg double a);

        @Lua("redis.call('SET', KEYS.key, tostring(ARGV.a + ARGV.b))")
        void addDecimals(@Key String key, @Arg BigDecimal a, @Arg BigDecimal b);

        @Lua("redis.call('SET', KEYS.key, tostring(ARGV.a / 3))")
        void third(@Key String key, @Arg BigDecimal a);

        @Lua("local sum = tostring(ARGV.a + 0.2) redis.call('SET', KEYS.key, sum) return sum")
        double addAndReturn(@Key String key, @Arg double a);

        @Lua("local job = cjson.decode(ARGV.job) redis.call('SET', KEYS.key, job.id .. ' ' .. job.at)")
        void describe(@Key String key, @Arg @Json Job job);

        @Lua("ARGV[1] = tonumber(ARGV[1]) redis.call('SET', KEYS[1], 'at:' .. table.remove(ARGV))")
        void changeArguments(@Key String key, @Arg double at);

        @Lua("""
                local times = {tostring(ARGV.a + 1)}
                table.insert(times, tostring(ARGV.a + 2))
                redis.call('RPUSH', KEYS.key, unpack(times))
                return times""")
        List<Double> pushAndReturn(@Key String key, @Arg double a);

        @Script("plain.lua")
        String plain(@Key String key, @Arg long id, @Arg int count);
    }

    private static final String PLAIN = """
            local stock = redis.call('DECRBY', KEYS[1], tonumber(ARGV[2]))
            for i = 1, ARGV[2] do redis.call('SET', KEYS[1] .. i, ARGV[1] .. ':' .. stock .. ':' .. ARGV[2] / 3) end
            return tostring(redis.call('TTL', KEYS[1]))""";

    @Test
    void storedTextKeepsTheCallersDigitsAndGainsNoNoise() {
        Stores stores = app.file("plain.lua", PLAIN).start(Stores.class);

        stores.order("k", ID_16);
        assertThat(stored("k")).isEqualTo("order:1234567890123456:1234567890123457");
        stores.several("k", 0.1);
        assertThat(stored("k")).isEqualTo("0.1 0.3 0.33333333333333");
        stores.several("k", TIME);
        assertThat(stored("k")).startsWith("1798706889.123456 ");
        stores.changeArguments("k", TIME);
        assertThat(stored("k")).isEqualTo("at:1798706889.123456");
        stores.describe("k", new Job(ID_16, TIME, "a"));
        assertThat(stored("k")).isEqualTo("1234567890123456 1798706889.123456");

        stores.addDecimals("k", decimal("0.1"), decimal("0.2"));
        assertThat(stored("k")).isEqualTo("0.3");
        stores.addDecimals("k", decimal("1000000000000"), decimal("0.01"));
        assertThat(stored("k")).isEqualTo("1000000000000.01");
        stores.third("k", BigDecimal.TEN);
        assertThat(stored("k")).isEqualTo("3.3333333333333");

        // Subtraction brings noise into the 15th digit.
        stores.addDecimals("k", decimal("57531230.12"), decimal("-48621965.7"));
        assertThat(stored("k")).isEqualTo("8909264.42");

        assertThat(stores.addAndReturn("k", 0.1)).isEqualTo(0.1 + 0.2);
        assertThat(stored("k")).isEqualTo("0.3");
        assertThat(stores.pushAndReturn("list", TIME)).containsExactly(TIME + 1, TIME + 2);
        assertThat(redis.<String>ask(jedis -> jedis.lindex("list", 0))).isEqualTo("1798706890.1235");

        assertThat(stores.plain("stock", ID_19, 1)).isEqualTo("-1");
        if (variant != Variant.FUNCTIONS) {
            String sha = (String) redis.ask(jedis -> jedis.eval("return redis.sha1hex(ARGV[1])", 0, PLAIN));
            redis.run(Jedis::scriptFlush);
            stores.plain("stock", ID_19, 1);
            assertThat(redis.<Boolean>ask(jedis -> jedis.scriptExists(sha)))
                    .as("a script that needs no rewriting is sent as it is")
                    .isTrue();
        }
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

        @Lua("return cjson.encode({order = {id = tonumber(ARGV.id)}})")
        String encode(@Arg long id);

        @Lua("local job = cjson.decode(ARGV.job) job.name = 'b' redis.call('SET', KEYS.key, cjson.encode(job))")
        void rename(@Key String key, @Arg @Json Job job);

        @Lua("for _, job in ipairs(cjson.decode(ARGV.jobs)) do redis.call('SET', KEYS.key, cjson.encode(job)) end")
        void split(@Key String key, @Arg String jobs);

        @Lua("redis.call('HSET', KEYS.key, cjson.decode(ARGV.job).name, ARGV.job)")
        void index(@Key String key, @Arg @Json Job job);

        @Lua(
                "local job = cjson.decode(redis.call('GET', KEYS.key)) job.id = tonumber(ARGV.id) return cjson.encode(job)")
        String renumber(@Key String key, @Arg long id);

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
        Arguments arguments = app.start(Arguments.class);
        String digits = String.valueOf(ID_19);

        assertRefused(() -> arguments.score("k", ID_19, 1), "parameter 'score' is beyond 2^53");
        assertRefused(() -> arguments.scoreNames("k", Map.of(ID_19, "a")), "a key of parameter 'names' is beyond");
        assertRefused(() -> arguments.max(ID_19), "parameter 'n' is beyond 2^53");
        assertRefused(() -> arguments.decode(-ID_19), "parameter 'n' is beyond 2^53");
        assertRefused(() -> arguments.format(ID_19), "parameter 'n' is beyond 2^53");
        assertRefused(() -> arguments.parse(digits), "parameter 'n' is beyond 2^53");
        assertRefused(() -> arguments.parse("0.12345678901234567890"), "parameter 'n' has more than 15 digits");
        assertRefused(() -> arguments.sum(List.of("1", digits)), "an element of parameter 'numbers' is beyond");
        assertRefused(() -> arguments.total(List.of(new Line(1, ID_19))), "cents");
        assertRefused(() -> arguments.scoreAll("k", 1, Map.of(1L, ID_19)), "a value of parameter 'scores'");
        assertRefused(() -> arguments.encode(ID_16), "parameter 'id' has more than 14 digits");
        assertRefused(() -> arguments.rename("k", new Job(ID_19, 1, "a")), "parameter 'job' holds a number");
        assertRefused(() -> arguments.rename("k", new Job(ID_16, 1, "a")), "more than 14 digits");
        assertRefused(() -> arguments.rename("k", new Job(1, TIME, "a")), "more than 14 digits");
        assertRefused(() -> arguments.split("k", "[{\"id\": " + ID_16 + "}]"), "more than 14 digits");
        assertRefused(() -> arguments.renumber("k", ID_16), "parameter 'id' has more than 14 digits");
        assertRefused(() -> arguments.beyondInference(ID_19), "parameter 'n' is beyond 2^53");
        assertRefused(() -> arguments.parity(new Job(ID_19, 1, "a")), "beyond 2^53");
        assertThat(redis.<Long>ask(Jedis::dbSize)).isZero();
    }

    @Test
    void anArgumentThatStaysExactIsSent() {
        Arguments arguments = app.start(Arguments.class);
        String digits = String.valueOf(ID_19);

        assertThat(arguments.score("z", 1L << 53, ID_19)).isOne();
        arguments.scoreAll("z", ID_19, Map.of(ID_19, 1L));
        arguments.scorePairs("z", List.of("2", digits + "0"));
        assertThat(arguments.count("z", Long.MAX_VALUE)).isEqualTo(3);
        assertThat(arguments.scoreId("ids", 1, ID_19)).isOne();
        assertThat(arguments.parse(String.valueOf(0.1 + 0.2))).isTrue();
        assertThat(arguments.isNumber(digits)).isTrue();
        assertThat(arguments.total(List.of(new Line(ID_19, 5)))).isEqualTo(5);
        assertThat(arguments.parity(new Job(ID_16 + 1, TIME, digits))).isOne();

        arguments.index("jobs", new Job(ID_19, TIME, "a"));
        assertThat(redis.<String>ask(jedis -> jedis.hget("jobs", "a"))).contains(digits);
        arguments.rename("k", new Job(12345678901234L, 0.5, "\"" + digits));
        assertThat(stored("k")).contains("\"id\":12345678901234");
    }

    @RedisScript
    interface Chunks {
        @Script(source = "return redis.call('RPUSH', KEYS.key, unpack(ARGV))")
        long pushAll(@Key String key, @Arg List<String> values);
    }

    @Test
    void theAdviceOnUnpackWorks() {
        List<String> values = Collections.nCopies(20_001, "x");
        Chunks chunks = app.start(Chunks.class);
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
