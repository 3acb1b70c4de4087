package io.github.redisscripts.servers;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;

/** A real server that also listens with TLS and a certificate of its own. Skips the test where Redis lacks TLS. */
public final class TlsServer implements AutoCloseable {

    private final int port = Ports.next();
    private final SelfSigned identity;
    private final RedisServer server;

    public TlsServer(Path folder) throws Exception {
        assumeTrue(
                !RedisServer.shared().ask(jedis -> jedis.configGet("tls-port")).isEmpty(),
                "This server was built without TLS");
        identity = SelfSigned.in(folder);
        server = RedisServer.start(
                "tls-port " + port,
                "tls-auth-clients no",
                "tls-cert-file " + identity.certificate(),
                "tls-key-file " + identity.key());
    }

    public int port() {
        return port;
    }

    public RedisServer server() {
        return server;
    }

    /** The properties with which an application trusts its certificate. */
    public String[] bundleProperties() {
        return new String[] {
            "spring.data.redis.ssl.bundle=redis",
            "spring.ssl.bundle.pem.redis.truststore.certificate="
                    + identity.certificate().toUri()
        };
    }

    @Override
    public void close() {
        server.close();
    }
}
