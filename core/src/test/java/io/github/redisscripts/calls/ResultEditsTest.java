package io.github.redisscripts.calls;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.Json;
import io.github.redisscripts.Key;
import io.github.redisscripts.OnStatus;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Reply;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.Script;
import io.github.redisscripts.Status;
import io.github.redisscripts.servers.RedisServer;
import java.lang.reflect.Method;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.util.ReflectionUtils;

/** A request runs under one result type, and is repeated under an edit of it. */
@SuppressWarnings("SameNameButDifferent") // Each version has its own types.
class ResultEditsTest {

    private static final String COUNT = "redis.call('INCR', KEYS.key) ";
    private static final String NAMED = COUNT + "return {left = 9, spent = 1}";
    private static final String LISTED = COUNT + "return {9, 1}";
    private static final String JSON = COUNT + "return cjson.encode({left = 9, spent = 1})";
    private static final String REFUSED = "another result type";

    record Usage(long left, long spent) {}

    record Reordered(long spent, long left) {}

    record Extended(Optional<String> note, long left, long spent) {}

    record Required(long left, long spent, boolean free) {}

    record Renamed(long left, @Nullable Long used) {}

    record Retyped(long left, String spent) {}

    record Nest(Usage usage, long id) {}

    record NestReordered(long id, Usage usage) {}

    record NestReorderedInside(Reordered usage, long id) {}

    enum Colour {
        RED
    }

    enum Shade {
        BLUE,
        RED
    }

    sealed interface Payment {
        @Status(0)
        record Paid(long left, long spent) implements Payment {}

        @Status(200)
        record Declined(long left, long spent) implements Payment {}
    }

    sealed interface Charge {
        @Status(0)
        record Charged(long spent, long left, Optional<String> note) implements Charge {}

        @Status(200)
        record Declined(long left, long spent) implements Charge {}
    }

    sealed interface Swapped {
        @Status(200)
        record Paid(long left, long spent) implements Swapped {}

        @Status(0)
        record Refused(long left, long spent) implements Swapped {}
    }

    static class Low extends RuntimeException {
        Low(String wallet, long left) {
            super(wallet + " has " + left);
        }
    }

    static class Lower extends RuntimeException {
        Lower(String wallet, long left) {
            super(wallet + " has " + left);
        }

        Lower(long needed, long left) {
            super(needed + " needed, and " + left + " left");
        }
    }

    /** A scope belongs to one script in an application, so each version is an application of its own. */
    @RedisScript
    interface Before {
        @Script(source = NAMED)
        Usage named(@RequestId("named") String id, @Key String key);

        @Script(source = LISTED)
        Usage listed(@RequestId("listed") String id, @Key String key);

        @Script(source = JSON)
        @Json
        Usage json(@RequestId("json") String id, @Key String key);

        @Script(source = COUNT + "return {id = 3, usage = {9, 1}}")
        Nest nest(@RequestId("nest") String id, @Key String key);

        @Script(source = COUNT + "return 'RED'")
        Colour colour(@RequestId("colour") String id, @Key String key);

        @Script(source = COUNT + "return RESULT.Paid{left = 9, spent = 1}")
        Payment pay(@RequestId("pay") String id, @Key String key);

        @Script(source = COUNT + "return {200, '7', 9}")
        @OnStatus(code = 200, raise = Low.class)
        void low(@RequestId("low") String id, @Key String key);

        @Script(source = COUNT + "if KEYS.key == '' then return RESULT.Low{wallet = 'a', left = 1} end return 0 - #{1}")
        @OnStatus(code = -1, raise = Low.class)
        long balance(@RequestId("balance") String id, @Key String key);
    }

    private static final String AGAIN = COUNT + "return loadstring('')()";

    @RedisScript
    interface After {
        @Script(source = AGAIN)
        Reordered namedReordered(@RequestId("named") String id, @Key String key);

        @Script(source = AGAIN)
        Extended namedExtended(@RequestId("named") String id, @Key String key);

        @Script(source = AGAIN)
        Required namedRequired(@RequestId("named") String id, @Key String key);

        @Script(source = AGAIN)
        Renamed namedRenamed(@RequestId("named") String id, @Key String key);

        @Script(source = AGAIN)
        Retyped namedRetyped(@RequestId("named") String id, @Key String key);

        @Script(source = AGAIN)
        Reordered listedReordered(@RequestId("listed") String id, @Key String key);

        @Script(source = AGAIN)
        @Json
        Reordered jsonReordered(@RequestId("json") String id, @Key String key);

        @Script(source = AGAIN)
        @Json
        Renamed jsonRenamed(@RequestId("json") String id, @Key String key);

        @Script(source = AGAIN)
        NestReordered nestOutside(@RequestId("nest") String id, @Key String key);

        @Script(source = AGAIN)
        NestReorderedInside nestInside(@RequestId("nest") String id, @Key String key);

        @Script(source = AGAIN)
        Shade colourRenamed(@RequestId("colour") String id, @Key String key);

        @Script(source = AGAIN)
        Charge payRenamed(@RequestId("pay") String id, @Key String key);

        @Script(source = AGAIN)
        Swapped paySwapped(@RequestId("pay") String id, @Key String key);

        @Script(source = AGAIN, reply = Reply.BARE)
        @OnStatus(code = 200, raise = Lower.class)
        void lowExtended(@RequestId("low") String id, @Key String key);

        @Script(source = AGAIN, reply = Reply.BARE)
        @OnStatus(code = -1, raise = Low.class)
        long balanceAsCode(@RequestId("balance") String id, @Key String key);
    }

    @AutoClose
    private static final Scripts FIRST = new Scripts().on(RedisServer.shared());

    @AutoClose
    private static final Scripts SECOND = new Scripts().on(RedisServer.shared());

    private static final Before BEFORE = FIRST.start(Before.class);
    private static final After AFTER = SECOND.start(After.class);

    private static String send(Object version, Class<?> type, String name, String key) {
        Method method = ReflectionUtils.findMethod(type, name, String.class, String.class);
        method.setAccessible(true);
        try {
            return String.valueOf(ReflectionUtils.invokeMethod(method, version, "id", key));
        } catch (RuntimeException ex) {
            return ex.getMessage();
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "named | Reordered | Reordered[spent=1, left=9]",
                "named | Extended | Extended[note=Optional.empty, left=9, spent=1]",
                "named | Required | " + REFUSED,
                "named | Renamed | " + REFUSED,
                "named | Retyped | " + REFUSED,
                "listed | Reordered | " + REFUSED,
                "json | Reordered | Reordered[spent=1, left=9]",
                "json | Renamed | " + REFUSED,
                "nest | Outside | NestReordered[id=3, usage=Usage[left=9, spent=1]]",
                "nest | Inside | " + REFUSED,
                "colour | Renamed | RED",
                "pay | Renamed | Charged[spent=1, left=9, note=Optional.empty]",
                "pay | Swapped | " + REFUSED,
                "low | Extended | 7 has 9",
                "balance | AsCode | -1"
            })
    void repeatGetsTheFirstOutcomeOrIsRefused(String method, String edit, String expected) {
        String key = UUID.randomUUID().toString();
        send(BEFORE, Before.class, method, key);

        String outcome = send(AFTER, After.class, method + edit, key);

        assertThat(outcome.contains(REFUSED) ? REFUSED : outcome).isEqualTo(expected);
        assertThat(RedisServer.shared().<String>ask(redis -> redis.get(key))).isEqualTo("1");
    }
}
