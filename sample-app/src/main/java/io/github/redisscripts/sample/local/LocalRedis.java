package io.github.redisscripts.sample.local;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import redis.embedded.core.ExecutableProvider;

/** A Redis process on loopback that saves nothing. */
public final class LocalRedis implements AutoCloseable {

    public static final String HOST = "127.0.0.1";

    private static final Log logger = LogFactory.getLog(LocalRedis.class);
    private static final int START_SECONDS = 30;

    private final int port;
    private final Process process;

    public LocalRedis() throws IOException {
        this(freePort());
    }

    public LocalRedis(int port) throws IOException {
        Path binary = binary();
        this.port = port;
        this.process = new ProcessBuilder(
                        binary.toString(),
                        "--bind",
                        HOST,
                        "--port",
                        Integer.toString(port),
                        "--save",
                        "",
                        "--dbfilename",
                        UUID.randomUUID() + ".rdb")
                .redirectErrorStream(true)
                .start();
        awaitReady();
        logger.info("Started " + binary + " at " + url() + ", as process " + process.pid());
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    public int port() {
        return port;
    }

    public String url() {
        return "redis://" + HOST + ":" + port;
    }

    /** The server on PATH, else the bundled 6.2, which {@code -Dredis.bundled=true} also selects. */
    private static Path binary() throws IOException {
        String path = Boolean.getBoolean("redis.bundled") ? "" : System.getenv().getOrDefault("PATH", "");
        Optional<Path> installed = Stream.of("redis-server", "valkey-server")
                .flatMap(name -> Stream.of(path.split(File.pathSeparator))
                        .filter(folder -> !folder.isEmpty())
                        .map(folder -> Path.of(folder, name)))
                .filter(Files::isExecutable)
                .findFirst();
        return installed.isPresent()
                ? installed.get()
                : ExecutableProvider.newJarResourceProvider().get().toPath();
    }

    private void awaitReady() throws IOException {
        CompletableFuture<Boolean> ready = new CompletableFuture<>();
        List<String> output = new CopyOnWriteArrayList<>();
        // Reads to the end, because Redis would stop at a full pipe.
        Thread reader = new Thread(
                () -> {
                    try (Stream<String> lines = process.inputReader().lines()) {
                        lines.filter(line -> !ready.isDone()).forEach(line -> {
                            output.add(line);
                            if (line.contains("Ready to accept connections")) {
                                ready.complete(true);
                            }
                        });
                    } catch (UncheckedIOException ex) {
                        logger.debug("Redis's output has ended", ex);
                    }
                    ready.complete(false);
                },
                "local-redis");
        reader.setDaemon(true);
        reader.start();
        if (!ready.completeOnTimeout(false, START_SECONDS, TimeUnit.SECONDS).join()) {
            close();
            throw new IOException("Redis did not start. Install redis-server, or set spring.data.redis.host.\n"
                    + String.join("\n", output));
        }
    }

    /** Kills the process: the server has nothing to save, and a server that is busy with a script ignores a request to stop. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
