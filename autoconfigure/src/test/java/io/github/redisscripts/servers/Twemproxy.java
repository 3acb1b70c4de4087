package io.github.redisscripts.servers;

import static io.github.redisscripts.servers.RedisServer.HOST;
import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** A real Twemproxy on loopback, in front of some servers. */
public final class Twemproxy implements AutoCloseable {

    private final int port = Ports.next();
    private final Path folder;
    private final Process process;

    /** Skips the test where Twemproxy is not installed. */
    public Twemproxy(RedisServer... servers) throws IOException {
        Optional<Path> binary = Binaries.onPath("nutcracker");
        assumeTrue(binary.isPresent(), "Twemproxy (Debian's nutcracker) is not installed");
        folder = Files.createTempDirectory("twemproxy");
        List<String> lines = new ArrayList<>(List.of(
                "pool:",
                "  listen: " + HOST + ":" + port,
                "  redis: true",
                "  hash: md5",
                "  hash_tag: \"{}\"",
                "  servers:"));
        Stream.of(servers).forEach(server -> lines.add("   - " + server.address() + ":1"));
        Path configuration = Files.write(folder.resolve("pool.yml"), lines);
        process = new ProcessBuilder(
                        binary.get().toString(),
                        "-c",
                        configuration.toString(),
                        "-a",
                        HOST,
                        "-s",
                        Integer.toString(Ports.next()))
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
        waitUntil("Twemproxy has started", () -> Ports.isListening(port));
    }

    public int port() {
        return port;
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        FileSystemUtils.deleteRecursively(folder.toFile());
    }
}
