package io.github.redisscripts.internal.client.settings;

import io.lettuce.core.SslOptions;
import io.lettuce.core.SslVerifyMode;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/**
 * How to reach a server and log in to it.
 *
 * @param mapping turns an address that the application or a server names into the address to connect to
 * @param credentials asked for each new connection; it may block
 */
public record Login(
        UnaryOperator<Address> mapping,
        @Nullable Tls tls,
        Function<Address, Credentials> credentials,
        int database,
        @Nullable String clientName) {

    /** A user and a password, either of which may be absent. */
    public static final class Credentials {

        private final @Nullable String user;
        private final @Nullable String password;

        Credentials(@Nullable String user, @Nullable String password) {
            this.user = user;
            this.password = password;
        }

        static Credentials of(@Nullable String user, char @Nullable [] password) {
            return new Credentials(user, password != null ? new String(password) : null);
        }

        /** The words of the {@code AUTH} command; none when there is nothing to log in with. */
        public List<String> command() {
            // No client logs in with a user name alone. Spring Data gives Lettuce an empty password with it.
            if (StringUtils.hasLength(user) && password != null) {
                return List.of("AUTH", user, password);
            }
            return StringUtils.hasLength(password) ? List.of("AUTH", password) : List.of();
        }
    }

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
}
