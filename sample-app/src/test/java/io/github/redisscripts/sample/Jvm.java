package io.github.redisscripts.sample;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A JVM of its own, for what depends on how an application is launched. */
final class Jvm implements AutoCloseable {

    private final Path log;
    private final Process process;

    Jvm(Path log, List<String> classPath, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                String.join(File.pathSeparator, classPath)));
        command.addAll(List.of(arguments));
        this.log = log;
        this.process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
    }

    /** A folder, and then this JVM's class path without the tests and without the entries that match. */
    static List<String> classPath(Path first, String without) {
        return Stream.concat(
                        Stream.of(first.toString()),
                        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                                .filter(entry -> !entry.isEmpty())
                                .filter(entry -> !Path.of(entry)
                                        .getFileName()
                                        .toString()
                                        .matches(".*(test|webflux|" + without + ").*")))
                .toList();
    }

    /** Waits until the sample has started so many times, and returns a client of the last. */
    Http awaitStart(int times) throws IOException {
        Pattern started = Pattern.compile("http://127.0.0.1:(\\d+)/actuator/health");
        Callable<List<MatchResult>> starts =
                () -> started.matcher(output()).results().toList();
        List<MatchResult> found =
                await().atMost(Duration.ofMinutes(2)).until(starts, all -> all.size() >= times || !process.isAlive());
        assertThat(found).as(output()).hasSize(times);
        return new Http(Integer.parseInt(found.get(times - 1).group(1)));
    }

    void awaitSuccess() throws IOException {
        await().atMost(Duration.ofMinutes(2)).until(() -> !process.isAlive());
        assertThat(process.exitValue()).as(output()).isZero();
    }

    String output() throws IOException {
        return Files.readString(log, ISO_8859_1);
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
