package io.github.redisscripts.servers;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.springframework.util.function.ThrowingSupplier;
import redis.clients.jedis.Jedis;

/** Tests run side by side, so one takes a port while another starts a process that inherits the JVM's sockets. */
@Tag("any-server")
class PortsTest {

    private final int port = Ports.next();

    @Test
    void portWithAListenerIsNotFree() throws IOException {
        try (ServerSocket listener = listen()) {
            assertThat(Ports.isFree(listener.getLocalPort())).isFalse();
        }
    }

    @Test
    void freePortCanBeTakenAtOnce() throws Throwable {
        repeatWhileProcessesStart(() -> {
            if (Ports.isFree(port)) {
                try (ServerSocket listener = listen()) {
                    assertThat(listener.getLocalPort()).isEqualTo(port);
                }
            }
        });
    }

    @Test
    void suspendedProxyCanResumeAtOnce() throws Throwable {
        try (TcpProxy proxy = new TcpProxy(RedisServer.shared())) {
            repeatWhileProcessesStart(() -> {
                proxy.suspend();
                proxy.resume();
            });

            try (Jedis jedis = new Jedis(RedisServer.HOST, proxy.port(), 30_000)) {
                assertThat(jedis.ping()).isEqualTo("PONG");
            }
        }
    }

    private ServerSocket listen() throws IOException {
        return new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
    }

    private static void repeatWhileProcessesStart(Executable step) throws Throwable {
        ProcessBuilder version =
                new ProcessBuilder(Binaries.REDIS.toString(), "--version").redirectOutput(Redirect.DISCARD);
        CompletableFuture<Void> starting = CompletableFuture.runAsync(() -> {
            for (int i = 0; i < 100; i++) {
                ThrowingSupplier.of(version::start).get().onExit().join();
            }
        });
        try {
            do {
                step.execute();
            } while (!starting.isDone());
        } finally {
            starting.join();
        }
    }
}
