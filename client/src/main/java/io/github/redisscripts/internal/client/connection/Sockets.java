package io.github.redisscripts.internal.client.connection;

import io.github.redisscripts.internal.client.settings.Address;
import io.github.redisscripts.internal.client.settings.Login;
import io.github.redisscripts.internal.client.settings.ServerSettings;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.ConnectionBuilder;
import io.lettuce.core.metrics.CommandLatencyRecorder;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.DefaultClientResources;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.handler.ssl.SslHandler;
import io.netty.resolver.AddressResolver;
import io.netty.resolver.AddressResolverGroup;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.SingleThreadEventExecutor;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnknownHostException;
import java.nio.channels.UnsupportedAddressTypeException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;

/** Opens sockets as the application's client would: on its event loops, with its socket options, resolvers and TLS. */
final class Sockets {

    private static final long CLOSE_WAIT_SECONDS = 1;

    private final ClientOptions options;
    private final ClientResources resources;
    private final boolean ownsResources;
    private final ServerSettings.@Nullable HostNames hostNames;
    private final Map<Class<? extends EventLoopGroup>, EventLoopGroup> groups = new ConcurrentHashMap<>();

    /**
     * For a name with several addresses, the address that worked last. A dead address may take a whole timeout to fail.
     */
    private final Map<Address, SocketAddress> lastReached = new ConcurrentHashMap<>();

    Sockets(ServerSettings settings) {
        this.hostNames = settings.hostNames();
        this.options = settings.options();
        this.ownsResources = settings.resources() == null;
        this.resources = settings.resources() != null ? settings.resources() : ownResources();
    }

    private static ClientResources ownResources() {
        return DefaultClientResources.builder()
                .ioThreadPoolSize(2)
                .computationThreadPoolSize(2)
                .threadFactoryProvider(name -> new DefaultThreadFactory("redis-scripts-" + name, true))
                .commandLatencyRecorder(CommandLatencyRecorder.disabled())
                .build();
    }

    /** Blocks until the socket is connected and secured, at any of the host's addresses. It does not read yet. */
    Socket open(Address named, Login login) throws Exception {
        Address address = login.mapping().apply(named);
        SocketAddress target = resources.socketAddressResolver().resolve(address.toUri());
        String host = target instanceof InetSocketAddress inet ? inet.getHostString() : address.host();
        Login.Tls tls = login.tls();
        Bootstrap bootstrap = bootstrapFor(address, host, tls);
        List<? extends SocketAddress> candidates = resolve(address, target, bootstrap).stream()
                .sorted(Comparator.comparing(candidate -> !candidate.equals(lastReached.get(address))))
                .toList();
        Exception failure = null;
        for (SocketAddress candidate : candidates) {
            try {
                Channel channel = secure(bootstrap.connect(candidate).sync().channel(), host, tls);
                if (candidates.size() > 1) {
                    lastReached.put(address, candidate);
                }
                return new Socket(channel, watchName(address, candidate, channel));
            } catch (IOException | UnsupportedAddressTypeException ex) {
                // A TLS error from a live address is more useful than the error from a dead address.
                failure = failure instanceof SSLException ? failure : ex;
            }
        }
        throw failure != null ? failure : new UnknownHostException(host);
    }

    private List<? extends SocketAddress> resolve(Address address, SocketAddress target, Bootstrap bootstrap)
            throws InterruptedException {
        if (address.isSocket()) {
            return List.of(target);
        }
        if (hostNames != null) {
            return hostNames.resolve(address);
        }
        AddressResolverGroup<?> resolvers = bootstrap.config().resolver();
        AddressResolver<?> resolver = resolvers != null
                ? resolvers.getResolver(bootstrap.config().group().next())
                : null;
        return resolver != null && resolver.isSupported(target)
                ? resolver.resolveAll(target).sync().getNow()
                : List.of(target);
    }

    /** A lookup that fails or finds nothing leaves the connection alone. */
    private CompletableFuture<?> watchName(Address address, SocketAddress reached, Channel channel) {
        CompletableFuture<@Nullable Void> moved = new CompletableFuture<>();
        ServerSettings.HostNames names = hostNames;
        Duration recheck = names != null ? names.recheck() : null;
        if (names != null && recheck != null && address.isName()) {
            Runnable lookUp = () -> names.lookup().apply(address).thenAccept(current -> {
                if (!current.isEmpty() && !current.contains(reached)) {
                    moved.complete(null);
                }
            });
            Future<?> watch = channel.eventLoop()
                    .scheduleWithFixedDelay(lookUp, recheck.toMillis(), recheck.toMillis(), TimeUnit.MILLISECONDS);
            channel.closeFuture().addListener(closed -> watch.cancel(false));
        }
        return moved;
    }

    private Bootstrap bootstrapFor(Address address, String host, Login.@Nullable Tls tls) {
        Bootstrap bootstrap = new Bootstrap();
        ConnectionBuilder.connectionBuilder()
                .bootstrap(bootstrap)
                .clientOptions(options)
                .clientResources(resources)
                .configureBootstrap(address.isSocket(), this::allocate);
        // With AUTO_CLOSE off, the server's last error can still be read after a write has failed.
        bootstrap
                .option(ChannelOption.AUTO_CLOSE, false)
                .option(ChannelOption.AUTO_READ, false)
                .handler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) throws Exception {
                        closeAtShutdown(channel);
                        if (tls != null) {
                            channel.pipeline().addLast(tls.newHandler(channel.alloc(), host, address.port()));
                        }
                        resources.nettyCustomizer().afterChannelInitialized(channel);
                    }
                });
        resources.nettyCustomizer().afterBootstrapInitialized(bootstrap);
        return bootstrap;
    }

    /**
     * A loop of Netty 4.2 that is shut down in the middle of a turn leaves its channels open, and nothing can close
     * them later.
     */
    private static void closeAtShutdown(Channel channel) {
        if (channel.eventLoop() instanceof SingleThreadEventExecutor loop) {
            Runnable close = channel::close;
            loop.addShutdownHook(close);
            channel.closeFuture().addListener(closed -> loop.removeShutdownHook(close));
        }
    }

    private static Channel secure(Channel channel, String host, Login.@Nullable Tls tls) throws Exception {
        SslHandler secured = channel.pipeline().get(SslHandler.class);
        if (tls != null && secured != null) {
            try {
                secured.handshakeFuture().sync();
                if (!tls.accepts(host, secured.engine().getSession())) {
                    throw new SSLPeerUnverifiedException("The hostname verifier rejected " + host);
                }
            } catch (Exception ex) {
                channel.close();
                throw ex;
            }
        }
        return channel;
    }

    /**
     * Lettuce's release is not atomic. After a restart of the factory, the new sockets could get the event loops that
     * the old sockets are shutting down, so both steps take the same lock.
     */
    private EventLoopGroup allocate(Class<? extends EventLoopGroup> type) {
        synchronized (resources) {
            return groups.computeIfAbsent(type, resources.eventLoopGroupProvider()::allocate);
        }
    }

    /** Gives the event loops back. */
    void close() {
        synchronized (resources) {
            groups.values()
                    .forEach(group ->
                            resources.eventLoopGroupProvider().release(group, 0, CLOSE_WAIT_SECONDS, TimeUnit.SECONDS));
        }
        if (ownsResources) {
            resources.shutdown(0, CLOSE_WAIT_SECONDS, TimeUnit.SECONDS);
        }
    }

    /**
     * @param moved completes when its host name no longer leads to its server, if the application's client follows that
     */
    record Socket(Channel channel, CompletableFuture<?> moved) {}
}
