package io.github.redisscripts.benchmark;

import static java.util.stream.Collectors.joining;

import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.benchmark.Shape.ByHand;
import io.github.redisscripts.benchmark.Shape.Sending;
import io.github.redisscripts.benchmark.ShapeScripts.Document;
import io.github.redisscripts.benchmark.ShapeScripts.Lookup;
import io.github.redisscripts.benchmark.ShapeScripts.Order;
import io.github.redisscripts.benchmark.ShapeScripts.Row;
import io.github.redisscripts.benchmark.ShapeScripts.Score;
import io.github.redisscripts.benchmark.ShapeScripts.Token;
import io.github.redisscripts.benchmark.ShapeScripts.Usage;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.springframework.data.redis.core.script.RedisScript;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;
import tools.jackson.databind.json.JsonMapper;

/** The rows of {@link ServerTime}, and the data that they read. */
final class Shapes {

    private static final List<String> IDS =
            IntStream.range(0, 1_000).mapToObj(i -> "item-" + i).toList();
    private static final long MILLIS = 1_798_706_889_123L;
    private static final long MICROS = MILLIS * 1_000 + 456;

    private static final String JOB = "{\"id\":4711,\"name\":\"send-mail\",\"to\":\"ann@example.com\",\"attempts\":0,"
            + "\"created\":1798706889123,\"priority\":0.5,\"tags\":[\"mail\",\"welcome\"]}";

    /** 5 KB as JSON. */
    private static final Order ORDER = new Order(
            "ann",
            IntStream.range(0, 125).mapToObj(i -> new Row(IDS.get(i), i, 1_999)).toList());

    private Shapes() {}

    static List<Shape> all() {
        Shape namedRows = array("1,000 named tables", ShapeScripts::namedRows, "ids", ShapeScripts.ROWS, Shapes::rows);
        return List.of(
                integer(
                        "GET and DECRBY, an integer",
                        (scripts, key) -> scripts.deduct(key, 1),
                        "stock",
                        Workload.SCRIPT),
                array(
                        "GET and DECRBY, a tuple",
                        (scripts, key) -> scripts.tuple(key, 1),
                        "stock",
                        ShapeScripts.TUPLE,
                        Shapes::usage),
                integer(
                        "GET and DECRBY, with an include",
                        (scripts, key) -> scripts.deductWithInclude(key, 1),
                        "stock",
                        """
                        local function stock_of(key) return tonumber(redis.call('GET', key)) end
                        if stock_of(KEYS[1]) < tonumber(ARGV[1]) then return -1 end
                        return redis.call('DECRBY', KEYS[1], ARGV[1])"""),
                integer(
                        "a key built from a number",
                        (scripts, key) -> scripts.numberKey(key, 1),
                        "window",
                        ShapeScripts.NUMBER_KEY),
                array(
                        "a small named table",
                        (scripts, key) -> scripts.namedTable(key, 1),
                        "stock",
                        "return {tonumber(redis.call('GET', KEYS[1])), tonumber(ARGV[1])}",
                        Shapes::usage),
                array(
                        "a small RESULT with a double",
                        (scripts, key) -> scripts.result(key, 1),
                        "tokens",
                        """
                        local tokens = tonumber(redis.call('GET', KEYS[1])) - ARGV[1] / 4
                        if tokens < 0 then return {200, 20} end
                        return {0, tostring(tokens)}""",
                        Shapes::token),
                string("a short string", "short"),
                string("nil", "missing"),
                of(
                        "a boolean",
                        ShapeScripts::exists,
                        "stock",
                        RedisScript.of(ShapeScripts.EXISTS, Boolean.class),
                        exists -> exists),
                integer("a failing script", ShapeScripts::failing, "stock", ShapeScripts.FAILING),
                array("1,000 rows by position", ShapeScripts::rows, "ids", ShapeScripts.ROWS, Shapes::rows),
                namedRows,
                namedRows.sentBy(Sending.FUNCTION, "as a function"),
                namedRows.sentBy(Sending.ASYNC, "async"),
                namedRows.sentBy(Sending.PIPELINE, "in a pipeline"),
                array("1,000 named tables, walked", ShapeScripts::walkedRows, "ids", ShapeScripts.ROWS, Shapes::rows),
                array(
                        "1,000 members with scores, as records",
                        ShapeScripts::scores,
                        "board",
                        ShapeScripts.SCORES,
                        Shapes::scores),
                array(
                        "a hash of 1,000 Longs",
                        ShapeScripts::longs,
                        "longs",
                        ShapeScripts.HASH,
                        pairs -> map(pairs, Long::valueOf)),
                array(
                        "a hash of 1,000 Doubles",
                        ShapeScripts::doubles,
                        "doubles",
                        ShapeScripts.HASH,
                        pairs -> map(pairs, Double::valueOf)),
                array("1,000 strings of 2 KB", ShapeScripts::strings, "pages", ShapeScripts.LIST, strings -> strings),
                string("a string of 2 MB", "2mb"),
                array(
                        "a record with a string of 1 MB",
                        ShapeScripts::document,
                        "1mb",
                        ShapeScripts.DOCUMENT,
                        reply -> new Document((String) reply.get(0), (Long) reply.get(1))),
                array(
                        "a RESULT with a string of 1 MB",
                        ShapeScripts::lookUp,
                        "1mb",
                        "return {0, redis.call('GET', KEYS[1])}",
                        reply -> new Lookup.Found((String) reply.get(1))),
                spread(),
                edit("an edit of a small JSON document", "job"),
                edit("an edit of JSON with 100 times in milliseconds", "millis"),
                edit("an edit of JSON with 100 times in microseconds", "micros"),
                edit("an edit of JSON with microseconds, 100 deep", "deep"),
                request());
    }

    static void resetData(Jedis jedis) {
        jedis.flushAll();
        jedis.mset("stock", Long.toString(Workload.STOCK), "tokens", "99.5", "short", "ann@example.com");
        jedis.mset("1mb", "x".repeat(1 << 20), "2mb", "x".repeat(2 << 20));
        jedis.mset("job", JOB, "millis", history(MILLIS), "micros", history(MICROS));
        jedis.set(
                "deep",
                IntStream.range(0, 100)
                        .mapToObj(i -> "{\"at\":" + (MICROS + i) + ",\"cause\":")
                        .collect(joining("", "", "null" + "}".repeat(100))));
        try (Pipeline pipeline = jedis.pipelined()) {
            for (int i = 0; i < IDS.size(); i++) {
                pipeline.rpush("ids", IDS.get(i));
                pipeline.rpush("pages", i + "x".repeat(2_045));
                pipeline.zadd("board", i * 1.5, IDS.get(i));
                pipeline.hset("longs", IDS.get(i), Integer.toString(i * 1_001));
                pipeline.hset("doubles", IDS.get(i), Double.toString(i * 1.25));
            }
        }
    }

    private static String history(long first) {
        return IntStream.range(0, 100)
                .mapToObj(i -> "{\"at\":" + (first + i * 1_001L) + ",\"state\":\"queued\"}")
                .collect(joining(",", "{\"attempts\":0,\"events\":[", "]}"));
    }

    /** The hand-written script gets the argument 1 if it reads one, as the methods do. */
    private static <R> Shape of(
            String name,
            BiFunction<ShapeScripts, String, ScriptCall<?>> method,
            String key,
            RedisScript<R> script,
            Function<R, ?> conversion) {
        List<String> arguments = script.getScriptAsString().contains("ARGV") ? List.of("1") : List.of();
        return new Shape(
                name,
                Sending.BLOCKING,
                scripts -> method.apply(scripts, key),
                new ByHand<>(script, () -> List.of(key), () -> arguments, conversion));
    }

    private static Shape integer(
            String name, BiFunction<ShapeScripts, String, ScriptCall<?>> method, String key, String lua) {
        return of(name, method, key, RedisScript.of(lua, Long.class), integer -> integer);
    }

    private static Shape array(
            String name,
            BiFunction<ShapeScripts, String, ScriptCall<?>> method,
            String key,
            String lua,
            Function<List<?>, ?> conversion) {
        return of(name, method, key, RedisScript.of(lua, List.class), conversion::apply);
    }

    private static Shape string(String name, String key) {
        return of(
                name, ShapeScripts::string, key, RedisScript.of(ShapeScripts.GET, String.class), Optional::ofNullable);
    }

    private static Shape edit(String name, String document) {
        return integer(name, (scripts, key) -> scripts.editJson(key, 1), document, ShapeScripts.EDIT_JSON);
    }

    private static Shape spread() {
        RedisScript<Long> script = RedisScript.of("return redis.call('SADD', KEYS[1], unpack(ARGV))", Long.class);
        return new Shape(
                "a spread of 1,000 into unpack",
                Sending.BLOCKING,
                scripts -> scripts.addAll("set", IDS),
                new ByHand<>(script, () -> List.of("set"), () -> IDS, added -> added));
    }

    /** The hand-written receipt does not compare the request with the first one. */
    private static Shape request() {
        JsonMapper mapper = JsonMapper.shared();
        RedisScript<Long> script = RedisScript.of("""
                local earlier = redis.call('GET', KEYS[2])
                if earlier then return tonumber(earlier) end
                redis.call('SET', KEYS[1], ARGV[1])
                redis.call('SET', KEYS[2], '1', 'EX', '86400')
                return 1""", Long.class);
        return new Shape(
                "a @RequestId request with 5 KB of @Json",
                Sending.BLOCKING,
                scripts -> scripts.place(UUID.randomUUID(), "order", ORDER),
                new ByHand<>(
                        script,
                        () -> List.of("order", "receipt:" + UUID.randomUUID()),
                        () -> List.of(mapper.writeValueAsString(ORDER)),
                        done -> done));
    }

    private static Usage usage(List<?> reply) {
        return new Usage((Long) reply.get(0), (Long) reply.get(1));
    }

    private static Token token(List<?> reply) {
        return (Long) reply.get(0) == 0
                ? new Token.Granted(Double.parseDouble((String) reply.get(1)))
                : new Token.Refused((Long) reply.get(1));
    }

    private static List<Row> rows(List<?> reply) {
        List<Row> rows = new ArrayList<>(reply.size());
        for (Object element : reply) {
            List<?> row = (List<?>) element;
            rows.add(new Row((String) row.get(0), (Long) row.get(1), (Long) row.get(2)));
        }
        return rows;
    }

    private static List<Score> scores(List<?> pairs) {
        List<Score> scores = new ArrayList<>(pairs.size() / 2);
        for (int i = 0; i < pairs.size(); i += 2) {
            scores.add(new Score((String) pairs.get(i), Double.parseDouble((String) pairs.get(i + 1))));
        }
        return scores;
    }

    private static <V> Map<String, V> map(List<?> pairs, Function<String, V> parse) {
        Map<String, V> map = new LinkedHashMap<>(pairs.size());
        for (int i = 0; i < pairs.size(); i += 2) {
            map.put((String) pairs.get(i), parse.apply((String) pairs.get(i + 1)));
        }
        return map;
    }
}
