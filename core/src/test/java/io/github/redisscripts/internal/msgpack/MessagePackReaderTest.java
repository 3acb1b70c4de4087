package io.github.redisscripts.internal.msgpack;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.redisscripts.internal.execution.CallResult;
import io.github.redisscripts.internal.execution.WrappedReplies;
import io.github.redisscripts.servers.RedisServer;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** The reader against the {@code cmsgpack} of a real server, and against damaged bytes. */
class MessagePackReaderTest {

    /** Each side of each limit between two encodings. */
    private static final List<Integer> SIZES = List.of(0, 1, 15, 16, 31, 32, 255, 256, 65_535, 65_536);

    private record Generated(String lua, Object value) {}

    private static Generated any(Random random, int depth) {
        int size = SIZES.get(random.nextInt(depth == 3 ? SIZES.size() : 6));
        long integer = (random.nextBoolean() ? 1 : -1) * ((1L << random.nextInt(53)) - random.nextInt(2));
        double fraction = random.nextBoolean() ? 0.5 : Math.scalb(random.nextDouble(), -random.nextInt(1000));
        Generated inner = depth == 0 ? null : any(random, depth == 3 && size > 256 ? 0 : depth - 1);
        String filled = "(function() local t, v = {}, %s for i = 1, " + size + " do t[%s] = v end return t end)()";
        return switch (random.nextInt(depth == 0 ? 4 : 6)) {
            case 0 -> new Generated(Long.toString(integer), integer);
            case 1 -> new Generated(Double.toString(fraction), fraction);
            case 2 -> new Generated("string.rep('\\193', " + size + ")", "\u00c1".repeat(size));
            case 3 ->
                size == 0 ? new Generated("cjson.null", null) : new Generated(Boolean.toString(size > 16), size > 16);
            case 4 -> new Generated(filled.formatted(inner.lua, "i"), Collections.nCopies(size, inner.value));
            default -> {
                Map<Object, Object> entries = new HashMap<>();
                LongStream.rangeClosed(1, size).forEach(key -> entries.put(-key, inner.value));
                yield new Generated(filled.formatted(inner.lua, "-i"), size == 0 ? List.of() : entries);
            }
        };
    }

    private static Object plain(Object value) {
        if (value instanceof LuaTable table) {
            Map<Object, Object> entries = new HashMap<>();
            for (int i = 0; i < table.pairs().size(); i += 2) {
                entries.put(plain(table.pairs().get(i)), plain(table.pairs().get(i + 1)));
            }
            return entries;
        }
        return value instanceof List<?> elements
                ? elements.stream().map(MessagePackReaderTest::plain).toList()
                : value instanceof byte[] bytes ? new String(bytes, ISO_8859_1) : value;
    }

    private static byte[] pack(String lua) {
        return (byte[])
                RedisServer.shared().ask(redis -> redis.eval(("return cmsgpack.pack(" + lua + ")").getBytes(UTF_8)));
    }

    private static Object read(byte[] bytes) {
        return plain(new MessagePackReader(bytes, 0).last(Set.of()));
    }

    @Test
    void readsWhatCmsgpackWritesAndRefusesItWhenDamaged() {
        Random random = new Random(24);
        int refused = 0;
        for (int i = 0; i < 200; i++) {
            Generated generated = any(random, 3);
            byte[] bytes = pack(generated.lua);
            assertThat(read(bytes)).as(generated.lua).isEqualTo(generated.value);

            assertThatThrownBy(() -> read(Arrays.copyOf(bytes, random.nextInt(bytes.length))))
                    .isInstanceOf(UnreadableReply.class)
                    .hasMessageContaining("cut short");
            assertThatThrownBy(() -> read(Arrays.copyOf(bytes, bytes.length + 1)))
                    .hasMessageContaining("more bytes follow");
            for (int change = 0; change < (bytes.length < 5_000 ? 20 : 1); change++) {
                byte[] damaged = bytes.clone();
                damaged[random.nextInt(Math.min(damaged.length, 12))] = (byte) random.nextInt();
                Throwable failure = catchThrowable(() -> read(damaged));
                if (failure != null) {
                    assertThat(failure).isInstanceOf(UnreadableReply.class);
                    refused++;
                }
            }
        }
        assertThat(refused).isGreaterThan(500);
    }

    @Test
    void numbersThatLuaMayHaveRoundedAreDoublesOnEveryProcessor() {
        assertThat(read(pack("{2^53 - 1, 2^53, -2^53, 2^63, -2^63, 2^64, 1/0, 0/0}")))
                .isEqualTo(List.of(
                        (1L << 53) - 1,
                        0x1p53,
                        -0x1p53,
                        0x1p63,
                        -0x1p63,
                        0x1p64,
                        Double.POSITIVE_INFINITY,
                        Double.NaN));
    }

    @Test
    void lengthBeyondTheBytesAllocatesNothing() {
        for (int type : List.of(0xDB, 0xDD, 0xDF)) {
            assertThatThrownBy(() -> read(new byte[] {(byte) type, 0x7F, -1, -1, 0, 1}))
                    .hasMessageContaining("cut short");
        }
    }

    @Test
    void damagedOutcomeIsUnreadable() {
        for (String bytes :
                List.of("\u00c1", "\u00c1\u0001\u0001", "\u00c1\u00a6raised\u0001", "\u0092\u0001", "\u00c4")) {
            assertThat(WrappedReplies.of(bytes.getBytes(ISO_8859_1))).isInstanceOf(CallResult.Unreadable.class);
        }
    }
}
