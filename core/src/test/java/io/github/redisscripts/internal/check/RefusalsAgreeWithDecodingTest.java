package io.github.redisscripts.internal.check;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import io.github.redisscripts.Fields;
import io.github.redisscripts.OnStatus;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Reply;
import io.github.redisscripts.ScriptResult;
import io.github.redisscripts.Status;
import io.github.redisscripts.UnexpectedReplyException;
import io.github.redisscripts.Unit;
import io.github.redisscripts.internal.check.facts.Samples;
import io.github.redisscripts.internal.codec.JsonOnlyConversions;
import io.github.redisscripts.internal.codec.replies.ReplyDecoder;
import io.github.redisscripts.internal.codec.replies.ResultType;
import io.github.redisscripts.internal.codec.replies.Sample;
import io.github.redisscripts.internal.contract.ContractReader;
import io.github.redisscripts.internal.contract.ResultSpec;
import java.lang.reflect.Method;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.core.publisher.Mono;

/** What the checks learn from a trial with samples, against what the decoders do with random replies. */
@Tag("any-server")
@Tag("compiler")
class RefusalsAgreeWithDecodingTest {

    private static final int REPLIES = 700;

    private static final List<Object> SCALARS = Arrays.asList(
            null,
            0L,
            0L,
            0L,
            1L,
            1L,
            2L,
            -1L,
            100L,
            200L,
            3_000_000_000L,
            0x1p53,
            0.5,
            true,
            "",
            "0",
            "1",
            "1.5",
            "OK",
            "FULL",
            "MONDAY",
            "PT1S",
            "name",
            "visits",
            "00000000-0000-0000-0000-000000000001");

    record Score(String member, long points) {}

    record Trailing(long count, Optional<String> note, Void ignored) {}

    record Tree(int value, List<Tree> children) {}

    @Fields
    record Profile(String name, Optional<Integer> visits) {}

    sealed interface Purchase {
        @Status(0)
        record Bought(long remaining, Void ignored) implements Purchase {}

        @Status(100)
        record Repeated() implements Purchase {}

        @Status(text = "FULL")
        record Full(@Nullable Score first) implements Purchase {}

        @Status(1)
        @Fields
        record Known(String name) implements Purchase {}
    }

    static class Shortage extends RuntimeException {
        Shortage(long available) {
            super("Only " + available);
        }
    }

    @RedisScript
    interface Types {
        void nothing();

        Mono<Void> nothingLater();

        @OnStatus(code = -1, text = "FULL", raise = IllegalStateException.class)
        void raising();

        int whole();

        double fraction();

        boolean truth();

        Optional<Boolean> optionalTruth();

        String text();

        byte[] bytes();

        Object anything();

        UUID id();

        DayOfWeek day();

        Duration iso();

        @Unit(ChronoUnit.MILLIS)
        Optional<Instant> counted();

        @OnStatus(code = 200, text = "FULL", raise = Shortage.class)
        long withPayloadException();

        List<Long> list();

        Set<@Nullable DayOfWeek> set();

        long[] array();

        Map<String, Long> map();

        Score record();

        Optional<Score> optionalRecord();

        Mono<Score> laterRecord();

        Trailing trailing();

        Tree tree();

        List<Score> pairs();

        Profile fields();

        Optional<Profile> optionalFields();

        Purchase purchase();

        Optional<Purchase> optionalPurchase();

        ScriptResult<Long> result();

        ScriptResult<@Nullable Score> nullableResult();
    }

    static Stream<Named<Method>> methods() {
        return ContractReader.scriptMethods(Types.class).stream().map(method -> Named.of(method.getName(), method));
    }

    @ParameterizedTest
    @MethodSource("methods")
    void refusedRepliesFailAndFailingRepliesAreRefused(Method method) {
        ResultSpec spec = new ContractReader(text -> text)
                .read(Types.class, method, problem -> fail(problem))
                .result();
        ResultType declared = ResultType.of(spec, new JsonOnlyConversions(), problem -> fail(problem));
        Random random = new Random(method.getName().hashCode());
        int refused = 0;
        int decoded = 0;
        for (Reply form : spec.kind() == ResultSpec.Kind.SCRIPT_RESULT
                ? List.of(Reply.TUPLE)
                : List.of(Reply.BARE, Reply.TUPLE, Reply.EITHER)) {
            ReplyDecoder decoder = new ReplyDecoder(declared.with(spec.withReply(form)), "method");
            for (int i = 0; i < REPLIES; i++) {
                Object reply = reply(random, 3);
                RuntimeException failure = failureOf(decoder, reply);
                String refusal = decoder.refusal(onTheWire(reply));
                Object vague = vaguely(reply, random, declared);
                if (failure == null) {
                    decoded++;
                    assertThat(refusal).as("%s %s", form, reply).isNull();
                    assertThat(decoder.refusal(vague))
                            .as("%s %s as %s", form, reply, vague)
                            .isNull();
                } else if (!(failure instanceof UnexpectedReplyException)) {
                    // A status has its meaning, or has none; the reply's shape was right.
                    assertThat(refusal)
                            .as("%s %s gave %s", form, reply, failure)
                            .isNull();
                } else if (!dependsOnContent(failure)) {
                    refused++;
                    assertThat(refusal)
                            .as("%s %s gave %s", form, reply, failure)
                            .isNotNull();
                }
            }
        }
        assertThat(refused).isPositive();
        assertThat(decoded).isPositive();
    }

    // A trial builds no keys that it could compare.
    private static boolean dependsOnContent(RuntimeException failure) {
        return failure.getMessage().contains("same key");
    }

    private static RuntimeException failureOf(ReplyDecoder decoder, Object reply) {
        try {
            decoder.decode(onTheWire(reply), false);
            return null;
        } catch (RuntimeException ex) {
            return ex;
        }
    }

    private static Object reply(Random random, int depth) {
        if (depth == 0 || random.nextInt(depth == 3 ? 3 : 4) < (depth == 3 ? 1 : 3)) {
            return SCALARS.get(random.nextInt(SCALARS.size()));
        }
        List<Object> elements = new ArrayList<>();
        for (int size = List.of(0, 1, 2, 2, 2, 3, 4).get(random.nextInt(7)); elements.size() < size; ) {
            elements.add(reply(random, depth - 1));
        }
        return elements;
    }

    private static Object onTheWire(Object reply) {
        if (reply instanceof List<?> elements) {
            return elements.stream()
                    .map(RefusalsAgreeWithDecodingTest::onTheWire)
                    .toList();
        }
        return reply instanceof String text ? text.getBytes(UTF_8) : reply;
    }

    /** A sample that has this reply among others. */
    private static Object vaguely(Object reply, Random random, ResultType type) {
        int choice = random.nextInt(8);
        if (choice == 0) {
            return Sample.ANY;
        }
        if (choice == 1) {
            return new Sample(Arrays.asList(onTheWire(reply(random, 1)), vaguely(reply, random, type)));
        }
        if (reply instanceof List<?> elements) {
            List<Object> all = new ArrayList<>();
            elements.forEach(element -> all.add(vaguely(element, random, type)));
            int least = random.nextBoolean() ? all.size() : random.nextInt(all.size() + 1);
            return choice < 5 || least == all.size()
                    ? Samples.array(all, least, choice == 3 ? onTheWire(reply(random, 1)) : null, type)
                    : Samples.array(all.subList(0, least), least, new Sample(all.subList(least, all.size())), type);
        }
        if (choice < 5 || !(reply instanceof String || reply instanceof Long)) {
            return onTheWire(reply);
        }
        return reply instanceof String text
                ? Sample.anyString(type.spec(), text.matches("[0-9.]+"))
                : Sample.anyInteger(type.spec());
    }
}
