package io.github.redisscripts.servers;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import redis.embedded.core.ExecutableProvider;

/** The server that tests start: the one on PATH, else the bundled 6.2, which {@code -Dredis.bundled} also selects. */
final class RedisBinary {

    static final Path PATH = onPath().orElseGet(RedisBinary::bundled);

    private RedisBinary() {}

    private static Optional<Path> onPath() {
        if (Boolean.getBoolean("redis.bundled")) {
            return Optional.empty();
        }
        return Stream.of("redis-server", "valkey-server")
                .flatMap(name -> Stream.of(System.getenv("PATH").split(File.pathSeparator))
                        .map(folder -> Path.of(folder, name)))
                .filter(Files::isExecutable)
                .findFirst();
    }

    private static Path bundled() {
        try {
            return ExecutableProvider.newJarResourceProvider().get().toPath();
        } catch (IOException ex) {
            throw new UncheckedIOException(ex);
        }
    }
}
