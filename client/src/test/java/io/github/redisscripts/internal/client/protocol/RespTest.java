package io.github.redisscripts.internal.client.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.Unpooled;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("any-server")
class RespTest {

    private static List<Result> read(byte[] bytes, Random cuts) {
        return read(bytes, cuts, RespReader.MAX_REPLY_BYTES);
    }

    private static List<Result> read(byte[] bytes, Random cuts, long limit) {
        List<Result> replies = new ArrayList<>();
        RespReader reader = new RespReader(replies::add, limit);
        for (int from = 0; from < bytes.length; ) {
            int count = Math.min(bytes.length - from, 1 + cuts.nextInt(cuts.nextBoolean() ? 3 : 30_000));
            reader.read(Unpooled.wrappedBuffer(bytes, from, count));
            from += count;
        }
        return replies;
    }

    private static Object readable(Object reply) {
        if (reply instanceof List<?> elements) {
            return elements.stream().map(RespTest::readable).toList();
        }
        return reply instanceof byte[] bytes ? new String(bytes, ISO_8859_1) : reply;
    }

    @Test
    void whatIsWrittenIsReadWhereverTheChunksEnd() {
        Random random = new Random(1);
        for (int round = 0; round < 300; round++) {
            List<byte[]> words = Stream.generate(() -> {
                        byte[] word =
                                new byte[random.nextInt(10) == 0 ? 16_300 + random.nextInt(200) : random.nextInt(20)];
                        random.nextBytes(word);
                        return word;
                    })
                    .limit(1 + random.nextInt(40))
                    .toList();
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            RespWriter writer = new RespWriter((chunk, length) -> bytes.write(chunk, 0, length));
            writer.command(words);
            writer.flush();
            assertThat(read(bytes.toByteArray(), random))
                    .map(reply -> readable(((Result.Value) reply).reply()))
                    .containsExactly(readable(words));
        }
    }

    @Test
    void replyOverTheLimitIsDroppedWholeAndTheOthersAreExact() {
        Random random = new Random(4);
        List<Object> sent =
                Stream.generate(() -> anyReply(random, 3)).limit(2_000).toList();
        byte[] bytes = sent.stream()
                .map(RespTest::encoded)
                .collect(Collectors.joining())
                .getBytes(ISO_8859_1);

        List<Object> received = read(bytes, random, 300).stream()
                .map(reply -> reply instanceof Result.Value value
                        ? readable(value.reply())
                        : (Object) ((Result.Lost) reply).tooLarge())
                .toList();

        assertThat(received)
                .isEqualTo(sent.stream()
                        .map(reply -> sizeOf(reply) > 300 ? true : reply)
                        .toList());
        assertThat(Collections.frequency(received, true)).isBetween(200, 1_800);
    }

    private static Object anyReply(Random random, int depth) {
        return switch (random.nextInt(depth > 0 ? 4 : 2)) {
            case 0 -> random.nextLong();
            case 1 -> "*1\r\n".repeat(random.nextInt(random.nextBoolean() ? 3 : 100));
            default ->
                Stream.generate(() -> anyReply(random, depth - 1))
                        .limit(random.nextInt(5))
                        .toList();
        };
    }

    private static String encoded(Object reply) {
        if (reply instanceof List<?> elements) {
            return "*" + elements.size() + "\r\n"
                    + elements.stream().map(RespTest::encoded).collect(Collectors.joining());
        }
        return reply instanceof String text ? "$" + text.length() + "\r\n" + text + "\r\n" : ":" + reply + "\r\n";
    }

    private static int sizeOf(Object reply) {
        if (reply instanceof List<?> elements) {
            return elements.stream().mapToInt(element -> 24 + sizeOf(element)).sum();
        }
        return reply instanceof String text ? text.length() : 0;
    }

    @Test
    void everyTypeTakesItsResp2Form() {
        String reply =
                "*12\r\n:-9223372036854775808\r\n$-1\r\n*-1\r\n_\r\n#t\r\n,3.1400000000000001\r\n,-inf\r\n(123\r\n=6\r\ntxt:ab\r\n%1\r\n+k\r\n~0\r\n$0\r\n\r\n-ERR no\r\n";
        assertThat(readable(((Result.Value)
                                read(reply.getBytes(UTF_8), new Random(2)).get(0))
                        .reply()))
                .isEqualTo(Arrays.asList(
                        Long.MIN_VALUE,
                        null,
                        null,
                        null,
                        1L,
                        "3.14",
                        "-inf",
                        "123",
                        "ab",
                        List.of("k", List.of()),
                        "",
                        new Result.ServerError("ERR no")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"HTTP/1.1\r\n", ":12x\r\n", "$1\r\nab\r\n", "\r\n", ":1\n"})
    void anythingElseIsRefused(String reply) {
        assertThatThrownBy(() -> read(reply.getBytes(UTF_8), new Random(3)))
                .hasMessageContaining("not in Redis's protocol");
    }
}
