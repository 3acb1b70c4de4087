package io.github.redisscripts.transport.settings;

import io.lettuce.core.SslOptions;
import io.lettuce.core.SslVerifyMode;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.io.IOException;
import java.security.GeneralSecurityException;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSession;

/** The TLS settings of a connection factory. */
public interface Tls {

    SslHandler newHandler(ByteBufAllocator allocator, String host, int port)
            throws IOException, GeneralSecurityException;

    /** A check of the server after the handshake, beside those of the handshake itself. */
    default boolean accepts(String host, SSLSession session) {
        return true;
    }

    /** TLS as Lettuce sets it up from these options. */
    static Tls of(SslOptions options, SslVerifyMode verify) {
        return (allocator, host, port) -> {
            SslContextBuilder context = options.createSslContextBuilder();
            if (verify == SslVerifyMode.NONE) {
                context.trustManager(InsecureTrustManagerFactory.INSTANCE);
            }
            SSLParameters parameters = options.createSSLParameters();
            parameters.setEndpointIdentificationAlgorithm(verify == SslVerifyMode.FULL ? "HTTPS" : "");
            SSLEngine engine = context.build().newEngine(allocator, host, port);
            engine.setSSLParameters(parameters);
            SslHandler handler = new SslHandler(engine);
            handler.setHandshakeTimeoutMillis(options.getHandshakeTimeout().toMillis());
            return handler;
        };
    }
}
