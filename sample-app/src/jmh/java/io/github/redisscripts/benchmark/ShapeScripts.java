package io.github.redisscripts.benchmark;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Json;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.Status;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** The library's side of each {@link Shape}. A constant is Lua that the hand-written side runs too. */
@RedisScript(unchecked = {"unused", "missing-value", "reply-shape", "undeclared-key"})
interface ShapeScripts {

    String TUPLE = """
            local stock = tonumber(redis.call('GET', KEYS[1]))
            if stock < tonumber(ARGV[1]) then return {stock, 0} end
            return {redis.call('DECRBY', KEYS[1], ARGV[1]), tonumber(ARGV[1])}""";

    String NUMBER_KEY = """
            local key = 'window:' .. math.floor(tonumber(ARGV[1]) / 60)
            local count = redis.call('INCR', key)
            redis.call('EXPIRE', key, '60')
            return count""";

    /** Takes the Lua of one row. */
    String ROWS_BEFORE = "local rows = {} for i, id in ipairs(redis.call('LRANGE', KEYS[1], 0, -1)) do rows[i] = ";

    String ROWS = ROWS_BEFORE + "{id, i, 100} end return rows";
    String SCORES = "return redis.call('ZRANGE', KEYS[1], 0, -1, 'WITHSCORES')";
    String HASH = "return redis.call('HGETALL', KEYS[1])";
    String LIST = "return redis.call('LRANGE', KEYS[1], 0, -1)";
    String GET = "return redis.call('GET', KEYS[1])";
    String EXISTS = "return redis.call('EXISTS', KEYS[1]) == 1";
    String DOCUMENT = "return {redis.call('GET', KEYS[1]), 7}";
    String FAILING = "return redis.call('LLEN', KEYS[1]) + 1";

    String EDIT_JSON = """
            local job = cjson.decode(redis.call('GET', KEYS[1]))
            job.attempts = tonumber(ARGV[1])
            redis.call('SET', KEYS[1] .. ':edited', cjson.encode(job))
            return 1""";

    @Script("deduct")
    ScriptCall<Long> deduct(@Key String key, @Arg int quantity);

    @Script("deduct-with-include")
    ScriptCall<Long> deductWithInclude(@Key String key, @Arg int quantity);

    @Script(source = TUPLE)
    ScriptCall<Usage> tuple(@Key String key, @Arg int quantity);

    @Script(source = NUMBER_KEY)
    ScriptCall<Long> numberKey(@Key String key, @Arg int seconds);

    @Script(source = "return {left = tonumber(redis.call('GET', KEYS.key)), spent = tonumber(ARGV.spent)}")
    ScriptCall<Usage> namedTable(@Key String key, @Arg int spent);

    @Script(source = """
            local tokens = tonumber(redis.call('GET', KEYS.key)) - ARGV.cost / 4
            if tokens < 0 then return RESULT.Refused{waitMillis = 20} end
            return RESULT.Granted{tokens = tokens}""")
    ScriptCall<Token> result(@Key String key, @Arg int cost);

    @Script(source = ROWS)
    ScriptCall<List<Row>> rows(@Key String key);

    @Script(source = ROWS_BEFORE + "{id = id, rank = i, cents = 100} end return rows")
    ScriptCall<List<Row>> namedRows(@Key String key);

    /** The link is never made, but it keeps the library from proving that the reply has no cycle. */
    @Script(
            source = ROWS_BEFORE
                    + "{id = id, rank = i, cents = 100} end if #rows == 0 then rows[1] = rows end return rows")
    ScriptCall<List<Row>> walkedRows(@Key String key);

    @Script(source = SCORES)
    ScriptCall<List<Score>> scores(@Key String key);

    @Script(source = HASH)
    ScriptCall<Map<String, Long>> longs(@Key String key);

    @Script(source = HASH)
    ScriptCall<Map<String, Double>> doubles(@Key String key);

    @Script(source = LIST)
    ScriptCall<List<String>> strings(@Key String key);

    @Script(source = GET)
    ScriptCall<Optional<String>> string(@Key String key);

    @Script(source = EXISTS)
    ScriptCall<Boolean> exists(@Key String key);

    @Script(source = DOCUMENT)
    ScriptCall<Document> document(@Key String key);

    @Script(source = "return RESULT.Found{text = redis.call('GET', KEYS.key)}")
    ScriptCall<Lookup> lookUp(@Key String key);

    @Script(source = FAILING)
    ScriptCall<Long> failing(@Key String key);

    @Script(source = "return redis.call('SADD', KEYS.key, unpack(ARGV.all))")
    ScriptCall<Long> addAll(@Key String key, @Arg List<String> all);

    @Script(source = EDIT_JSON)
    ScriptCall<Long> editJson(@Key String key, @Arg int attempts);

    @Script(source = "redis.call('SET', KEYS.key, ARGV.order) return 1")
    ScriptCall<Long> place(@RequestId("place") UUID id, @Key String key, @Arg @Json Order order);

    record Usage(long left, long spent) {}

    record Row(String id, long rank, long cents) {}

    record Score(String player, double points) {}

    record Document(String text, long version) {}

    record Order(String customer, List<Row> lines) {}

    sealed interface Token {
        @Status(0)
        record Granted(double tokens) implements Token {}

        @Status(200)
        record Refused(long waitMillis) implements Token {}
    }

    sealed interface Lookup {
        @Status(0)
        record Found(String text) implements Lookup {}

        @Status(200)
        record Missing() implements Lookup {}
    }
}
