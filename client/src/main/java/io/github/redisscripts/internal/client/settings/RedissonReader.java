package io.github.redisscripts.internal.client.settings;

import static java.util.Objects.requireNonNullElse;

import io.lettuce.core.ReadFrom;
import io.lettuce.core.SslOptions;
import io.lettuce.core.SslVerifyMode;
import io.netty.util.concurrent.Future;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.config.BaseConfig;
import org.redisson.config.BaseMasterSlaveServersConfig;
import org.redisson.config.ClusterServersConfig;
import org.redisson.config.Config;
import org.redisson.config.ConfigSupport;
import org.redisson.config.Credentials;
import org.redisson.config.CredentialsResolver;
import org.redisson.config.MasterSlaveServersConfig;
import org.redisson.config.NameMapper;
import org.redisson.config.NatMapper;
import org.redisson.config.Protocol;
import org.redisson.config.ReplicatedServersConfig;
import org.redisson.config.SentinelServersConfig;
import org.redisson.config.SingleServerConfig;
import org.redisson.config.SslVerificationMode;
import org.redisson.connection.ConnectionManager;
import org.redisson.connection.ServiceManager;
import org.redisson.misc.RedisURI;
import org.redisson.spring.data.connection.RedissonConnectionFactory;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.util.Assert;
import reactor.core.publisher.Mono;

/**
 * Reads a Redisson factory from its client's own configuration, wherever the configuration came from. Redisson has most
 * settings twice: at the top level, and in a deprecated form for the servers. The top-level setting wins.
 */
@SuppressWarnings("deprecation")
final class RedissonReader implements FactoryReader {

    private static final long WAIT_SECONDS = 30;
    private static final long NEVER = -1;

    private final Redisson client;
    private final Config top;
    private final BaseConfig<?> servers;

    RedissonReader(RedisConnectionFactory bean, AllowList allowList) {
        allowList.check(Internals.targetOf(bean), () -> new RedissonConnectionFactory(new Config()));
        this.client = (Redisson) Internals.targetOf(Internals.field(bean, "redisson", RedissonClient.class));
        this.top = client.getConfig();
        this.servers = ConfigSupport.getConfig(top);
        allowList.check(top);
        allowList.check(servers);
        // Fails now, at startup, if the addresses do not agree.
        read();
    }

    @Override
    public boolean mapsKeys() {
        return Stream.of(top.getNameMapper(), servers.getNameMapper())
                .anyMatch(mapper -> mapper.getClass() != NameMapper.direct().getClass());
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
            return standalone(single.getAddress(), single.getDatabase(), single.getDnsMonitoringInterval());
        }
        if (servers instanceof MasterSlaveServersConfig fixed) {
            return standalone(fixed.getMasterAddress(), fixed.getDatabase(), fixed.getDnsMonitoringInterval());
        }
        if (servers instanceof ClusterServersConfig cluster) {
            return cluster(cluster);
        }
        if (servers instanceof SentinelServersConfig sentinel) {
            return sentinel(sentinel);
        }
        ReplicatedServersConfig replicated = (ReplicatedServersConfig) servers;
        List<String> uris = replicated.getNodeAddresses();
        return settings(
                new Layout.ListedReplicas(addressesOf(uris)),
                loginOf(firstOf(uris), UnaryOperator.identity(), null, replicated.getDatabase()),
                replicated.isMonitorIPChanges() ? replicated.getScanInterval() : NEVER);
    }

    private ServerSettings standalone(String address, int database, long recheckMillis) {
        RedisURI uri = new RedisURI(address);
        return settings(
                new Layout.Standalone(addressOf(uri)),
                loginOf(uri, UnaryOperator.identity(), null, database),
                recheckMillis);
    }

    private ServerSettings cluster(ClusterServersConfig cluster) {
        List<Address> seeds = addressesOf(cluster.getNodeAddresses());
        RedisURI first = firstOf(cluster.getNodeAddresses());
        // Redisson takes a lone name for a configuration endpoint, which every node's certificate must have.
        String endpoint = seeds.size() == 1 && seeds.get(0).isName() ? first.getHost() : null;
        return settings(
                new Layout.Cluster(seeds, Layout.Naming.HOSTNAME),
                loginOf(first, mappingOf(cluster.getNatMapper(), first, seeds), endpoint, cluster.getDatabase()),
                cluster.getScanInterval());
    }

    private ServerSettings sentinel(SentinelServersConfig sentinel) {
        List<String> uris = sentinel.getSentinelAddresses();
        // A password in a Sentinel's address is for that Sentinel alone.
        RedisURI master = firstOf(uris.stream()
                .map(RedisURI::new)
                .map(uri -> uri.getScheme() + "://" + addressOf(uri))
                .toList());
        UnaryOperator<Address> mapping = mappingOf(sentinel.getNatMapper(), master, addressesOf(uris));
        Login login = loginOf(master, mapping, null, sentinel.getDatabase());
        Map<Address, Login> sentinels = new LinkedHashMap<>();
        for (String text : uris) {
            RedisURI uri = new RedisURI(text);
            Function<Address, Login.Credentials> credentials = address -> credentialsOf(
                    uri, mapping.apply(address), sentinel.getSentinelUsername(), () -> passwordFor(sentinel));
            sentinels.put(addressOf(uri), new Login(mapping, login.tls(), credentials, 0, login.clientName()));
        }
        return settings(new Layout.Sentinel(sentinel.getMasterName(), sentinels), login, sentinel.getScanInterval());
    }

    /** The Sentinels get the password of the data nodes only if Redisson has found that they require a password. */
    private @Nullable String passwordFor(SentinelServersConfig sentinel) {
        if (sentinel.getSentinelPassword() != null || password() == null) {
            return sentinel.getSentinelPassword();
        }
        ConnectionManager manager = client.getCommandExecutor().getConnectionManager();
        // Makes a lazy client connect, and so find out.
        manager.getEntrySet();
        return Internals.field(manager, "usePassword", Boolean.class) ? password() : null;
    }

    private @Nullable String password() {
        return either(top.getPassword(), servers.getPassword());
    }

    private ServerSettings settings(Layout layout, Login login, long recheckMillis) {
        return new ServerSettings(
                layout,
                login,
                readFrom(),
                ServerSettings.optionsOf(servers.getConnectTimeout(), top.getProtocol() == Protocol.RESP3),
                null,
                hostNames(recheckMillis),
                Mono.defer(() -> Mono.fromFuture(resolver().nextRenewal().toCompletableFuture(), true)
                                .thenReturn(true))
                        .repeat(),
                () -> !client.isShuttingDown());
    }

    /** Redisson's own resolver, so that both get the same answers from the same cache. */
    private ServerSettings.HostNames hostNames(long recheckMillis) {
        ServiceManager services = client.getServiceManager();
        return new ServerSettings.HostNames(
                address -> {
                    CompletableFuture<List<InetSocketAddress>> found = new CompletableFuture<>();
                    Future<List<InetSocketAddress>> answer = services.getResolverGroup()
                            .getResolver(services.getGroup().next())
                            .resolveAll(InetSocketAddress.createUnresolved(address.host(), address.port()));
                    answer.addListener(done -> {
                        if (done.isSuccess()) {
                            found.complete(answer.getNow());
                        } else {
                            found.completeExceptionally(done.cause());
                        }
                    });
                    return found.orTimeout(WAIT_SECONDS, TimeUnit.SECONDS);
                },
                recheckMillis > 0 ? Duration.ofMillis(recheckMillis) : null);
    }

    /** A mapper gets a configured address unchanged. An address that a server announces is passed as an IP address. */
    private UnaryOperator<Address> mappingOf(NatMapper mapper, RedisURI uri, List<Address> configured) {
        return address -> {
            Address given = address.isName() && !configured.contains(address)
                    ? new Address(resolve(address).getAddress().getHostAddress(), address.port())
                    : address;
            Address mapped = addressOf(mapper.map(new RedisURI(uri.getScheme(), given.host(), given.port())));
            return mapped.equals(given) ? address : mapped;
        };
    }

    private InetSocketAddress resolve(Address address) {
        return hostNames(NEVER).resolve(address).get(0);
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

    private Login loginOf(RedisURI uri, UnaryOperator<Address> mapping, @Nullable String certifiedName, int database) {
        String user = either(top.getUsername(), servers.getUsername());
        return new Login(
                mapping,
                uri.isSsl() ? tlsOf(certifiedName) : null,
                address -> credentialsOf(uri, mapping.apply(address), user, this::password),
                database,
                servers.getClientName());
    }

    private Login.Credentials credentialsOf(
            RedisURI uri, Address server, @Nullable String user, Supplier<@Nullable String> password) {
        Credentials resolved = resolver()
                .resolve(server.isSocket() ? null : resolve(server))
                .toCompletableFuture()
                .copy()
                .orTimeout(WAIT_SECONDS, TimeUnit.SECONDS)
                .join();
        String given = either(uri.getPassword(), resolved.getPassword());
        return new Login.Credentials(
                either(uri.getUsername(), either(resolved.getUsername(), user)),
                given != null ? given : password.get());
    }

    private CredentialsResolver resolver() {
        boolean unset = top.getCredentialsResolver().getClass()
                == new Config().getCredentialsResolver().getClass();
        return unset ? servers.getCredentialsResolver() : top.getCredentialsResolver();
    }

    /** The address whose scheme and credentials stand for all, since all nodes are logged in to alike. */
    private static RedisURI firstOf(List<String> uris) {
        long kinds = uris.stream()
                .map(RedisURI::new)
                .map(uri -> Arrays.<@Nullable Object>asList(uri.isSsl(), uri.getUsername(), uri.getPassword()))
                .distinct()
                .count();
        if (kinds != 1) {
            throw new UnreadableFactoryException(
                    kinds == 0 ? "it has no address" : "its addresses differ in TLS or in their credentials");
        }
        return new RedisURI(uris.get(0));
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

    /** @param certifiedName what every certificate is checked against; null for each server's own host */
    private Login.Tls tlsOf(@Nullable String certifiedName) {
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
        Login.Tls tls = Login.Tls.of(options.build(), verify);
        return (allocator, host, port) -> tls.newHandler(allocator, certifiedName != null ? certifiedName : host, port);
    }

    private static <T> void apply(@Nullable T preferred, @Nullable T other, Consumer<T> setter) {
        Optional.ofNullable(either(preferred, other)).ifPresent(setter);
    }
}
