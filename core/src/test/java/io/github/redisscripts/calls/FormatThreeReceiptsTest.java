package io.github.redisscripts.calls;

import static io.github.redisscripts.calls.FormatTwoReceiptsTest.gives;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.RequestIdReusedException;
import io.github.redisscripts.calls.FormatTwoReceiptsTest.Outcomes;
import io.github.redisscripts.calls.FormatTwoReceiptsTest.Recorded;
import io.github.redisscripts.calls.FormatTwoReceiptsTest.Requests;
import io.github.redisscripts.scripts.Lua;
import io.github.redisscripts.servers.RedisServer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * The receipts that 0.4.0 wrote, for the calls of {@link FormatTwoReceiptsTest} and for the notes of format 3. Users
 * have these stored, so no type, call or expected value here may change.
 */
class FormatThreeReceiptsTest {

    /** The outcomes that only format 3 has. */
    @RedisScript(unchecked = {"unused", "write-before-failure"})
    @Key(name = "key", value = "k")
    interface Notes {

        String RUN = "redis.call('INCR', KEYS.key) ";

        @Lua(RUN + "redis.setresp(3) return {false, true}")
        List<Optional<Long>> resp3(@RequestId("resp3") String id);

        @Lua(RUN + "return {map = {a = {double = 1.5}}}")
        Map<String, Double> forms(@RequestId("forms") String id);

        @Lua(RUN + "return {price = 9.99, sold = false, tags = {'a', true}}")
        Map<String, Object> names(@RequestId("names") String id);

        @Lua(RUN + "return {7, string.rep('x', 200)}")
        List<String> flat(@RequestId("flat") String id);
    }

    @AutoClose
    static final RedisServer REDIS = RedisServer.start();

    @AutoClose
    static final Scripts FIXTURE = FormatTwoReceiptsTest.application(REDIS);

    static final Outcomes OUTCOMES = FIXTURE.start(Outcomes.class, Requests.class, Notes.class);

    @BeforeAll
    static void storeTheReceipts() throws IOException {
        FormatTwoReceiptsTest.store("receipts-format-3.txt", REDIS);
    }

    @TestFactory
    Stream<DynamicTest> repeatGetsTheFirstOutcomeAndAnotherRequestIsRefused() {
        // Format 2 could not keep two of these replies, and only a generated id is ever cancelled.
        List<Recorded> calls = new ArrayList<>(FormatTwoReceiptsTest.outcomes(OUTCOMES));
        calls.removeIf(call -> Set.of("mapByNumber", "notKept", "cancelled").contains(call.name()));
        calls.add(gives("mapByNumber", OUTCOMES::mapByNumber, Map.of(10L, "x", 20L, "y")));
        calls.add(gives("notKept", OUTCOMES::notKept, Arrays.asList(1L, null)));
        calls.addAll(FormatTwoReceiptsTest.requests(FIXTURE.get(Requests.class)));
        return calls.stream()
                .map(recorded -> dynamicTest(recorded.name(), () -> {
                    recorded.expected().accept(FormatTwoReceiptsTest.outcomeOf(recorded.call()));
                    assertThatThrownBy(recorded.otherRequest()::run).isInstanceOf(RequestIdReusedException.class);
                    assertNothingHasRun();
                }));
    }

    @Test
    void notesKeepTheirMeaning() {
        Notes notes = FIXTURE.get(Notes.class);

        assertThat(notes.resp3("id")).containsExactly(Optional.of(0L), Optional.of(1L));
        assertThat(notes.forms("id")).isEqualTo(Map.of("a", 1.5));
        assertThat(notes.names("id")).isEqualTo(Map.of("price", 9.99, "sold", false, "tags", List.of("a", true)));
        assertThat(notes.flat("id")).containsExactly("7", "x".repeat(200));
        assertNothingHasRun();
    }

    private static void assertNothingHasRun() {
        assertThat(REDIS.<Boolean>ask(jedis -> jedis.exists("k"))).isFalse();
    }
}
