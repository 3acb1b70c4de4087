package io.github.redisscripts.servers;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.util.function.ThrowingSupplier;

/** Hands out loopback ports to the tests' servers, each port once. */
public final class Ports {

    private static final int CLUSTER_BUS_OFFSET = 10_000;

    // Below the ephemeral range, so that no client takes the port of a server that is being restarted.
    private static final int FIRST = 10_000;

    /** Builds that run at once share this file. A lock on its nth byte reserves port n until the JVM ends. */
    private static final FileChannel RESERVATIONS = ThrowingSupplier.of(() -> FileChannel.open(
                    Path.of(
                            System.getProperty("java.io.tmpdir"),
                            "redis-scripts-ports-" + System.getProperty("user.name")),
                    StandardOpenOption.CREATE,
                    StandardOpenOption.WRITE))
            .get();

    private static final AtomicInteger NEXT = new AtomicInteger(FIRST);

    private Ports() {}

    /** A port that nothing listens on; nor on its Cluster bus port. */
    public static int next() {
        for (int port = NEXT.getAndIncrement(); port < FIRST + CLUSTER_BUS_OFFSET; port = NEXT.getAndIncrement()) {
            if (reserve(port) && isFree(port) && isFree(port + CLUSTER_BUS_OFFSET)) {
                return port;
            }
        }
        throw new IllegalStateException("No free port");
    }

    private static boolean reserve(int port) {
        return ThrowingSupplier.of(() -> RESERVATIONS.tryLock(port, 1, false)).get() != null;
    }

    /**
     * Binds without listening. A process that another thread is starting holds the JVM's sockets for a moment, so a
     * listener could keep the port after it is closed. A reusable address that is only bound keeps nobody out.
     */
    static boolean isFree(int port) {
        try (Socket probe = new Socket()) {
            probe.setReuseAddress(true);
            probe.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
            return true;
        } catch (IOException taken) {
            return false;
        }
    }

    static boolean isListening(int port) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return socket.isConnected();
        }
    }
}
