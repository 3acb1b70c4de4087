package io.github.redisscripts.test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.Import;
import org.springframework.util.Assert;

/**
 * Lets a test set the time that scripts see, make keys expire, read the commands that a call ran, and measure which
 * lines of Lua have run. Importing this class instruments the scripts of that application context. They still run on
 * Redis, with the same results and exceptions.
 *
 * <pre>
 * &#64;DataRedisTest
 * &#64;Import(ScriptProbe.class)
 * class LimitsTest {
 *     &#64;Test
 *     void readsTheBucketOnce(&#64;Autowired Limits limits, &#64;Autowired ScriptProbe probe) {
 *         probe.setTime(Instant.parse("2030-01-01T00:00:00Z"));
 *         limits.take("ann", 2, Duration.ofMinutes(1));
 *         assertThat(probe.trace()).extracting(ScriptProbe.Step::command).containsExactly("TIME", "GET", "SET");
 *     }
 * }
 * </pre>
 */
@Import(ProbeRecorder.class)
public final class ScriptProbe {

    private final ProbeRecorder recorder;

    ScriptProbe(ProbeRecorder recorder) {
        this.recorder = recorder;
    }

    /**
     * Fixes what {@code TIME} returns to the scripts of later calls, to the microsecond. A time that a script gives
     * to {@code EXPIREAT} or its kin counts by this clock. No key ages by it: see {@link #advance}.
     */
    public void setTime(Instant time) {
        Assert.isTrue(!time.isBefore(Instant.EPOCH), "Redis's TIME is never before 1970");
        recorder.setTime(time);
    }

    /**
     * Moves the scripts' clock forward, and takes as much off the time to live of every key that a script has touched,
     * receipts included. A key whose time is up is gone when this returns. Any other key ages when a call declares it.
     * A clock that {@link #setTime} has not fixed keeps running.
     */
    public void advance(Duration duration) {
        Assert.isTrue(!duration.isNegative(), "The clock cannot advance by a negative duration. Use setTime");
        recorder.advance(duration);
    }

    /** Lets scripts see Redis's own time again. */
    public void resetTime() {
        recorder.setTime(null);
    }

    /**
     * The Redis commands and {@code redis.log} lines of the call that started last, also if it failed. Of more than
     * 1,000, the last 1,000 are kept. The list is empty if that call ran no line, as when its receipt answered it.
     */
    public List<Step> trace() {
        return recorder.trace();
    }

    /**
     * Writes how often each line and branch of the {@code .lua} files has run since the context started, in the LCOV
     * format. It replaces the file, and creates its folders.
     */
    public void writeLcov(Path file) throws IOException {
        Files.createDirectories(Objects.requireNonNull(file.toAbsolutePath().getParent()));
        Files.writeString(file, recorder.lcov());
    }

    /**
     * A Redis command or a {@code redis.log} that a script ran. A string is cut after 500 bytes, and the arguments and
     * the reply each after 100 values or about 2,000 bytes. Bytes that are not UTF-8 are written as {@code \xff}.
     *
     * <pre>
     * scripts/limits/take.lua:5: GET client:{ann}:bucket -&gt; nil
     * </pre>
     *
     * @param number its position in the call, counted from 1
     * @param command the command's name as the script wrote it, or {@code redis.log}
     * @param reply a {@code Long}, a {@code String} or a {@code List}; null for nil, an error or a log line
     * @param error the error that Redis gave in place of a reply, or null
     */
    public record Step(
            long number,
            String file,
            int line,
            String command,
            List<String> arguments,
            @Nullable Object reply,
            @Nullable String error) {

        @Override
        public String toString() {
            String outcome = error != null ? "error: " + error : Objects.toString(reply, "nil");
            return file + ":" + line + ": " + command
                    + arguments.stream().map(argument -> " " + quoted(argument)).collect(Collectors.joining())
                    + (command.equals("redis.log") ? "" : " -> " + outcome);
        }

        private static String quoted(String argument) {
            return argument.matches("\\S+") ? argument : '"' + argument + '"';
        }
    }
}
