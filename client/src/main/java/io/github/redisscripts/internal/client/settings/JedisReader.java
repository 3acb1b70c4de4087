package io.github.redisscripts.internal.client.settings;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.SslHandler;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.HostnameVerifier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisSentinelConfiguration;
import org.springframework.data.redis.connection.jedis.JedisClientConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import org.springframework.util.Assert;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.function.ThrowingSupplier;
import reactor.core.publisher.Flux;
import redis.clients.authentication.core.Token;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.HostAndPortMapper;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.RedisCredentials;
import redis.clients.jedis.RedisCredentialsProvider;
import redis.clients.jedis.RedisProtocol;
import redis.clients.jedis.SslOptions;
import redis.clients.jedis.SslVerifyMode;
import redis.clients.jedis.authentication.AuthXManager;

/** Reads a Jedis factory, from the client configuration that its customizers have left. */
final class JedisReader implements FactoryReader {

    private final JedisConnectionFactory factory;
    private final Supplier<@Nullable SSLContext> sslBundle;
    private final AllowList allowList;

    JedisReader(RedisConnectionFactory bean, AllowList allowList, Supplier<@Nullable SSLContext> sslBundle) {
        this.allowList = allowList;
        this.factory = (JedisConnectionFactory) Internals.targetOf(bean);
        this.sslBundle = sslBundle;
        allowList.check(factory);
        Stream.of(
                        factory.getStandaloneConfiguration(),
                        factory.getSentinelConfiguration(),
                        factory.getClusterConfiguration())
                .filter(Objects::nonNull)
                .forEach(allowList::check);
        allowList.checkGetters(
                JedisClientConfiguration.class,
                factory.getClientConfiguration(),
                JedisClientConfiguration.defaultConfiguration());
        allowList.checkGetters(
                JedisClientConfig.class,
                config(),
                DefaultJedisClientConfig.builder().build());
        // Fails now, at startup, if the TLS settings cannot be read.
        tlsOf(config());
    }

    private JedisClientConfig config() {
        return Internals.field(factory, "clientConfig", JedisClientConfig.class);
    }

    @Override
    public boolean isCluster() {
        return factory.isRedisClusterAware();
    }

    @Override
    public Duration timeout() {
        return Duration.ofMillis(config().getSocketTimeoutMillis());
    }

    @Override
    public ServerSettings read() {
        Assert.state(factory.isRunning(), "The JedisConnectionFactory is not running");
        JedisClientConfig config = config();
        return new ServerSettings(
                layout(),
                loginOf(config),
                null,
                ServerSettings.optionsOf(
                        config.getConnectionTimeoutMillis(), config.getRedisProtocol() == RedisProtocol.RESP3),
                null,
                ServerSettings.HostNames.OF_THE_JVM,
                tokensOf(config.getAuthXManager()),
                factory::isRunning);
    }

    private Layout layout() {
        RedisClusterConfiguration cluster = factory.getClusterConfiguration();
        if (cluster != null) {
            return new Layout.Cluster(Address.ofAll(cluster.getClusterNodes()), Layout.Naming.SERVERS_CHOICE);
        }
        RedisSentinelConfiguration sentinel = factory.getSentinelConfiguration();
        if (sentinel == null) {
            return new Layout.Standalone(new Address(factory.getHostName(), factory.getPort()));
        }
        Method sentinelConfig = requireNonNull(ReflectionUtils.findMethod(
                JedisConnectionFactory.class,
                "createSentinelClientConfig",
                RedisConfiguration.SentinelConfiguration.class));
        ReflectionUtils.makeAccessible(sentinelConfig);
        Login login = loginOf(
                (JedisClientConfig) requireNonNull(ReflectionUtils.invokeMethod(sentinelConfig, factory, sentinel)));
        Map<Address, Login> sentinels = new LinkedHashMap<>();
        Address.ofAll(sentinel.getSentinels()).forEach(address -> sentinels.put(address, login));
        return new Layout.Sentinel(
                requireNonNull(requireNonNull(sentinel.getMaster()).getName()), sentinels);
    }

    private Login loginOf(JedisClientConfig config) {
        HostAndPortMapper mapper = config.getHostAndPortMapper();
        Supplier<RedisCredentials> provider =
                requireNonNullElse(config.getAuthXManager(), config.getCredentialsProvider());
        return new Login(
                address -> {
                    HostAndPort mapped = mapper != null
                            ? mapper.getHostAndPort(new HostAndPort(address.host(), address.port()))
                            : null;
                    return mapped != null ? new Address(mapped.getHost(), mapped.getPort()) : address;
                },
                tlsOf(config),
                address -> credentialsFrom(provider),
                config.getDatabase(),
                config.getClientName());
    }

    private static Login.Credentials credentialsFrom(Supplier<RedisCredentials> supplier) {
        if (!(supplier instanceof RedisCredentialsProvider provider)) {
            return copyOf(supplier.get());
        }
        try {
            provider.prepare();
            return copyOf(provider.get());
        } finally {
            provider.cleanUp();
        }
    }

    private static Login.Credentials copyOf(@Nullable RedisCredentials credentials) {
        return credentials != null
                ? Login.Credentials.of(credentials.getUser(), credentials.getPassword())
                : new Login.Credentials(null, null);
    }

    private static Flux<?> tokensOf(@Nullable AuthXManager manager) {
        if (manager == null) {
            return Flux.empty();
        }
        return Flux.create(tokens -> {
            Consumer<Token> hook = tokens::next;
            manager.addPostAuthenticationHook(hook);
            tokens.onDispose(() -> manager.removePostAuthenticationHook(hook));
        });
    }

    @SuppressWarnings("deprecation") // Spring Data still sets TLS up through these.
    private Login.@Nullable Tls tlsOf(JedisClientConfig config) {
        SslOptions options = config.getSslOptions();
        if (options != null) {
            allowList.check(options, () -> SslOptions.builder().build());
            // Jedis reads the stores for each socket, so a renewed certificate is taken up.
            return new JdkTls(
                    ThrowingSupplier.of(options::createSslContext),
                    options.getSslParameters(),
                    Internals.field(options, "sslVerifyMode", SslVerifyMode.class) == SslVerifyMode.FULL,
                    config.getHostnameVerifier());
        }
        if (!config.isSsl()) {
            return null;
        }
        SSLContext context = contextOf(config.getSslSocketFactory());
        return new JdkTls(
                () -> context,
                config.getSslParameters(),
                config.getSslParameters() == null,
                config.getHostnameVerifier());
    }

    /**
     * A socket factory does not expose its SSL context, so a factory is accepted only if it is known to come from the
     * SSL bundle.
     */
    private SSLContext contextOf(@Nullable SSLSocketFactory sockets) {
        if (sockets == null) {
            return ThrowingSupplier.of(SSLContext::getDefault).get();
        }
        SSLContext context = factory.getClientConfiguration()
                        .getSslSocketFactory()
                        .filter(sockets::equals)
                        .isPresent()
                ? sslBundle.get()
                : null;
        if (context == null) {
            throw new UnreadableFactoryException(
                    "its TLS settings are inside an SSLSocketFactory that Spring Boot did not make from spring.data.redis.ssl.bundle");
        }
        return context;
    }

    private record JdkTls(
            Supplier<SSLContext> context,
            @Nullable SSLParameters parameters,
            boolean checksHostname,
            @Nullable HostnameVerifier verifier)
            implements Login.Tls {

        @Override
        public SslHandler newHandler(ByteBufAllocator allocator, String host, int port) {
            SSLEngine engine = context.get().createSSLEngine(host, port);
            engine.setUseClientMode(true);
            if (parameters != null) {
                engine.setSSLParameters(parameters);
            }
            if (checksHostname) {
                SSLParameters checking = engine.getSSLParameters();
                checking.setEndpointIdentificationAlgorithm("HTTPS");
                engine.setSSLParameters(checking);
            }
            return new SslHandler(engine);
        }

        @Override
        public boolean accepts(String host, SSLSession session) {
            return verifier == null || verifier.verify(host, session);
        }
    }
}
