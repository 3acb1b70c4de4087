package io.github.redisscripts.calls;

import static io.github.redisscripts.servers.RedisServer.assumeRedis7;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.OnStatus;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Reply;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.Script;
import io.github.redisscripts.Status;
import io.github.redisscripts.factory.RedisScriptFactory;
import io.github.redisscripts.factory.RedisScriptFactoryBuilder;
import io.github.redisscripts.servers.RedisServer;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.util.ReflectionUtils;

/** One version of an application runs a request, and the next version, after an ordinary edit, gets its repeat. */
@SuppressWarnings("SameNameButDifferent") // Each version has its own Result.
class TwoVersionsTest {

    sealed interface Payment {
        @Status(0)
        record Paid(long left, long spent) implements Payment {}

        @Status(200)
        record Declined(long left, long spent) implements Payment {}
    }

    @RedisScript
    interface First {
        @Script(
                source =
                        "local left = redis.call('DECRBY', KEYS.wallet, ARGV.cents) return {0, left, tonumber(ARGV.cents)}")
        Payment pay(
                @RequestId("pay") String id, @Key(name = "wallet", value = "w:<user>") String user, @Arg long cents);
    }

    @RedisScript
    interface Renamed {
        @Script(
                source =
                        "local left = redis.call('DECRBY', KEYS.wallet, ARGV.cents) return {0, left, tonumber(ARGV.cents)}")
        Payment charge(
                @RequestId("pay") String id, @Key(name = "wallet", value = "w:<user>") String user, @Arg long cents);
    }

    @RedisScript
    interface Unscoped {
        @Script(
                source =
                        "local left = redis.call('DECRBY', KEYS.wallet, ARGV.cents) return {0, left, tonumber(ARGV.cents)}")
        Payment pay(@RequestId String id, @Key(name = "wallet", value = "w:<user>") String user, @Arg long cents);
    }

    @RedisScript
    interface KeyAdded {
        @Script(
                source =
                        "redis.call('INCR', KEYS.audit) local left = redis.call('DECRBY', KEYS.wallet, ARGV.cents) return {0, left, tonumber(ARGV.cents)}")
        @Key(name = "audit", value = "audit:<user>")
        Payment pay(
                @RequestId("pay") String id, @Key(name = "wallet", value = "w:<user>") String user, @Arg long cents);
    }

    @RedisScript
    interface KeyAddedAndNamed {
        @Script(
                source =
                        "redis.call('INCR', KEYS.audit) local left = redis.call('DECRBY', KEYS.wallet, ARGV.cents) return {0, left, tonumber(ARGV.cents)}")
        @Key(name = "audit", value = "audit:<user>")
        Payment pay(
                @RequestId(value = "pay", key = "wallet") String id,
                @Key(name = "wallet", value = "w:<user>") String user,
                @Arg long cents);
    }

    @RedisScript
    @Key(name = "audit", value = "audit:<user>")
    interface SharedKeyAdded {
        @Script(
                source =
                        "redis.call('INCR', KEYS.audit) local left = redis.call('DECRBY', KEYS.wallet, ARGV.cents) return {0, left, tonumber(ARGV.cents)}")
        Payment pay(
                @RequestId(value = "pay", key = "wallet") String id,
                @Key(name = "wallet", value = "w:<user>") String user,
                @Arg long cents);
    }

    @RedisScript
    @Key(name = "wallet", value = "w:<user>")
    interface KeyMoved {
        @Script(
                source =
                        "local left = redis.call('DECRBY', KEYS.wallet, ARGV.cents) return {0, left, tonumber(ARGV.cents)}")
        Payment pay(@RequestId("pay") String id, String user, @Arg long cents);
    }

    @RedisScript
    interface KeyRenamed {
        @Script(
                source =
                        "local left = redis.call('DECRBY', KEYS.purse, ARGV.cents) return {0, left, tonumber(ARGV.cents)}")
        Payment pay(
                @RequestId(value = "pay", key = "wallet") String id,
                @Key(name = "purse", value = "w:<user>") String user,
                @Arg long cents);
    }

    @RedisScript
    interface ParametersReordered {
        @Script(
                source =
                        "local left = redis.call('DECRBY', KEYS.wallet, ARGV.cents) return {0, left, tonumber(ARGV.cents)}")
        Payment pay(
                @RequestId("pay") String id, @Arg long cents, @Key(name = "wallet", value = "w:<user>") String user);
    }

    @RedisScript
    interface ParameterRetyped {
        @Script(
                source =
                        "local left = redis.call('DECRBY', KEYS.wallet, ARGV.cents) return {0, left, tonumber(ARGV.cents)}")
        Payment pay(@RequestId("pay") String id, @Key(name = "wallet", value = "w:<user>") String user, @Arg int cents);
    }

    @RedisScript
    interface ParameterRenamed {
        @Script(
                source =
                        "local left = redis.call('DECRBY', KEYS.wallet, ARGV.cents) return {0, left, tonumber(ARGV.cents)}")
        Payment pay(
                @RequestId("pay") String id,
                @Key(name = "wallet", value = "w:<user>") String user,
                @Arg("cents") long amount);
    }

    @RedisScript
    interface ParameterAdded {
        @Script(
                source =
                        "local _ = ARGV.note local left = redis.call('DECRBY', KEYS.wallet, ARGV.cents) return {0, left, tonumber(ARGV.cents)}")
        Payment pay(
                @RequestId("pay") String id,
                @Key(name = "wallet", value = "w:<user>") String user,
                @Arg long cents,
                @Arg String note);
    }

    @RedisScript
    interface IgnoredParameterAdded {
        @Script(
                source =
                        "local _ = ARGV.note local left = redis.call('DECRBY', KEYS.wallet, ARGV.cents) return {0, left, tonumber(ARGV.cents)}")
        Payment pay(
                @RequestId(value = "pay", ignore = "note") String id,
                @Key(name = "wallet", value = "w:<user>") String user,
                @Arg long cents,
                @Arg String note);
    }

    @RedisScript
    interface OptionalParameterAdded {
        @Script(
                source =
                        "local _ = ARGV.note local left = redis.call('DECRBY', KEYS.wallet, ARGV.cents) return {0, left, tonumber(ARGV.cents)}")
        Payment pay(
                @RequestId("pay") String id,
                @Key(name = "wallet", value = "w:<user>") String user,
                @Arg long cents,
                @Arg Optional<String> note);
    }

    @RedisScript
    interface ScriptEdited {
        @Script(source = "return RESULT.Paid{left = redis.call('INCRBY', KEYS.wallet, -ARGV.cents), spent = 0}")
        Payment pay(
                @RequestId("pay") String id, @Key(name = "wallet", value = "w:<user>") String user, @Arg long cents);
    }

    @RedisScript
    interface TypeRenamed {
        sealed interface Result {
            @Status(0)
            record Paid(long left, long spent) implements Result {}

            @Status(200)
            record Declined(long left, long spent) implements Result {}
        }

        @Script(
                source =
                        "local left = redis.call('DECRBY', KEYS.wallet, ARGV.cents) return {0, left, tonumber(ARGV.cents)}")
        Result pay(@RequestId("pay") String id, @Key(name = "wallet", value = "w:<user>") String user, @Arg long cents);
    }

    @RedisScript
    interface ComponentsSwapped {
        sealed interface Result {
            @Status(0)
            record Paid(long spent, long left) implements Result {}

            @Status(200)
            record Declined(long left, long spent) implements Result {}
        }

        @Script(
                source =
                        "local left = redis.call('DECRBY', KEYS.wallet, ARGV.cents) return {0, left, tonumber(ARGV.cents)}")
        Result pay(@RequestId("pay") String id, @Key(name = "wallet", value = "w:<user>") String user, @Arg long cents);
    }

    @RedisScript
    interface ComponentAdded {
        sealed interface Result {
            @Status(0)
            record Paid(long left, long spent, @Nullable Long fee) implements Result {}

            @Status(200)
            record Declined(long left, long spent) implements Result {}
        }

        @Script(
                source =
                        "local left = redis.call('DECRBY', KEYS.wallet, ARGV.cents) return {0, left, tonumber(ARGV.cents)}")
        Result pay(@RequestId("pay") String id, @Key(name = "wallet", value = "w:<user>") String user, @Arg long cents);
    }

    @RedisScript
    interface ComponentRetyped {
        sealed interface Result {
            @Status(0)
            record Paid(long left, String spent) implements Result {}

            @Status(200)
            record Declined(long left, long spent) implements Result {}
        }

        @Script(source = "local left = redis.call('DECRBY', KEYS.wallet, ARGV.cents) return {0, left, ARGV.cents}")
        Result pay(@RequestId("pay") String id, @Key(name = "wallet", value = "w:<user>") String user, @Arg long cents);
    }

    @RedisScript
    interface StatusAdded {
        sealed interface Result {
            @Status(0)
            record Paid(long left, long spent) implements Result {}

            @Status(200)
            record Declined(long left, long spent) implements Result {}

            @Status(100)
            record Frozen() implements Result {}
        }

        @Script(
                source =
                        "local left = redis.call('DECRBY', KEYS.wallet, ARGV.cents) return {0, left, tonumber(ARGV.cents)}")
        Result pay(@RequestId("pay") String id, @Key(name = "wallet", value = "w:<user>") String user, @Arg long cents);
    }

    @RedisScript
    interface CodesSwapped {
        sealed interface Result {
            @Status(200)
            record Paid(long left, long spent) implements Result {}

            @Status(0)
            record Declined(long left, long spent) implements Result {}
        }

        @Script(
                source =
                        "local left = redis.call('DECRBY', KEYS.wallet, ARGV.cents) return {0, left, tonumber(ARGV.cents)}")
        Result pay(@RequestId("pay") String id, @Key(name = "wallet", value = "w:<user>") String user, @Arg long cents);
    }

    @RedisScript
    interface Positional {
        @Script(
                source =
                        "local left = redis.call('DECRBY', KEYS.wallet, ARGV.cents) return {0, left, tonumber(ARGV.cents)}")
        List<Long> pay(
                @RequestId("pay") String id, @Key(name = "wallet", value = "w:<user>") String user, @Arg long cents);
    }

    private static final String FIRST_OUTCOME = "Paid[left=900, spent=100]";
    private static final String REUSED = "A call with this request id has already run";
    private static final String OTHER_TYPE = "has run under another result type";

    @AutoClose
    private static final Scripts FIRST = new Scripts().on(RedisServer.shared());

    private static final First BEFORE = FIRST.start(First.class);

    private final String user = UUID.randomUUID().toString();

    static Stream<Arguments> edits() {
        return Stream.of(
                Arguments.of(Renamed.class, FIRST_OUTCOME),
                Arguments.of(Unscoped.class, "needs a scope"),
                Arguments.of(KeyAdded.class, "needs a key"),
                Arguments.of(KeyAddedAndNamed.class, FIRST_OUTCOME),
                Arguments.of(SharedKeyAdded.class, FIRST_OUTCOME),
                Arguments.of(KeyMoved.class, FIRST_OUTCOME),
                Arguments.of(KeyRenamed.class, "names the key 'wallet'"),
                Arguments.of(ParametersReordered.class, FIRST_OUTCOME),
                Arguments.of(ParameterRetyped.class, FIRST_OUTCOME),
                Arguments.of(ParameterRenamed.class, FIRST_OUTCOME),
                Arguments.of(ParameterAdded.class, REUSED),
                Arguments.of(IgnoredParameterAdded.class, FIRST_OUTCOME),
                Arguments.of(OptionalParameterAdded.class, FIRST_OUTCOME),
                Arguments.of(ScriptEdited.class, FIRST_OUTCOME),
                Arguments.of(TypeRenamed.class, FIRST_OUTCOME),
                Arguments.of(ComponentsSwapped.class, OTHER_TYPE),
                Arguments.of(ComponentAdded.class, OTHER_TYPE),
                Arguments.of(ComponentRetyped.class, OTHER_TYPE),
                Arguments.of(StatusAdded.class, FIRST_OUTCOME),
                Arguments.of(CodesSwapped.class, OTHER_TYPE),
                Arguments.of(Positional.class, OTHER_TYPE));
    }

    @BeforeEach
    void fillTheWallet() {
        RedisServer.shared().run(jedis -> jedis.set("w:" + user, "1000"));
    }

    @AfterEach
    void requestHasRunOnce() {
        assertThat(RedisServer.shared().<String>ask(jedis -> jedis.get("w:" + user)))
                .isEqualTo("900");
    }

    /** The result, or the message with which the call or the startup failed. */
    private String send(Class<?> version) {
        return send(version, builder -> {});
    }

    private String send(Class<?> version, Consumer<RedisScriptFactoryBuilder> settings) {
        Map<Class<?>, Object> others = Map.of(long.class, 100L, int.class, 100, Optional.class, Optional.empty());
        Method method = version.getMethods()[0];
        method.setAccessible(true);
        Object[] parameters = Stream.of(method.getParameters())
                .map(parameter ->
                        parameter.getName().equals("user") ? user : others.getOrDefault(parameter.getType(), "text"))
                .toArray();
        try (Scripts fixture = new Scripts().on(RedisServer.shared()).with(settings)) {
            return String.valueOf(ReflectionUtils.invokeMethod(method, fixture.start(version), parameters));
        } catch (RuntimeException ex) {
            return NestedExceptionUtils.getMostSpecificCause(ex).getMessage();
        }
    }

    @ParameterizedTest
    @MethodSource("edits")
    void repeatGetsTheFirstOutcomeOrATrueExceptionOrStartupStops(Class<?> edited, String expected) {
        assertThat(BEFORE.pay("text", user, 100)).hasToString(FIRST_OUTCOME);

        assertThat(send(edited)).contains(expected);
    }

    /** As in a rolling deployment, or after a rollback. */
    @ParameterizedTest
    @ValueSource(
            classes = {
                Renamed.class,
                KeyAddedAndNamed.class,
                KeyMoved.class,
                IgnoredParameterAdded.class,
                StatusAdded.class
            })
    void olderVersionRepeatsARequestOfTheNewer(Class<?> edited) {
        assertThat(send(edited)).isEqualTo(FIRST_OUTCOME);

        assertThat(BEFORE.pay("text", user, 100)).hasToString(FIRST_OUTCOME);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void changeOfModeKeepsReceipts(boolean toFunctions) {
        BEFORE.pay("text", user, 100);
        if (toFunctions) {
            assumeRedis7("Function mode");
        }

        Consumer<RedisScriptFactoryBuilder> change = toFunctions
                ? builder -> builder.functionMode("application")
                : builder -> builder.target(RedisScriptFactory.Target.CLUSTER);
        assertThat(send(First.class, change)).isEqualTo(FIRST_OUTCOME);
    }

    @RedisScript
    interface Plain {
        @Script(source = "return redis.call('DECRBY', KEYS.wallet, ARGV.cents)")
        long pay(@RequestId("pay") String id, @Key(name = "wallet", value = "w:<user>") String user, @Arg long cents);
    }

    @RedisScript
    interface PlainAsTuple {
        @Script(source = "return {0, redis.call('DECRBY', KEYS.wallet, ARGV.cents)}")
        @OnStatus(code = 200, raise = IllegalStateException.class)
        long pay(@RequestId("pay") String id, @Key(name = "wallet", value = "w:<user>") String user, @Arg long cents);
    }

    @RedisScript
    interface PlainWithItsValueAsAStatus {
        @Script(source = "return redis.call('DECRBY', KEYS.wallet, ARGV.cents)", reply = Reply.BARE)
        @OnStatus(code = 900, raise = IllegalStateException.class)
        long pay(@RequestId("pay") String id, @Key(name = "wallet", value = "w:<user>") String user, @Arg long cents);
    }

    @Test
    void newStatusThatChangesTheFormOfRepliesKeepsTheOldValue() {
        assertThat(List.of(send(Plain.class), send(PlainAsTuple.class))).containsOnly("900");
    }

    @Test
    void valueIsNotReplayedAsAStatus() {
        send(Plain.class);

        assertThat(send(PlainWithItsValueAsAStatus.class)).contains(OTHER_TYPE);
    }

    @Test
    void statusIsNotReplayedAsAValue() {
        assertThat(send(PlainWithItsValueAsAStatus.class)).contains("status 900");

        assertThat(send(Plain.class)).contains(OTHER_TYPE);
    }
}
