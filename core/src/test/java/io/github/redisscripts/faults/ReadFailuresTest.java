package io.github.redisscripts.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.OutcomeUnknownException;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.calls.Scripts;
import io.github.redisscripts.scripts.Lua;
import io.lettuce.core.resource.NettyCustomizer;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** After any failure while reading, what is left of the reply must reach nobody. */
class ReadFailuresTest extends OwnServerTest {

    @RedisScript
    interface Blobs {

        @Lua("return string.rep(ARGV.letter, ARGV.length)")
        String repeat(@Key String key, @Arg String letter, @Arg int length);
    }

    @Test
    void errorInTheMiddleOfAReplyClosesTheConnection() {
        AtomicInteger readsUntilError = new AtomicInteger(-1);
        NettyCustomizer failing = new NettyCustomizer() {
            @Override
            public void afterChannelInitialized(Channel channel) {
                channel.pipeline().addFirst(new ChannelInboundHandlerAdapter() {
                    @Override
                    public void channelRead(ChannelHandlerContext context, Object bytes) {
                        if (readsUntilError.decrementAndGet() == 0) {
                            ((ByteBuf) bytes).release();
                            throw new OutOfMemoryError("Cannot reserve direct buffer memory");
                        }
                        context.fireChannelRead(bytes);
                    }
                });
            }
        };
        Blobs blobs = fixture.resources(resources -> resources.nettyCustomizer(failing))
                .start(Blobs.class);
        readsUntilError.set(3);

        assertThatThrownBy(() -> blobs.repeat("k", "a", 20 << 20))
                .isInstanceOf(OutcomeUnknownException.class)
                .hasMessageContaining("direct buffer memory");
        assertThat(blobs.repeat("k", "b", 2)).isEqualTo("bb");
    }

    @Test
    void replyThatIsNotRedisClosesTheConnection() {
        Blobs blobs = fixture.start(Blobs.class);
        proxy.rewriteReplies(reply -> reply.equals("$1\r\na\r\n") ? "HTTP/1.1 400\r\n$1\r\na\r\n" : reply);

        assertThatThrownBy(() -> blobs.repeat("k", "a", 1))
                .isInstanceOf(OutcomeUnknownException.class)
                .hasMessageContaining("not in Redis's protocol");
        assertThat(blobs.repeat("k", "b", 2)).isEqualTo("bb");
    }

    @Test
    void laterCallsGetTheirOwnRepliesAfterDirectMemoryWasShort() throws Exception {
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:MaxDirectMemorySize=64m",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        ShortOfMemory.class.getName(),
                        Integer.toString(redis.port()))
                .redirectErrorStream(true)
                .start();
        String output = new String(child.getInputStream().readAllBytes(), UTF_8);
        assertThat(child.waitFor()).as(output).isZero();
        assertThat(output).contains("later: [b, cc, ddd]");
    }

    static final class ShortOfMemory {

        private ShortOfMemory() {}

        public static void main(String[] arguments) {
            try (Scripts fixture = new Scripts().on(Integer.parseInt(arguments[0]))) {
                Blobs blobs = fixture.start(Blobs.class);
                List<ByteBuffer> ballast = new ArrayList<>();
                assertThatThrownBy(() ->
                                IntStream.range(0, 100).forEach(i -> ballast.add(ByteBuffer.allocateDirect(1 << 20))))
                        .isInstanceOf(OutOfMemoryError.class);
                Throwable failure = catchThrowable(() ->
                        assertThat(blobs.repeat("k", "a", 20 << 20).length()).isEqualTo(20 << 20));
                assertThat(failure == null || failure instanceof OutcomeUnknownException)
                        .as("%s", failure)
                        .isTrue();
                ballast.clear();
                System.out.println("later: "
                        + List.of(blobs.repeat("k", "b", 1), blobs.repeat("k", "c", 2), blobs.repeat("k", "d", 3)));
            }
        }
    }
}
