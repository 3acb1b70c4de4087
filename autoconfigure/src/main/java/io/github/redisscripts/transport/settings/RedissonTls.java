package io.github.redisscripts.transport.settings;

import static io.github.redisscripts.transport.settings.RedissonReader.either;
import static java.util.Objects.requireNonNullElse;

import io.lettuce.core.SslOptions;
import io.lettuce.core.SslVerifyMode;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.redisson.config.BaseConfig;
import org.redisson.config.Config;
import org.redisson.config.SslVerificationMode;

/** Reads Redisson's TLS settings. */
@SuppressWarnings("deprecation")
final class RedissonTls {

    private RedissonTls() {}

    /** @param certifiedName what every certificate is checked against; null for each server's own host */
    static Tls of(Config top, BaseConfig<?> servers, @Nullable String certifiedName) {
        SslOptions.Builder options = SslOptions.builder().jdkSslProvider();
        apply(top.getSslKeystoreType(), servers.getSslKeystoreType(), options::keyStoreType);
        apply(top.getSslProtocols(), servers.getSslProtocols(), options::protocols);
        apply(top.getSslCiphers(), servers.getSslCiphers(), options::cipherSuites);
        String trustPassword = either(top.getSslTruststorePassword(), servers.getSslTruststorePassword());
        apply(top.getSslTruststore(), servers.getSslTruststore(), store -> options.truststore(store, trustPassword));
        String keyPassword =
                requireNonNullElse(either(top.getSslKeystorePassword(), servers.getSslKeystorePassword()), "");
        apply(
                top.getSslKeystore(),
                servers.getSslKeystore(),
                store -> options.keystore(store, keyPassword.toCharArray()));
        apply(top.getSslTrustManagerFactory(), servers.getSslTrustManagerFactory(), options::trustManager);
        apply(top.getSslKeyManagerFactory(), servers.getSslKeyManagerFactory(), options::keyManager);
        SslVerificationMode mode = top.getSslVerificationMode() != SslVerificationMode.STRICT
                ? top.getSslVerificationMode()
                : servers.getSslVerificationMode();
        boolean hasTruststore = either(top.getSslTruststore(), servers.getSslTruststore()) != null;
        SslVerifyMode verify = switch (mode) {
            case STRICT -> SslVerifyMode.FULL;
            case CA_ONLY -> SslVerifyMode.CA;
            case NONE -> hasTruststore ? SslVerifyMode.CA : SslVerifyMode.NONE;
        };
        Tls tls = Tls.of(options.build(), verify);
        return (allocator, host, port) -> tls.newHandler(allocator, certifiedName != null ? certifiedName : host, port);
    }

    private static <T> void apply(@Nullable T preferred, @Nullable T other, Consumer<T> setter) {
        Optional.ofNullable(either(preferred, other)).ifPresent(setter);
    }
}
