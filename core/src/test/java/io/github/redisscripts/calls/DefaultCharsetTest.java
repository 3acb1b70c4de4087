package io.github.redisscripts.calls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.scripts.Lua;
import io.github.redisscripts.servers.RedisServer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The default charset is fixed when a JVM starts, so this starts one. */
@Tag("any-server")
class DefaultCharsetTest {

    @RedisScript
    interface Greeter {
        @Lua("-- 问候\nreturn '你好 ' .. KEYS.name")
        String greet(@Key("用户:<name>") String name);
    }

    public static void main(String[] arguments) {
        try (Scripts fixture = new Scripts().on(Integer.parseInt(arguments[0]))) {
            assertThat(Charset.defaultCharset().name()).isEqualTo(arguments[1]);
            assertThat(fixture.start(Greeter.class).greet("é😀")).isEqualTo("你好 用户:é😀");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"US-ASCII", "GBK"})
    void resultDoesNotDependOnIt(String charset, @TempDir Path folder) throws Exception {
        Path output = folder.resolve("output");
        Process jvm = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Dfile.encoding=" + charset,
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        getClass().getName(),
                        Integer.toString(RedisServer.shared().port()),
                        charset)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(jvm.waitFor(2, TimeUnit.MINUTES)).isTrue();
            assertThat(jvm.exitValue()).as(Files.readString(output, ISO_8859_1)).isZero();
        } finally {
            jvm.destroyForcibly();
        }
    }
}
