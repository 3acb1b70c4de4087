package io.github.redisscripts.servers;

import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Stands between a client and a server on loopback, to lose or hold back what passes. */
public final class TcpProxy implements AutoCloseable {

    private final int port = Ports.next();
    private volatile int serverPort;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final AtomicReference<Cut> nextCut = new AtomicReference<>();
    private volatile CompletableFuture<?> repliesFlow = CompletableFuture.completedFuture(null);
    private final Set<Socket> silenced = ConcurrentHashMap.newKeySet();
    private final AtomicInteger accepted = new AtomicInteger();
    private volatile UnaryOperator<String> rewriting = UnaryOperator.identity();
    private volatile String heldStart = "";
    private volatile Predicate<String> heldRequests = request -> false;
    private volatile CompletableFuture<?> requestsFlow = CompletableFuture.completedFuture(null);
    private volatile ServerSocket listener;
    private volatile CompletableFuture<?> acceptingEnded;

    public TcpProxy(RedisServer server) {
        this.serverPort = server.port();
        resume();
    }

    public int port() {
        return port;
    }

    /** New connections go to this server, as after a change of DNS. Those that are open stay where they are. */
    public void leadTo(RedisServer server) {
        serverPort = server.port();
    }

    /** A connection passes nothing more to the server once it has carried such bytes. */
    public void holdRequests(Predicate<String> which) {
        requestsFlow = new CompletableFuture<>();
        heldRequests = which;
    }

    public void releaseRequests() {
        requestsFlow.complete(null);
    }

    /** Drops the next reply, and closes its connection. */
    public void dropNextReply(Close how) {
        nextCut.set(new Cut(how, 0, ""));
    }

    /** Drops the next reply that starts so, and closes its connection. */
    public void dropNextReplyStarting(String start) {
        nextCut.set(new Cut(Close.FIN, 0, start));
    }

    /** How many connections have been made to it. */
    public int accepted() {
        return accepted.get();
    }

    /** The connections that are open stay open, and nothing passes through them. New ones work. */
    public void silenceOpenConnections() {
        silenced.addAll(sockets);
    }

    /** Changes the replies as they pass, to give a real server the words of another. */
    public void rewriteReplies(UnaryOperator<String> how) {
        rewriting = how;
    }

    /** Passes on the start of the next reply, and closes its connection. */
    public void cutNextReply(int bytes) {
        nextCut.set(new Cut(Close.FIN, bytes, ""));
    }

    /** Requests still reach the server, as with a server that is slow to answer. */
    public void holdReplies() {
        holdRepliesStarting("");
    }

    public void holdRepliesStarting(String start) {
        heldStart = start;
        repliesFlow = new CompletableFuture<>();
    }

    public void releaseReplies() {
        repliesFlow.complete(null);
    }

    /** Closes every connection and refuses new ones, as a server that is down does. */
    public void suspend() {
        closeQuietly(listener);
        // The last connection is known only once the accepting thread has ended.
        acceptingEnded.join();
        // A process that another thread is starting may still hold the listener.
        waitUntil("the port is free", () -> Ports.isFree(port));
        sockets.forEach(TcpProxy::closeQuietly);
    }

    public void resume() {
        try {
            ServerSocket accepting = new ServerSocket(port, 100, InetAddress.getLoopbackAddress());
            listener = accepting;
            acceptingEnded = background(() -> {
                while (!accepting.isClosed()) {
                    relay(accepting.accept());
                }
            });
        } catch (IOException ex) {
            throw new UncheckedIOException(ex);
        }
    }

    private void relay(Socket client) throws IOException {
        accepted.incrementAndGet();
        Socket server;
        try {
            server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
        } catch (IOException down) {
            client.close();
            return;
        }
        for (Socket socket : List.of(client, server)) {
            socket.setTcpNoDelay(true);
            sockets.add(socket);
        }
        background(() -> {
            try (client;
                    server) {
                relayRequests(client, server.getOutputStream());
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

    private void relayRequests(Socket client, OutputStream server) throws IOException {
        InputStream requests = client.getInputStream();
        byte[] buffer = new byte[16_384];
        for (int length = requests.read(buffer); length > 0; length = requests.read(buffer)) {
            if (!requestsFlow.isDone() && heldRequests.test(new String(buffer, 0, length, ISO_8859_1))) {
                requestsFlow.join();
            }
            if (!silenced.contains(client)) {
                server.write(buffer, 0, length);
            }
        }
    }

    private void relayReplies(InputStream replies, Socket client) throws IOException {
        byte[] buffer = new byte[16_384];
        for (int length = replies.read(buffer); length > 0; length = replies.read(buffer)) {
            String reply = rewriting.apply(new String(buffer, 0, length, ISO_8859_1));
            if (reply.startsWith(heldStart)) {
                repliesFlow.join();
            }
            Cut cut = nextCut.get();
            if (cut != null && reply.startsWith(cut.start()) && nextCut.compareAndSet(cut, null)) {
                client.getOutputStream().write(buffer, 0, Math.min(length, cut.after()));
                client.setSoLinger(cut.how() == Close.RST, 0);
                return;
            }
            if (!silenced.contains(client)) {
                client.getOutputStream().write(reply.getBytes(ISO_8859_1));
            }
        }
    }

    private static CompletableFuture<?> background(Relay relay) {
        CompletableFuture<Boolean> ended = new CompletableFuture<>();
        Thread thread = new Thread(
                () -> {
                    try {
                        relay.run();
                    } catch (IOException closed) {
                        // Either side may close at any time; that ends the relay.
                    } finally {
                        ended.complete(true);
                    }
                },
                "tcp-proxy");
        thread.setDaemon(true);
        thread.start();
        return ended;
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
        releaseRequests();
        releaseReplies();
        suspend();
    }

    public enum Close {
        FIN,
        RST
    }

    private record Cut(Close how, int after, String start) {}

    private interface Relay {
        void run() throws IOException;
    }
}
