package io.github.redisscripts.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.OutcomeUnknownException;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.UnexpectedReplyException;
import io.github.redisscripts.calls.Scripts;
import io.github.redisscripts.internal.client.Transport;
import io.github.redisscripts.internal.client.connection.NodeConnection;
import io.github.redisscripts.internal.client.connection.Query;
import io.github.redisscripts.internal.client.protocol.Result;
import io.github.redisscripts.internal.client.settings.FactoryReader;
import io.github.redisscripts.internal.client.timing.ThreadScheduler;
import io.github.redisscripts.scripts.Lua;
import io.github.redisscripts.servers.RedisServer;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Large replies and requests, in a JVM with 96 MB of heap and 10 MB of direct memory. */
@Tag("any-server")
class SmallHeapTest {

    @RedisScript
    interface Blobs {

        @Lua("redis.call('INCR', KEYS.runs) return string.rep(string.rep('x', 1048576), ARGV.megabytes)")
        @Script(idempotent = true)
        byte[] blob(@Key String runs, @Arg int megabytes);

        @Lua("local rows = {} for i = 1, ARGV.count do rows[i] = {id = 'item-' .. i, rank = i, n = 1} end return rows")
        List<Object> rows(@Arg int count);

        @Lua("return 'a' .. string.rep(string.rep('€', 349525), ARGV.megabytes)")
        String text(@Arg int megabytes);

        @Lua("return #ARGV.value")
        long lengthOf(@Arg byte[] value);
    }

    @Test
    void onlyTheCallThatIsTooLargeFails(@TempDir Path folder) throws Exception {
        Path output = folder.resolve("output");
        try (RedisServer redis = RedisServer.start("lua-time-limit 600000")) {
            Process child = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-Xmx96m",
                            "-XX:+UseG1GC",
                            "-XX:MaxDirectMemorySize=10m",
                            "-XX:TieredStopAtLevel=1",
                            "-cp",
                            System.getProperty("java.class.path"),
                            Child.class.getName(),
                            Integer.toString(redis.port()))
                    .redirectErrorStream(true)
                    .redirectOutput(output.toFile())
                    .start();
            try {
                assertThat(child.onExit()).succeedsWithin(Duration.ofMinutes(5));
            } finally {
                child.destroyForcibly();
            }
            assertThat(child.exitValue()).as(Files.readString(output, UTF_8)).isZero();
            assertThat(redis.<String>ask(jedis -> jedis.get("refused")))
                    .as("neither is repeated")
                    .isEqualTo("2");
        }
    }

    static final class Child {

        private Child() {}

        public static void main(String[] arguments) {
            try (Scripts fixture =
                    new Scripts().on(Integer.parseInt(arguments[0])).timeout(Duration.ofMinutes(4))) {
                Blobs blobs = fixture.start(Blobs.class, Counter.class);
                assertThat(blobs.lengthOf(new byte[15 << 20])).isEqualTo(15 << 20);

                AtomicBoolean done = new AtomicBoolean();
                CompletableFuture<Void> otherCaller = CompletableFuture.runAsync(() -> {
                    for (long count = 1; !done.get() && count < 10_000_000; count++) {
                        assertThat(fixture.get(Counter.class).count("k")).isEqualTo(count);
                    }
                });
                try {
                    dropsStrings(blobs);
                    refusesWhatWouldFillTheHeapWhenDecoded(blobs);
                    usesPlainEval(fixture);
                } finally {
                    done.set(true);
                }
                otherCaller.join();

                assertThat(blobs.blob("read", 20).length)
                        .as("the memory is free again")
                        .isEqualTo(20 << 20);
                assertThat(fixture.template().opsForValue().get("read")).isEqualTo("1");
                assertThat(fixture.connectionCounts().lost()).isZero();
            }
        }

        private static void dropsStrings(Blobs blobs) {
            assertThatThrownBy(() -> blobs.blob("refused", 49))
                    .isInstanceOf(OutcomeUnknownException.class)
                    .hasMessageContaining("is over the limit of");
            withFullHeap(() -> assertThatThrownBy(() -> blobs.blob("refused", 40))
                    .isInstanceOf(OutcomeUnknownException.class)
                    .hasMessageContaining("did not fit in the free heap"));
        }

        private static void refusesWhatWouldFillTheHeapWhenDecoded(Blobs blobs) {
            assertThat(blobs.rows(70_000).size()).isEqualTo(70_000);
            assertThat(blobs.text(9).length()).isEqualTo(9 * 349_525 + 1);
            for (ThrowingCallable call : List.<ThrowingCallable>of(() -> blobs.rows(600_000), () -> blobs.text(20))) {
                assertThatThrownBy(call)
                        .isInstanceOf(UnexpectedReplyException.class)
                        .hasMessageContaining("would take more than 48 MB when it is decoded");
            }
        }

        /**
         * A method packs its script's tables into a string, and copies its arguments, so these cases use a plain EVAL.
         */
        private static void usesPlainEval(Scripts fixture) {
            FactoryReader factory = FactoryReader.of(fixture.connections(), List.of(), () -> null);
            Transport transport = new Transport(factory, false, 1, new ThreadScheduler());
            RedisServer.waitUntil(
                    "it is connected",
                    () -> transport.members(0).get(0).connection().get() instanceof NodeConnection);
            NodeConnection connection =
                    (NodeConnection) transport.members(0).get(0).connection().get();

            List<byte[]> large = new ArrayList<>(Query.words("EVAL", "return #ARGV[1]", "0"));
            large.add(new byte[30 << 20]);
            assertThat(connection.ask(large).result().join()).isEqualTo(new Result.Value(30L << 20));
            large.clear();

            assertThat(reasonFor(connection, 5_000_000, "1")).contains("is over the limit of");
            withFullHeap(() -> assertThat(reasonFor(connection, 40_000, "string.rep('x', 1000)"))
                    .contains("did not fit in the free heap"));
            assertThat(((Result.Value) connection.ask("PING").result().join()).text())
                    .isEqualTo("PONG");
            transport.disconnect().join();
        }

        private static String reasonFor(NodeConnection connection, int elements, String element) {
            String lua = "local t, e = {}, " + element + " for i = 1, " + elements + " do t[i] = e end return t";
            return ((Result.Lost) connection.ask("EVAL", lua, "0").result().join()).reason();
        }

        private static void withFullHeap(Runnable action) {
            List<byte[]> ballast = new ArrayList<>();
            for (int i = 0; i < 50 * 64; i++) {
                ballast.add(new byte[16 << 10]);
            }
            try {
                action.run();
            } finally {
                Reference.reachabilityFence(ballast);
            }
        }
    }
}
