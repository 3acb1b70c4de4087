package io.github.redisscripts.calls;

import static io.github.redisscripts.servers.RedisServer.assumeRedis7;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptFailedException;
import io.github.redisscripts.UnexpectedReplyException;
import io.github.redisscripts.internal.lua.Bytes;
import io.github.redisscripts.scripts.Lua;
import io.github.redisscripts.servers.RedisServer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisDataException;

/**
 * Generated Lua values. Where plain {@code EVAL} loses nothing, the library agrees with it. {@code -Dreplies.values}
 * sets how many.
 */
@ParameterizedClass
@ValueSource(strings = {"script", "function"})
class SameAsEvalTest {

    private static final int VALUES = Integer.getInteger("replies.values", 150);
    private static final String RUN = "redis.call('INCR', KEYS[1]) return loadstring(ARGV[1])()";

    /** The values that {@code EVAL} delivers whole. */
    private static final List<String> SCALARS = Stream.of(
                    "nil",
                    "true",
                    "false",
                    "0",
                    "1",
                    "-7",
                    "127",
                    "128",
                    "2^53 - 1",
                    "-2^40",
                    "''",
                    "'1'",
                    "'OK'",
                    "'text'",
                    "'\\0\\1\\r\\n'",
                    "'\\195\\169'",
                    "'\\193\\255'",
                    "'\\128'",
                    "string.rep('x', 70000)",
                    "string.rep('\\195\\169', 2000)",
                    "cjson.null",
                    "function() end",
                    "{}",
                    "{ok = 'FINE'}",
                    "{err = 'E broke'}",
                    "{err = 'E broke', 1}",
                    "{double = 1.5}",
                    "{big_number = '12'}",
                    "{verbatim_string = {format = 'txt', string = 'a'}}",
                    "{set = {a = true}}",
                    "{0, false, true, string.rep('x', 200)}",
                    "{2^53 - 1, string.rep('x', 200)}",
                    "{{err = 'E broke'}, string.rep('x', 200)}")
            // Redis 6.2 does not know these two forms.
            .filter(value -> RedisServer.isRedis7() || !value.matches(".*(big_number|verbatim_string).*"))
            .toList();

    @AutoClose
    private final Scripts fixture = new Scripts().on(RedisServer.shared());

    private final String mode;
    private final String key = UUID.randomUUID().toString();
    private Any any;

    SameAsEvalTest(String mode) {
        this.mode = mode;
    }

    @RedisScript
    interface Any {
        @Lua(RUN)
        @Nullable Object object(@Key String key, @Arg String lua);

        @Script("object")
        @Nullable Object once(@RequestId("once") String id, @Key String key, @Arg String lua);

        @Script("object")
        @Nullable Long number(@Key String key, @Arg String lua);

        @Script("object")
        boolean truth(@Key String key, @Arg String lua);

        @Script("object")
        byte @Nullable [] bytes(@Key String key, @Arg String lua);

        @Script("object")
        @Nullable String text(@Key String key, @Arg String lua);

        @Script("object")
        Map<String, @Nullable Object> names(@Key String key, @Arg String lua);

        @Script("object")
        Map<String, @Nullable Object> namesOnce(@RequestId("names") String id, @Key String key, @Arg String lua);

        @Script("object")
        CompletableFuture<Object> later(@Key String key, @Arg String lua);
    }

    @BeforeEach
    void start() {
        if (mode.equals("function")) {
            assumeRedis7("Function mode");
        }
        any = fixture.mode(mode).start(Any.class);
    }

    private static String anyValue(Random random, int depth) {
        if (depth == 0 || random.nextInt(3) == 0) {
            return SCALARS.get(random.nextInt(SCALARS.size()));
        }
        return Stream.generate(() -> anyValue(random, depth - 1))
                .filter(element -> !element.equals("nil"))
                .limit(1 + random.nextInt(4))
                .collect(joining(", ", "{", "}"));
    }

    /** Strings as lists of their bytes, which compare by value. */
    private static Object comparable(Object value) {
        if (value instanceof JedisDataException error) {
            throw error;
        } else if (value instanceof List<?> elements) {
            return elements.stream().map(SameAsEvalTest::comparable).toList();
        }
        return value instanceof String text
                ? ByteBuffer.wrap(text.getBytes(UTF_8))
                : value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
    }

    private static Object outcome(Supplier<Object> call) {
        try {
            return comparable(call.get());
        } catch (ScriptFailedException ex) {
            return "failed: " + ex.getError();
        } catch (JedisDataException ex) {
            return "failed: " + ex.getMessage();
        } catch (UnexpectedReplyException ex) {
            return "does not fit";
        }
    }

    private static Object eval(Jedis redis, String lua) {
        return outcome(() -> redis.eval(lua.getBytes(UTF_8)));
    }

    @Test
    void objectGetsWhatEvalDeliversAndSoDoesAReplay() {
        Random random = new Random(24);
        try (Jedis redis = RedisServer.shared().connect()) {
            for (int i = 0; i < VALUES; i++) {
                String id = "id" + i;
                String lua = "return " + (i < SCALARS.size() ? SCALARS.get(i) : anyValue(random, 3));
                Object delivered = eval(redis, lua);

                assertThat(outcome(() -> any.object(key, lua))).as(lua).isEqualTo(delivered);
                assertThat(outcome(() -> any.once(id, key, lua))).as(lua).isEqualTo(delivered);
                assertThat(outcome(() -> any.once(id, key, lua)))
                        .as("replay of %s", lua)
                        .isEqualTo(delivered);
            }
            assertThat(redis.get(key)).isEqualTo(Integer.toString(2 * VALUES));
        }
    }

    @Test
    void scalarTypesGetWhatEvalDelivers() {
        try (Jedis redis = RedisServer.shared().connect()) {
            for (String value : SCALARS) {
                String lua = "return " + value;
                Object delivered = eval(redis, lua);
                String text = delivered instanceof ByteBuffer bytes
                        ? ISO_8859_1.decode(bytes.duplicate()).toString()
                        : String.valueOf(delivered);
                boolean passes = delivered == null || delivered instanceof String;
                Object bytes = delivered instanceof Long ? comparable(text) : delivered;

                assertThat(outcome(() -> any.number(key, lua)))
                        .as(lua)
                        .isEqualTo(passes ? delivered : text.matches("-?[0-9]+") ? Long.valueOf(text) : "does not fit");
                assertThat(outcome(() -> any.truth(key, lua)))
                        .as(lua)
                        .isEqualTo(
                                delivered instanceof String
                                        ? delivered
                                        : text.matches("null|0|1|OK") ? text.matches("1|OK") : "does not fit");
                assertThat(outcome(() -> any.bytes(key, lua)))
                        .as(lua)
                        .isEqualTo(delivered instanceof List ? "does not fit" : bytes);
                assertThat(outcome(() -> any.text(key, lua)))
                        .as(lua)
                        .isEqualTo(
                                delivered instanceof List || value.matches("'\\\\(193|128).*")
                                        ? "does not fit"
                                        : bytes);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"3.99, 3.99", "-0.5, -0.5", "1e-7, 1e-07", "1/3, 0.33333333333333", "1e12 + 0.25, 1000000000000.25"})
    void fractionIsTextOrAnError(String fraction, String text) {
        String lua = "return " + fraction;

        assertThat(any.text(key, lua)).isEqualTo(text);
        assertThat(any.bytes(key, lua)).asString(UTF_8).isEqualTo(text);
        assertThat(outcome(() -> any.number(key, lua))).isEqualTo("does not fit");
        assertThat(outcome(() -> any.truth(key, lua))).isEqualTo("does not fit");
    }

    private static Object anyData(Random random, int depth) {
        return switch (random.nextInt(depth == 0 ? 4 : 6)) {
            case 0 -> random.nextBoolean();
            case 1 -> random.nextLong() >> (11 + random.nextInt(53));
            case 2 -> (random.nextInt(1 << 20) + 0.1 + random.nextDouble() / 2) / Math.pow(2, random.nextInt(60));
            case 3 -> "é".repeat(random.nextInt(40));
            case 4 ->
                Stream.generate(() -> anyData(random, depth - 1))
                        .limit(random.nextInt(20))
                        .toList();
            default -> anyNames(random, depth - 1);
        };
    }

    /** Has one name that is no word of Redis's, since a table of only ok or err keeps its meaning. */
    private static Map<String, Object> anyNames(Random random, int depth) {
        Map<String, Object> names = new HashMap<>(Map.of("id", anyData(random, depth)));
        for (String name : List.of("ok", "map", "set", "double", "größe", "1")) {
            if (random.nextInt(3) == 0) {
                names.put(name, anyData(random, depth));
            }
        }
        return names;
    }

    private static String luaOf(Object data) {
        if (data instanceof Map<?, ?> names) {
            return names.entrySet().stream()
                    .map(name -> "[" + luaOf(name.getKey()) + "] = " + luaOf(name.getValue()))
                    .collect(joining(", ", "{", "}"));
        } else if (data instanceof List<?> elements) {
            return elements.stream().map(SameAsEvalTest::luaOf).collect(joining(", ", "{", "}"));
        }
        return data instanceof String ? "'" + data + "'" : data.toString();
    }

    @Test
    void tableWithNamesComesBackExactly() {
        Random random = new Random(25);
        for (int i = 0; i < VALUES / 2; i++) {
            Map<String, Object> names = anyNames(random, 3);
            String lua = "return " + luaOf(names);

            assertThat(any.names(key, lua)).isEqualTo(names);
            assertThat(any.namesOnce("id" + i, key, lua)).isEqualTo(names);
            assertThat(any.namesOnce("id" + i, key, lua)).as("the replay").isEqualTo(names);
        }
    }

    @Test
    void noTextOfAnErrorDisturbsAnotherCall() {
        List<String> pieces = List.of(
                "\r\n",
                "\n",
                "\r",
                "\0",
                "+44",
                ":1",
                "$3",
                "*2",
                "-",
                "NOSCRIPT ",
                "MOVED 1 127.0.0.1:1",
                " script: a, on @x",
                "é");
        List<String> ways = List.of("error(%s, 0)", "error({err = %s})", "return {err = %s}", "return {1, {err = %s}}");
        Random random = new Random(26);
        Map<CompletableFuture<Object>, String> errors = new HashMap<>();
        List<CompletableFuture<Object>> others = new ArrayList<>();
        for (int i = 0; i < VALUES; i++) {
            String text = Stream.generate(() -> pieces.get(random.nextInt(pieces.size())))
                    .limit(1 + random.nextInt(5))
                    .collect(joining());
            errors.put(any.later(key, ways.get(i % ways.size()).formatted(Bytes.quoted(text))), text);
            others.add(any.later(key, "return " + i));
        }

        errors.forEach((call, text) -> assertThat(catchThrowable(call::join).getCause())
                .isInstanceOfSatisfying(
                        ScriptFailedException.class,
                        failure -> assertThat(failure.getError()).isEqualTo(text)));
        assertThat(others)
                .map(CompletableFuture::join)
                .containsExactlyElementsOf(LongStream.range(0, VALUES).boxed().toList());
        assertThat(RedisServer.shared().<String>ask(redis -> redis.get(key))).isEqualTo(Integer.toString(2 * VALUES));
    }
}
