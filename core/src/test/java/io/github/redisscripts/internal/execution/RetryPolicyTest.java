package io.github.redisscripts.internal.execution;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.internal.client.protocol.Obstacle;
import io.github.redisscripts.internal.client.protocol.Result;
import io.github.redisscripts.internal.client.settings.Address;
import io.github.redisscripts.internal.execution.receipts.ReceiptReplies;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Drives the policy through arbitrary sequences of results, beside a model that knows whether each could have run the
 * script.
 */
@Tag("any-server")
class RetryPolicyTest {

    private static final Address NODE = new Address("127.0.0.1", 7000);

    /** Each proves that the script did not start. */
    private static final List<String> REFUSALS = List.of(
            "NOSCRIPT No matching script. Please use EVAL.",
            "ERR Function not found",
            "ERR unknown command 'EVALSHA_RO', with args beginning with: ",
            "MOVED 12 127.0.0.1:7001",
            "MOVED 12 ?:7001",
            "ASK 12 :7002",
            "TRYAGAIN Multiple keys request during rehashing of slot",
            "CROSSSLOT Keys in request don't hash to the same slot",
            "BUSY Redis is busy running a script. You can only call SCRIPT KILL or SHUTDOWN NOSAVE.",
            "LOADING Redis is loading the dataset in memory",
            "CLUSTERDOWN The cluster is down",
            "MASTERDOWN Link with MASTER is down",
            "NOPERM this user has no permissions to run the 'evalsha' command",
            "OOM command not allowed when used memory > 'maxmemory'.",
            "READONLY You can't write against a read only replica.",
            "ERR Protocol error: invalid bulk length");

    private static final List<String> DOUBTFUL =
            List.of("ERR Connection timed out", "upstream failure", "MOVED_AWAY", "BUSYKEY exists", "");

    private enum Truth {
        DID_NOT_RUN,
        MAY_HAVE_RUN,
        RAN
    }

    private record Event(Result result, Truth truth) {}

    /** With a receipt, the script's reply and the refusal of the receipt both come inside a value. */
    private static Result packed(String start, String error) {
        return new Result.Value((start + '\u00d9' + (char) error.length() + error).getBytes(ISO_8859_1));
    }

    private static Event anyEvent(Random random, boolean hasReceipt) {
        Event event = anyEvent(random);
        if (hasReceipt && event.result() instanceof Result.Value value) {
            return new Event(
                    new Result.Value(
                            random.nextBoolean()
                                    ? value.reply()
                                    : List.of("RECEIPT".getBytes(UTF_8), new byte[] {'3', 0, 0, 1})),
                    Truth.RAN);
        }
        if (hasReceipt
                && event.truth() == Truth.DID_NOT_RUN
                && event.result() instanceof Result.ServerError error
                && random.nextBoolean()) {
            return new Event(
                    new Result.Value(
                            List.of("REFUSED".getBytes(UTF_8), error.text().getBytes(UTF_8))),
                    Truth.DID_NOT_RUN);
        }
        return event;
    }

    private static Event anyEvent(Random random) {
        String refusal = REFUSALS.get(random.nextInt(REFUSALS.size()));
        return switch (random.nextInt(24)) {
            case 0 -> new Event(new Result.Value(random.nextBoolean() ? 1L : refusal.getBytes(UTF_8)), Truth.RAN);
            case 1 -> new Event(packed("\u0081\u00a3err", refusal), Truth.RAN);
            case 2 -> new Event(packed("\u00c1\u00a6raised", refusal), Truth.RAN);
            case 3, 4, 5 -> new Event(new Result.Lost("lost", null), Truth.MAY_HAVE_RUN);
            case 6 ->
                new Event(new Result.ServerError(DOUBTFUL.get(random.nextInt(DOUBTFUL.size()))), Truth.MAY_HAVE_RUN);
            case 7, 8, 9, 10, 11, 12 ->
                new Event(
                        new Result.NotSent(
                                List.of(Obstacle.values()).get(random.nextInt(Obstacle.values().length)),
                                "not sent",
                                null),
                        Truth.DID_NOT_RUN);
            default -> new Event(new Result.ServerError(refusal), Truth.DID_NOT_RUN);
        };
    }

    @Test
    void callThatMayHaveRunIsSentAgainOnlyIfRepeatableAndNotRunIsAlwaysTrue() {
        Set<Class<?>> seen = new HashSet<>();
        for (int seed = 0; seed < 100_000; seed++) {
            Random random = new Random(seed * 31L);
            random.nextLong();
            Address node = random.nextBoolean() ? NODE : null;
            boolean hasReceipt = random.nextInt(3) == 0;
            List<Event> history = new ArrayList<>();
            RetryState state = RetryState.FRESH;
            CallResult result = null;
            while (result == null) {
                if (random.nextInt(25) == 0) {
                    boolean inFlight = random.nextBoolean();
                    history.add(new Event(
                            new Result.Lost("timeout", null), inFlight ? Truth.MAY_HAVE_RUN : Truth.DID_NOT_RUN));
                    result = RetryPolicy.giveUp(state, inFlight, "timeout", null);
                    break;
                }
                // Whether a read is repeatable depends on its verb, so it can change from one sending to the next.
                RetryPolicy.AttemptFacts sending = new RetryPolicy.AttemptFacts(
                        random.nextInt(3) > 0,
                        hasReceipt ? new ReceiptReplies(new byte[0], (head, first) -> first) : ReplyFormat.PLAIN,
                        random.nextBoolean(),
                        random.nextInt(10) == 0,
                        node);
                Event event = anyEvent(random, hasReceipt);
                history.add(event);
                Decision decision = RetryPolicy.after(state, sending, event.result());
                seen.add(decision.getClass());
                assertThat(RetryPolicy.after(state, sending, event.result())).isEqualTo(decision);
                if (decision instanceof Decision.Retry retry) {
                    assertThat(event.truth() == Truth.DID_NOT_RUN
                                    || (event.truth() == Truth.MAY_HAVE_RUN && sending.repeatable()))
                            .as("sent again after %s", history)
                            .isTrue();
                    state = retry.state();
                } else {
                    result = ((Decision.Done) decision).result();
                }
            }
            seen.add(result.getClass());
            assertTruthful(result, history);
        }
        assertThat(seen).as("decisions and results that occurred").hasSize(8);
    }

    private static void assertTruthful(CallResult result, List<Event> history) {
        boolean untouched = history.stream().allMatch(event -> event.truth() == Truth.DID_NOT_RUN);
        boolean answered = history.get(history.size() - 1).truth() == Truth.RAN;
        assertThat(result instanceof CallResult.NotRun)
                .as("%s after %s", result, history)
                .isEqualTo(untouched);
        assertThat(result instanceof CallResult.Replied || result instanceof CallResult.Failed)
                .as("%s after %s", result, history)
                .isEqualTo(answered);
    }

    @ParameterizedTest
    @ValueSource(strings = {"NOSCRIPT No matching script.", "MOVED 12 127.0.0.1:7001", "ASK 12 127.0.0.1:7001"})
    void refusalThatNeverEndsIsNotRetriedInATightLoop(String error) {
        Decision decision = new Decision.SendAgain(RetryState.FRESH);
        for (int i = 0;
                i < 10 && decision instanceof Decision.Retry retry && !(decision instanceof Decision.Wait);
                i++) {
            decision = RetryPolicy.after(
                    retry.state(),
                    new RetryPolicy.AttemptFacts(false, ReplyFormat.PLAIN, false, false, NODE),
                    new Result.ServerError(error));
        }
        assertThat(decision).isInstanceOfAny(Decision.Wait.class, Decision.Done.class);
    }
}
