package io.github.redisscripts.servers;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import redis.embedded.core.ExecutableProvider;

/** Finds the programs that tests start. */
final class Binaries {

    /** The server on PATH, else the bundled 6.2, which {@code -Dredis.bundled} also selects. */
    static final Path REDIS = (Boolean.getBoolean("redis.bundled")
                    ? Optional.<Path>empty()
                    : onPath("redis-server", "valkey-server"))
            .orElseGet(Binaries::bundled);

    private Binaries() {}

    /** Debian puts some servers in /usr/sbin, which is not on an ordinary user's PATH. */
    static Optional<Path> onPath(String... names) {
        String[] folders = (System.getenv("PATH") + File.pathSeparator + "/usr/sbin").split(File.pathSeparator, -1);
        return Stream.of(names)
                .flatMap(name -> Stream.of(folders).map(folder -> Path.of(folder, name)))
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
