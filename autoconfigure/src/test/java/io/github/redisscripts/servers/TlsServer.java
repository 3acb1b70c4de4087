package io.github.redisscripts.servers;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.function.Function;
import java.util.stream.Stream;

/** A real server that also listens with TLS and a certificate of its own. Skips the test where Redis lacks TLS. */
public final class TlsServer implements AutoCloseable {

    private final int port = Ports.next();
    private final SelfSigned identity;
    private final RedisServer server;

    public TlsServer(SelfSigned identity, String... configuration) {
        this(identity, RedisServer::start, configuration);
    }

    private TlsServer(SelfSigned identity, Function<String[], RedisServer> start, String... configuration) {
        assumeTrue(
                !RedisServer.shared().ask(jedis -> jedis.configGet("tls-port")).isEmpty(),
                "This server was built without TLS");
        this.identity = identity;
        Stream<String> tls = Stream.of(
                "tls-port " + port,
                "tls-auth-clients no",
                "tls-cert-file " + identity.certificate(),
                "tls-key-file " + identity.key());
        server = start.apply(Stream.concat(tls, Stream.of(configuration)).toArray(String[]::new));
    }

    /** A Sentinel that watches this server's TLS port under the name "main", and announces it by IP address. */
    public TlsServer startSentinel(SelfSigned ownIdentity) {
        return new TlsServer(
                ownIdentity,
                RedisServer::sentinel,
                "tls-replication yes",
                "tls-ca-cert-file " + identity.certificate(),
                "sentinel monitor main " + RedisServer.HOST + " " + port + " 1");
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
