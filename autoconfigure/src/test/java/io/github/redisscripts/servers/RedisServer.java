package io.github.redisscripts.servers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.util.FileSystemUtils;
import org.springframework.util.function.ThrowingSupplier;
import redis.clients.jedis.Jedis;

/** A real Redis process on loopback. Tests look at it through Jedis, which shares no code with what they test. */
public final class RedisServer implements AutoCloseable {

    public static final String HOST = "127.0.0.1";

    private static final Set<RedisServer> RUNNING = ConcurrentHashMap.newKeySet();

    private static RedisServer shared;

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> RUNNING.forEach(RedisServer::close)));
    }

    private final int port = Ports.next();
    private final Path folder;
    private final List<String> command = new ArrayList<>();
    private Process process;

    private RedisServer(List<String> flags, String... configuration) {
        try {
            folder = Files.createTempDirectory("redis");
            List<String> lines = new ArrayList<>(List.of("bind " + HOST, "port " + port));
            lines.addAll(List.of(configuration));
            command.add(Binaries.REDIS.toString());
            command.add(Files.write(folder.resolve("redis.conf"), lines).toString());
            command.addAll(flags);
        } catch (IOException ex) {
            throw new UncheckedIOException(ex);
        }
        RUNNING.add(this);
        restart();
    }

    /** Starts a server with these extra lines of configuration. */
    public static RedisServer start(String... configuration) {
        return new RedisServer(List.of("--save", "", "--repl-diskless-sync-delay", "0"), configuration);
    }

    public static RedisServer sentinel(String... configuration) {
        return new RedisServer(List.of("--sentinel"), configuration);
    }

    /** One server for all the tests that neither stop it nor change its configuration. */
    public static synchronized RedisServer shared() {
        if (shared == null) {
            shared = start();
        }
        return shared;
    }

    public static boolean isRedis7() {
        return !shared().info("redis_version").startsWith("6.");
    }

    public static void assumeRedis7(String feature) {
        assumeTrue(isRedis7(), feature + " needs Redis 7");
    }

    public static void waitUntil(String what, Callable<Boolean> condition) {
        await(what)
                .atMost(Duration.ofSeconds(60))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .pollInSameThread()
                .ignoreExceptions()
                .until(condition);
    }

    public int port() {
        return port;
    }

    public String address() {
        return HOST + ":" + port;
    }

    public Jedis connect() {
        return new Jedis(HOST, port, 30_000);
    }

    public <T> T ask(Function<Jedis, T> question) {
        try (Jedis jedis = connect()) {
            return question.apply(jedis);
        }
    }

    public void run(Consumer<Jedis> commands) {
        try (Jedis jedis = connect()) {
            commands.accept(jedis);
        }
    }

    /** A field of {@code INFO}, or the empty string. */
    public String info(String field) {
        Matcher line =
                Pattern.compile("(?m)^" + Pattern.quote(field) + ":(.*)$").matcher(ask(jedis -> jedis.info("all")));
        return line.find() ? line.group(1) : "";
    }

    /** How often the server has run a command, such as {@code evalsha}. */
    public long calls(String command) {
        String statistics = info("cmdstat_" + command);
        return statistics.isEmpty() ? 0 : Long.parseLong(statistics.substring(6, statistics.indexOf(',')));
    }

    public boolean isRunning() {
        return process.isAlive();
    }

    /** Suspends the process. The system still accepts connections and bytes for it. */
    public void freeze() {
        signal("STOP");
    }

    public void thaw() {
        signal("CONT");
    }

    private void signal(String name) {
        assumeTrue(Binaries.onPath("sh").isPresent(), "Freezing a process needs a POSIX shell");
        ProcessBuilder kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid());
        assertThat(ThrowingSupplier.of(kill::start).get().onExit().join().exitValue())
                .isZero();
    }

    /** Kills the process, as a crash would. */
    public void stop() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
    }

    /** Starts the process again on the same port, with no data and no scripts. */
    public void restart() {
        stop();
        Path log = folder.resolve("redis.log");
        try {
            process = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
            waitUntil("Redis has started", () -> !process.isAlive() || Ports.isListening(port));
            if (!process.isAlive()) {
                throw new IllegalStateException("Redis did not start:\n" + Files.readString(log));
            }
        } catch (IOException ex) {
            throw new UncheckedIOException(ex);
        }
    }

    /** Starts a Cluster node again without its nodes.conf, so that it has a new id and knows no other node. */
    public void restartAsStranger() {
        stop();
        FileSystemUtils.deleteRecursively(folder.resolve("nodes.conf").toFile());
        FileSystemUtils.deleteRecursively(folder.resolve("dump.rdb").toFile());
        restart();
    }

    @Override
    public void close() {
        stop();
        RUNNING.remove(this);
        FileSystemUtils.deleteRecursively(folder.toFile());
    }
}
