package io.github.redisscripts.servers;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicInteger;

/** Hands out loopback ports to the tests' servers, each port once. */
public final class Ports {

    private static final int CLUSTER_BUS_OFFSET = 10_000;

    // Below the ephemeral range, so that no client takes the port of a server that is being restarted.
    private static final AtomicInteger NEXT =
            new AtomicInteger(10_000 + (int) (ProcessHandle.current().pid() % 20) * 500);

    private Ports() {}

    /** A port that nothing listens on; nor on its Cluster bus port. */
    public static int next() {
        for (int port = NEXT.getAndIncrement(); port < 22_000; port = NEXT.getAndIncrement()) {
            if (isFree(port) && isFree(port + CLUSTER_BUS_OFFSET)) {
                return port;
            }
        }
        throw new IllegalStateException("No free port");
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
