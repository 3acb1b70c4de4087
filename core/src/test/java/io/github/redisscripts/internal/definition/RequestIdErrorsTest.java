package io.github.redisscripts.internal.definition;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.InvalidScriptArgumentException;
import io.github.redisscripts.Key;
import io.github.redisscripts.OutcomeUnknownException;
import io.github.redisscripts.Receipt;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.calls.Scripts;
import io.github.redisscripts.factory.RedisScriptFactory.Target;
import io.github.redisscripts.servers.RedisServer;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.dao.DataAccessException;
import org.springframework.resilience.annotation.Retryable;

/** Declarations under which a request could run twice, or get another's outcome. One start reports them all. */
@Tag("spring")
@Tag("not-boot3")
class RequestIdErrorsTest {

    record Order(String shop, Instant sentAt) {}

    private static final String ONE = "return 1";

    @RedisScript(unchecked = "unused")
    interface Wrong {

        @Script(source = ONE)
        long noScope(@RequestId(keep = "7d") String id, @Key String key);

        @Script(source = ONE)
        long noScopeNorKey(@RequestId String id, @Key List<String> spread, @Key String from, @Key String to);

        @Script(source = ONE)
        @Key("a:<user>")
        long unnamedKey(@RequestId("unnamed") String id, @Key String user);

        @Script(source = ONE)
        long emptyScope(@RequestId("${no.such.scope:}") String id, @Key String key);

        @Script(source = ONE)
        long twoScopes(@RequestId(value = "a", scope = "b") String id, @Key String key);

        @Script(source = ONE)
        long day(@RequestId("day") String id, @Key("sales:<day>") LocalDate day);

        @Script(source = ONE)
        long partOfATime(@RequestId("part") String id, @Key("sales:<order.sentAt.epochSecond>") Order order);

        @Script(source = ONE)
        long ignoredKey(
                @RequestId(value = "ignored", ignore = "order") String id, @Key("sales:<order.shop>") Order order);

        @Script(source = ONE)
        long misspelt(
                @RequestId(value = "misspelt", ignore = "order.sendAt") String id,
                @Key("sales:<order.shop>") Order order);

        @Script(source = ONE)
        long shares(@RequestId("shared") String id, @Key String key);

        @Script(source = "return 2")
        long sharesToo(@RequestId("shared") String id, @Key String key);

        @Script(source = "redis.call('select', 1) return 1", exactlyOnce = true)
        long selects(@Key String key);

        @Script(source = ONE, exactlyOnce = true)
        Receipt<Long> noId(@Key String key);

        @Script(source = ONE)
        Optional<Receipt<Long>> inside(@RequestId("inside") String id, @Key String key);

        @Retryable
        @Script(source = ONE)
        long retried(@Key String key);

        @Retryable(includes = DataAccessException.class)
        @Script(source = ONE, exactlyOnce = true)
        long retriedOnce(@Key String key);

        @Retryable(IOException.class)
        @Script(source = ONE)
        long retriedByCause(@Key String key);

        @Retryable(excludes = OutcomeUnknownException.class)
        @Script(source = ONE)
        long unlessUnknown(@Key String key);

        @Retryable({ScriptNotRunException.class, IllegalStateException.class})
        @Script(source = ONE)
        long alsoOnAStatus(@Key String key);

        @Retryable
        default long retriedBody(String key) {
            return retriedByCause(key);
        }
    }

    @Retryable
    @RedisScript(unchecked = "unused")
    interface AllRetried {

        @Script(source = ONE)
        long write(@Key String key);
    }

    @Retryable
    @RedisScript
    @Key(name = "customer", value = "{<user>}")
    interface Right {

        String COUNT = "return redis.call('INCR', KEYS.daily)";

        @Script(source = COUNT)
        @Key(name = "daily", value = "sales:<day>")
        long sharedKeyIsNotRead(
                @RequestId(value = "daily", key = "customer", ignore = "day") String id, String user, LocalDate day);

        @Script(source = COUNT)
        long ownKeyIsNotRead(@RequestId(value = "daily", key = "own") String id, @Key String own, @Key String daily);

        @Script(source = COUNT, idempotent = true)
        long idempotent(@Key String daily);

        @Retryable(ScriptNotRunException.class)
        @Script(source = COUNT)
        long onlyIfNotRun(@Key String daily);

        @Script(source = COUNT, unchecked = "unsafe-retry")
        long onPurpose(@Key String daily);
    }

    private static final String REPORT = report();

    private static String report() {
        try (Scripts fixture = new Scripts(RedisServer.shared())) {
            return fixture.report(Wrong.class, AllRetried.class);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Wrong.noScope        | @RequestId(value = "Wrong.noScope", keep = "7d")
            Wrong.noScopeNorKey  | @RequestId(value = "Wrong.noScopeNorKey", key = "from")
            Wrong.unnamedKey     | Give the @Key "a:<user>" that name
            Wrong.emptyScope     | is empty
            Wrong.twoScopes      | both value and scope
            Wrong.day            | holds the date or time <day>
            Wrong.partOfATime    | holds the date or time <order.sentAt.epochSecond>
            Wrong.ignoredKey     | holds <order.shop>, which is ignored
            Wrong.misspelt       | cannot ignore 'order.sendAt'
            Wrong.sharesToo      | Wrong.shares, which runs another script
            Wrong.selects        | calls SELECT
            Wrong.noId           | Only a method with a @RequestId has a Receipt
            Wrong.inside         | A Receipt goes around the whole result
            Wrong.retried        | [unsafe-retry]
            Wrong.retriedOnce    | exactlyOnce makes a new id for each call
            Wrong.retriedByCause | [unsafe-retry]
            Wrong.unlessUnknown  | @Retryable(ScriptNotRunException.class)
            Wrong.alsoOnAStatus  | [unsafe-retry]
            Wrong.retriedBody    | if this method's body calls one that writes
            AllRetried.write     | [unsafe-retry]
            """)
    void namesTheCause(String method, String message) {
        assertThat(REPORT.split("\n\n"))
                .filteredOn(problem -> problem.contains(" " + method + "\n"))
                .anyMatch(problem -> problem.contains(message));
    }

    @Test
    void repeatAfterMidnightFindsItsReceiptUnderAKeyThatTheScriptDoesNotRead() {
        try (Scripts fixture = new Scripts().on(RedisServer.shared()).with(builder -> builder.warningsAsErrors(true))) {
            Right right = fixture.start(Right.class);

            long first = right.sharedKeyIsNotRead("id", "ann", LocalDate.of(2030, 1, 1));

            assertThat(right.sharedKeyIsNotRead("id", "ann", LocalDate.of(2030, 1, 2)))
                    .isEqualTo(first);
            assertThat(RedisServer.shared().<Boolean>ask(jedis -> jedis.exists("sales:2030-01-02")))
                    .isFalse();
        }
    }

    @Test
    void keyThatIsNotSentMustShareTheCallsSlot() {
        try (Scripts fixture = new Scripts().on(RedisServer.shared()).target(Target.CLUSTER)) {
            Right right = fixture.start(Right.class);

            assertThatThrownBy(() -> right.sharedKeyIsNotRead("id", "ann", LocalDate.of(2030, 1, 1)))
                    .isInstanceOf(InvalidScriptArgumentException.class)
                    .hasMessageContaining("key of its @RequestId is in another Cluster slot");
        }
    }
}
