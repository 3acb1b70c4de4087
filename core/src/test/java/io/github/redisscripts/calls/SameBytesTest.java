package io.github.redisscripts.calls;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptFailedException;
import io.github.redisscripts.UnexpectedReplyException;
import io.github.redisscripts.servers.RedisServer;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;

/** Runs generated scripts under several signatures and by plain EVAL, and compares what they store. */
class SameBytesTest {

    private static final int CASES = 160;

    /** Each makes a text of x. */
    private static final List<String> WRITERS = List.of(
            "tostring(x)",
            "'k:' .. x",
            "x .. ':' .. a % 7 .. ':' .. x",
            "(function(...) return'<'..(...) end)(x)",
            "text(x)",
            "select(2, pcall(tostring, x))",
            "string.format('%s|%%s|%5.1f|%q', x, b, x)",
            "string.format('%s %s', unpack({x, 'e+'}))",
            "string.format('%.17g', x)",
            "string.format(('%s '):rep(2) .. '%.5f', 'n', x, x)",
            "('%-30s|'):format(x):gsub(' ', '')",
            "(ARGV[4] .. '%s'):format(x)",
            "format('%s', x)",
            "string[ARGV[4]]('%s', x)",
            "table.concat({1.5, x, 'e+'}, ',')",
            "table.concat({x, 'a', 'b', {}}, x, 2, 3)",
            "join({x})",
            "cjson.encode(x)",
            "cjson.encode({id = x, note = '2e+15 \"e+\" 1.5e+18', list = {1, {x}, false}, none = cjson.null, empty = {}})",
            "cjson.encode({[x] = 1, name = 'n'}):gsub(',?\"name\":\"n\",?', '')",
            "cjson.encode({'~1', x, '~~2', {['~3'] = 'a\"~4'}})",
            "(function(t) return cjson.encode({t, t}) .. type(t[1]) end)({x})",
            "string.gsub('order:{id}', '{id}', x)",
            "string.gsub('{id}:{none}', '{(%a+)}', {id = x})",
            "('{id}'):gsub('{(%a+)}', function() return x, 1 end)",
            "string.gsub('a:a:a', 'a', (function() return x, 2 end)())",
            "select(2, pcall(string.gsub, 'a', 'a', {a = x}))",
            "string.sub(x, 1) .. ':' .. string.lower(x) .. ':' .. string.rep(x, 1)",
            "string.match(x, '.*') .. ':' .. string.gmatch(x, '.*')()",
            "select(2, string.find('' .. x, x, 1, true)) == string.len(x) and '' .. x",
            "own.find({}, x) .. own:find(x) .. ('' .. x):find(x, 1, true)",
            "redis.sha1hex(x) == redis.sha1hex('' .. x) and '' .. x",
            "string.sub(struct.pack('Bc0', 1.5, x), 2)",
            "struct.pack(unpack({'c0', x}))",
            "select(2, pcall(function() error(x) end)):gsub('.* ', '')",
            "cjson.encode({x, nil, 0.1 + 0.2})",
            "json.encode(setmetatable({at = x}, {__index = function() return 1e15 end}))",
            "(function(library) return library.encode({x}) end)(cjson)",
            "(function(tostring, cjson) return tostring(x) .. cjson.encode(x) end)(type, {encode = type})",
            "own:format(x) .. own.concat(own, x)",
            "tostring(setmetatable({}, {__tostring = function() return 'at ' .. x end}))");

    private static final List<String> NUMBERS = List.of(
            "a",
            "-a",
            "a + 1",
            "a * 1000",
            "a + b",
            "-a - b",
            "a / 100",
            "a / 3",
            "b",
            "b * 1e12",
            "-b * 0",
            "b + 0.2",
            "2^53",
            "-2^53 - 2",
            "1e14",
            "1e12 + 0.01",
            "1e14 - 0.5",
            "a * 1e20");

    private static final String HEAD = """
            local case, a, b = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])
            local text, format, join, json = tostring, string.format, table.concat, cjson
            local own = {format = function(self, n) return type(n) end, find = function(self, n) return type(n) end}
            function own.concat(self, n) return type(n) end
            local x, written
            """;

    // A number that is given to a command is exact, so the test can tell what its text should be.
    private static final String TAIL = """
            redis.call('RPUSH', KEYS[1], x, string.format('%.14g', x), written)
            return case % 2 == 0 and written or x""";

    @RedisScript(unchecked = "reply-shape")
    interface Signatures {
        @Script("generated")
        Object plain(@Key String key, @Arg int which, @Arg long a, @Arg double b, @Arg String name);

        @Script("generated")
        double fractional(@Key String key, @Arg long which, @Arg double a, @Arg double b, @Arg String name);

        @Script("generated")
        BigDecimal decimal(@Key String key, @Arg short which, @Arg BigDecimal a, @Arg BigDecimal b, @Arg String name);

        @Script(value = "generated", exactlyOnce = true)
        String texts(@Key String key, @Arg List<String> all);

        @Script(value = "generated", unchecked = "exact-numbers")
        BigDecimal unchecked(@Key String key, @Arg int which, @Arg long a, @Arg double b, @Arg String name);
    }

    private final RedisServer redis = RedisServer.shared();
    private final String key = UUID.randomUUID().toString();

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void everySignatureStoresEvalsBytesWithTheRulesDigits(int seed) {
        Random random = new Random(seed);
        List<String> writers = new ArrayList<>();
        StringBuilder lua = new StringBuilder(HEAD);
        for (int i = 0; i < CASES; i++) {
            writers.add(WRITERS.get(i % WRITERS.size()));
            String number = NUMBERS.get(random.nextInt(NUMBERS.size()));
            lua.append("if case == %d then x = %s written = %s end\n".formatted(i, number, writers.get(i)));
        }
        String script = lua + TAIL;
        int gained = 0;
        int refused = 0;
        try (Scripts fixture = new Scripts().on(redis).file("generated.lua", script);
                Jedis jedis = redis.connect()) {
            if (seed == 3 && RedisServer.isRedis7()) {
                fixture.mode("function");
            }
            Signatures methods = fixture.start(Signatures.class);
            for (int i = 0; i < CASES; i++) {
                int which = i;
                long a = random.nextLong(-(1L << 53), 1L << 53) >> random.nextInt(20);
                BigDecimal b = BigDecimal.valueOf(random.nextInt(100_000), 2);
                List<String> arguments = List.of(which + "", a + "", b.toString(), "format");
                String what = writers.get(i) + " for " + arguments;

                List<String> eval = storedBy(jedis, () -> jedis.eval(script, List.of(key), arguments));
                assertThat(storedBy(jedis, () -> methods.unchecked(key, which, a, b.doubleValue(), "format")))
                        .as(what)
                        .isEqualTo(eval);

                List<String> expected = underTheRule(eval, writers.get(i));
                gained += expected.size() == 3 && !expected.equals(eval) ? 1 : 0;
                refused += expected.size() == 3 ? 0 : 1;
                for (Runnable call : List.<Runnable>of(
                        () -> methods.plain(key, which, a, b.doubleValue(), "format"),
                        () -> methods.fractional(key, which, (double) a, b.doubleValue(), "format"),
                        () -> methods.decimal(key, (short) which, BigDecimal.valueOf(a), b, "format"),
                        () -> methods.texts(key, arguments))) {
                    assertThat(storedBy(jedis, call)).as(what).isEqualTo(expected);
                }
            }
        }
        assertThat(List.of(gained, refused, CASES - gained - refused)).allMatch(count -> count > 0);
    }

    private List<String> storedBy(Jedis jedis, Runnable call) {
        jedis.del(key);
        try {
            call.run();
        } catch (UnexpectedReplyException ex) {
            // Not every signature can take the reply. The script has run all the same.
        } catch (ScriptFailedException ex) {
            assertThat(ex).hasMessageContaining("cjson.encode would write a number of 2^53 or more");
        }
        return jedis.lrange(key, 0, -1);
    }

    private static List<String> underTheRule(List<String> eval, String writer) {
        BigDecimal exact = new BigDecimal(Double.parseDouble(eval.get(0)));
        double size = exact.abs().doubleValue();
        if (size >= 0x1p53 && writer.contains("encode(") && !writer.contains("encode = type")) {
            return List.of();
        }
        if (size > 0x1p53 || size < 1e12 || writer.contains("%.17g")) {
            return eval;
        }
        BigDecimal kept = size < 1e14
                ? exact.round(new MathContext(15, RoundingMode.HALF_EVEN))
                : exact.setScale(0, RoundingMode.HALF_EVEN);
        // The digits that %f has written are the script's own choice.
        String luas = Pattern.quote(eval.get(1)) + "(?!\\.?\\d)";
        String written = eval.get(2).replaceAll(luas, kept.stripTrailingZeros().toPlainString());
        return List.of(eval.get(0), eval.get(1), written);
    }
}
