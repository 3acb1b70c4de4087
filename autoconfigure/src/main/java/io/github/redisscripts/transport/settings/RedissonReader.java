package io.github.redisscripts.transport.settings;

import static java.util.Objects.requireNonNullElse;

import io.lettuce.core.ReadFrom;
import io.lettuce.core.SslOptions;
import io.lettuce.core.SslVerifyMode;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.redisson.api.RedissonClient;
import org.redisson.config.BaseConfig;
import org.redisson.config.BaseMasterSlaveServersConfig;
import org.redisson.config.ClusterServersConfig;
import org.redisson.config.Config;
import org.redisson.config.ConfigSupport;
import org.redisson.config.Credentials;
import org.redisson.config.CredentialsResolver;
import org.redisson.config.MasterSlaveServersConfig;
import org.redisson.config.NatMapper;
import org.redisson.config.Protocol;
import org.redisson.config.ReplicatedServersConfig;
import org.redisson.config.SentinelServersConfig;
import org.redisson.config.SingleServerConfig;
import org.redisson.config.SslVerificationMode;
import org.redisson.misc.RedisURI;
import org.redisson.spring.data.connection.RedissonConnectionFactory;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.util.Assert;
import reactor.core.publisher.Mono;

/**
 * Reads a Redisson factory from its client's own configuration, wherever that came from. Redisson has most settings
 * twice, at the top and, deprecated, for the servers. The top one wins.
 */
@SuppressWarnings("deprecation")
final class RedissonReader implements FactoryReader {

    private static final long CREDENTIALS_WAIT_SECONDS = 30;

    private final RedissonClient client;
    private final Config top;
    private final BaseConfig<?> servers;

    RedissonReader(RedisConnectionFactory bean) {
        Internals.refuseOverrides(bean, RedissonConnectionFactory.class, "getConnection");
        this.client = Internals.field(bean, "redisson", RedissonClient.class);
        this.top = client.getConfig();
        this.servers = ConfigSupport.getConfig(top);
    }

    @Override
    public boolean isCluster() {
        return top.isClusterConfig();
    }

    @Override
    public Duration timeout() {
        return Duration.ofMillis(servers.getTimeout());
    }

    @Override
    public ServerSettings read() {
        Assert.state(!client.isShutdown(), "Redisson has been shut down");
        if (servers instanceof SingleServerConfig single) {
            List<String> uris = List.of(single.getAddress());
            return settings(
                    new Layout.Standalone(addressesOf(uris).get(0)), uris, single.getDatabase(), NatMapper.direct());
        }
        if (servers instanceof ClusterServersConfig cluster) {
            List<String> uris = cluster.getNodeAddresses();
            return settings(
                    new Layout.Cluster(addressesOf(uris), Layout.Naming.IP_ADDRESS),
                    uris,
                    cluster.getDatabase(),
                    cluster.getNatMapper());
        }
        if (servers instanceof SentinelServersConfig sentinel) {
            return settings(
                    layoutOf(sentinel),
                    sentinel.getSentinelAddresses(),
                    sentinel.getDatabase(),
                    sentinel.getNatMapper());
        }
        if (servers instanceof ReplicatedServersConfig replicated) {
            List<String> uris = replicated.getNodeAddresses();
            return settings(
                    new Layout.ListedReplicas(addressesOf(uris)), uris, replicated.getDatabase(), NatMapper.direct());
        }
        MasterSlaveServersConfig fixed = (MasterSlaveServersConfig) servers;
        List<String> uris = List.of(fixed.getMasterAddress());
        return settings(new Layout.Standalone(addressesOf(uris).get(0)), uris, fixed.getDatabase(), NatMapper.direct());
    }

    private ServerSettings settings(Layout layout, List<String> uris, int database, NatMapper mapper) {
        RedisURI first = new RedisURI(uris.get(0));
        Login login = loginOf(
                first,
                mapper,
                either(top.getUsername(), servers.getUsername()),
                either(top.getPassword(), servers.getPassword()),
                database);
        return new ServerSettings(
                layout,
                login,
                readFrom(),
                ServerSettings.optionsOf(servers.getConnectTimeout(), top.getProtocol() == Protocol.RESP3),
                null,
                Mono.defer(() -> Mono.fromFuture(resolver().nextRenewal().toCompletableFuture(), true)
                                .thenReturn(true))
                        .repeat(),
                () -> !client.isShuttingDown());
    }

    private Layout layoutOf(SentinelServersConfig sentinel) {
        String password = either(sentinel.getSentinelPassword(), either(top.getPassword(), servers.getPassword()));
        Map<Address, Login> sentinels = new LinkedHashMap<>();
        for (String text : sentinel.getSentinelAddresses()) {
            RedisURI uri = new RedisURI(text);
            sentinels.put(
                    addressOf(uri), loginOf(uri, sentinel.getNatMapper(), sentinel.getSentinelUsername(), password, 0));
        }
        return new Layout.Sentinel(sentinel.getMasterName(), sentinels);
    }

    private @Nullable ReadFrom readFrom() {
        if (!(servers instanceof BaseMasterSlaveServersConfig<?> replicated)) {
            return null;
        }
        return switch (replicated.getReadMode()) {
            case MASTER -> null;
            case MASTER_SLAVE -> ReadFrom.ANY;
            default -> ReadFrom.REPLICA_PREFERRED;
        };
    }

    private Login loginOf(
            RedisURI uri, NatMapper mapper, @Nullable String user, @Nullable String password, int database) {
        return new Login(
                address -> address.isSocket()
                        ? address
                        : addressOf(mapper.map(new RedisURI(uri.getScheme(), address.host(), address.port()))),
                uri.isSsl() ? tls(uri) : null,
                address -> {
                    Credentials resolved = resolver()
                            .resolve(address.isSocket() ? null : new InetSocketAddress(address.host(), address.port()))
                            .toCompletableFuture()
                            .copy()
                            .orTimeout(CREDENTIALS_WAIT_SECONDS, TimeUnit.SECONDS)
                            .join();
                    return new Login.Credentials(
                            either(uri.getUsername(), either(resolved.getUsername(), user)),
                            either(uri.getPassword(), either(resolved.getPassword(), password)));
                },
                database,
                servers.getClientName());
    }

    private CredentialsResolver resolver() {
        boolean unset = top.getCredentialsResolver().getClass()
                == new Config().getCredentialsResolver().getClass();
        return unset ? servers.getCredentialsResolver() : top.getCredentialsResolver();
    }

    private Tls tls(RedisURI configured) {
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
        // Redisson checks the certificate of a node that is known only by its IP address against the configured name.
        return (allocator, host, port) -> tls.newHandler(
                allocator,
                NetUtil.createByteArrayFromIpAddressString(host) != null && !configured.isIP()
                        ? configured.getHost()
                        : host,
                port);
    }

    private static List<Address> addressesOf(List<String> uris) {
        return uris.stream().map(uri -> addressOf(new RedisURI(uri))).toList();
    }

    private static Address addressOf(RedisURI uri) {
        return uri.isUDS() ? Address.ofSocket(uri.getHost()) : new Address(uri.getHost(), uri.getPort());
    }

    private static <T> @Nullable T either(@Nullable T preferred, @Nullable T other) {
        return preferred != null ? preferred : other;
    }

    private static <T> void apply(@Nullable T preferred, @Nullable T other, Consumer<T> setter) {
        Optional.ofNullable(either(preferred, other)).ifPresent(setter);
    }
}
