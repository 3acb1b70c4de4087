package io.github.redisscripts.servers;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;

/** Stands between a client and a server on loopback, to lose or hold back what passes. */
public final class TcpProxy implements AutoCloseable {

    private final int port = RedisServer.freePort();
    private final int serverPort;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final AtomicReference<Cut> nextCut = new AtomicReference<>();
    private volatile CompletableFuture<?> repliesFlow = CompletableFuture.completedFuture(null);
    private volatile ServerSocket listener;

    public TcpProxy(RedisServer server) {
        this.serverPort = server.port();
        resume();
    }

    public int port() {
        return port;
    }

    /** Drops the next reply, and closes its connection. */
    public void dropNextReply(Close how) {
        nextCut.set(new Cut(how, 0));
    }

    /** Passes on the start of the next reply, and closes its connection. */
    public void cutNextReply(int bytes) {
        nextCut.set(new Cut(Close.FIN, bytes));
    }

    /** Requests still reach the server, as with a server that is slow to answer. */
    public void holdReplies() {
        repliesFlow = new CompletableFuture<>();
    }

    public void releaseReplies() {
        repliesFlow.complete(null);
    }

    /** Closes every connection and refuses new ones, as a server that is down does. */
    public void suspend() {
        closeQuietly(listener);
        sockets.forEach(TcpProxy::closeQuietly);
    }

    public void resume() {
        try {
            ServerSocket accepting = new ServerSocket(port, 100, InetAddress.getLoopbackAddress());
            listener = accepting;
            background(() -> {
                while (!accepting.isClosed()) {
                    relay(accepting.accept());
                }
            });
        } catch (IOException ex) {
            throw new UncheckedIOException(ex);
        }
    }

    private void relay(Socket client) throws IOException {
        Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
        for (Socket socket : List.of(client, server)) {
            socket.setTcpNoDelay(true);
            sockets.add(socket);
        }
        background(() -> {
            try (client;
                    server) {
                client.getInputStream().transferTo(server.getOutputStream());
            }
        });
        background(() -> {
            try (client;
                    server) {
                relayReplies(server.getInputStream(), client);
            } finally {
                sockets.removeAll(List.of(client, server));
            }
        });
    }

    private void relayReplies(InputStream replies, Socket client) throws IOException {
        byte[] buffer = new byte[16_384];
        for (int length = replies.read(buffer); length > 0; length = replies.read(buffer)) {
            repliesFlow.join();
            Cut cut = nextCut.getAndSet(null);
            client.getOutputStream().write(buffer, 0, cut == null ? length : Math.min(length, cut.after()));
            if (cut != null) {
                client.setSoLinger(cut.how() == Close.RST, 0);
                return;
            }
        }
    }

    private static void background(Relay relay) {
        Thread thread = new Thread(
                () -> {
                    try {
                        relay.run();
                    } catch (IOException closed) {
                        // Either side may close at any time; that ends the relay.
                    }
                },
                "tcp-proxy");
        thread.setDaemon(true);
        thread.start();
    }

    private static void closeQuietly(Closeable socket) {
        try {
            socket.close();
        } catch (IOException ex) {
            throw new UncheckedIOException(ex);
        }
    }

    @Override
    public void close() {
        releaseReplies();
        suspend();
    }

    public enum Close {
        FIN,
        RST
    }

    private record Cut(Close how, int after) {}

    private interface Relay {
        void run() throws IOException;
    }
}
