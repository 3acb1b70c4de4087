package io.github.redisscripts.internal.lua.commands;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In these calls, {@code ?} is a computed word, {@code #} a computed number, and {@code ...} an {@code unpack}. */
@Tag("any-server")
@Tag("compiler")
class CommandsTest {

    private static final ReplyType TEXT = new ReplyType.Text(false);
    private static final ReplyType MISSING = new ReplyType.Missing();
    private static final ReplyType OK = new ReplyType.Status(List.of("OK"));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            set ? ? nx px ?             | STRING_KEY TEXT OPTION OPTION MILLIS
            SET ? ? ? ?                 | STRING_KEY TEXT OPTION UNKNOWN
            SET ? ? EX ? ...            | STRING_KEY TEXT OPTION SECONDS
            ZADD ? ? ?                  | ZSET_KEY SCORE TEXT
            ZADD ? ? ? ? ?              | ZSET_KEY UNKNOWN UNKNOWN SCORE TEXT
            ZADD ? # ? # ?              | ZSET_KEY SCORE TEXT SCORE TEXT
            ZUNIONSTORE ? 2 ? ? ? ?     | ZSET_KEY INTEGER KEY KEY OPTION UNKNOWN
            XREAD STREAMS ? ? ? ?       | OPTION STREAM_KEY STREAM_KEY STREAM_ID STREAM_ID
            XGROUP create ? ? $         | OPTION STREAM_KEY TEXT STREAM_ID
            SORT ? STORE ?              | KEY OPTION LIST_KEY
            HPEXPIRE ? ? FIELDS 1 ?     | HASH_KEY MILLIS OPTION INTEGER TEXT
            MSETEX 2 ? ? ? ? EXAT ?     | INTEGER STRING_KEY TEXT STRING_KEY TEXT OPTION EPOCH_SECONDS
            """)
    void anOperandIsKnownWhereEveryReadingAgrees(String call, String operands) {
        Invocation invocation = read(call);
        List<String> expected = List.of(operands.split(" "));

        assertThat(invocation.mismatch()).isNull();
        assertThat(IntStream.rangeClosed(1, expected.size())
                        .mapToObj(position -> invocation.operand(position).name()))
                .containsExactlyElementsOf(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            HSET ? f                  | TOO_FEW        | 3
            HSET ? f v g              | TOO_FEW        | 5
            SET ? ? EX                | TOO_FEW        | 4
            ZUNION 3 ? ?              | TOO_FEW        | 4
            GET ? x                   | TOO_MANY       | 2
            GET ? ? ...               | TOO_MANY       | 2
            SET ? ? #                 | TOO_MANY       | 3
            EXPIRE ? 1.5              | NOT_AN_INTEGER | 2
            ZINCRBY ? member 1        | NOT_A_NUMBER   | 2
            SET ? ? PXX 5             | UNKNOWN_OPTION | 3
            ZADD ? NEWER 1 a          | UNKNOWN_OPTION | 2
            XADD ? NEWER * f v        | UNKNOWN_OPTION | 2
            LPOP ? 1 NEWER            | UNKNOWN_OPTION | 3
            XGROUP NEWER ?            | UNKNOWN_OPTION | 1
            """)
    void aMismatchHasAKindAndAPosition(String call, Mismatch.Kind kind, int position) {
        assertThat(read(call).mismatch())
                .extracting(Mismatch::kind, Mismatch::position)
                .containsExactly(kind, position);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SET ? ? IFEQ x XX",
                "HEXPIRE ? 10 FIELDS 1 a NX",
                "HEXPIRE ? 10 XX GT FIELDS 1 a",
                "HGETEX ? FIELDS 1 a EX 10",
                "HSETEX ? FIELDS 1 a 1 FNX PX 10",
                "XACKDEL ? group IDS 1 ? ACKED",
                "XDELEX ? IDS 1 ? DELREF",
                "XTRIM ? MAXLEN ~ 10 ACKED LIMIT 5"
            })
    void aCallThatOnlyANewerServerAcceptsIsAccepted(String call) {
        assertThat(read(call).mismatch()).isNull();
        assertThat(read(call).conflict()).isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            GET ?               | true
            XINFO STREAM ?      | true
            HIMPORT SET ? f a   | false
            HIMPORT ? ? f a     | false
            XINFO NEWER ?       | false
            SLOWLOG RESET       | false
            PUBLISH ? ?         | false
            """)
    void aCommandCountsAsAReadOnlyWhereTheTableProvesIt(String call, boolean reads) {
        assertThat(read(call).command().onlyReads()).isEqualTo(reads);
    }

    @Test
    void importOfAHashIsAWriteToItsKey() {
        assertThat(read("HIMPORT SET ? f a").command().writes()).isTrue();
        assertThat(read("HIMPORT SET ? f a").keys()).containsExactly(2);
    }

    @Test
    void aComputedOptionAllowsEveryReplyThatItCouldSelect() {
        assertThat(read("SET ? ? EX ?").reply()).isEqualTo(OK);
        assertThat(read("SET ? ? NX").reply()).isEqualTo(ReplyType.oneOf(List.of(OK, MISSING)));
        assertThat(((ReplyType.OneOf) read("SET ? ? ?").reply()).choices())
                .containsExactlyInAnyOrder(OK, MISSING, TEXT);
        assertThat(((ReplyType.OneOf) read("SET ? ? ...").reply()).choices()).contains(TEXT);
    }

    @Test
    void aReplyWithAnElementForEachArgumentHasTheirLength() {
        ReplyType element = ReplyType.oneOf(List.of(TEXT, MISSING));

        assertThat(read("HMGET ? a b c").reply()).isEqualTo(new ReplyType.Tuple(Collections.nCopies(3, element)));
        assertThat(read("HMGET ? a ...").reply()).isEqualTo(new ReplyType.Array(element));
    }

    @Test
    void aComputedOrUnknownCommandIsNotRead() {
        assertThat(read("? a")).isNull();
        assertThat(read("JSON.GET ?")).isNull();
        assertThat(Commands.read(List.of(Word.of("XGROUP CREATE")), true)).isNull();
    }

    @Test
    void usageShowsTheArguments() {
        assertThat(Commands.find("HSET").usage()).isEqualTo("HSET key field value [field value ...]");
        assertThat(Commands.find("LMPOP").usage())
                .isEqualTo("LMPOP numkeys key [key ...] <LEFT | RIGHT> [COUNT count]");
    }

    @Test
    void everyCommandAcceptsTheCallsOfItsOwnSyntax() {
        SampleCalls samples = new SampleCalls();
        for (String name : Commands.names()) {
            CommandSpec command = Commands.find(name);
            List<Word> words = samples.next(command).stream().map(Word::of).toList();
            if (!command.isContainer()) {
                assertThat(Commands.read(words, false).mismatch()).as(name).isNull();
            }
        }
    }

    private static Invocation read(String call) {
        List<Word> words = Stream.of(call.split(" "))
                .filter(word -> !word.equals("..."))
                .map(word -> word.equals("?") ? Word.UNKNOWN : word.equals("#") ? Word.NUMBER : Word.of(word))
                .toList();
        return Commands.read(words, call.endsWith("..."));
    }
}
