package io.github.redisscripts.transport;

import io.github.redisscripts.transport.settings.Address;
import io.github.redisscripts.transport.settings.Login;
import io.github.redisscripts.transport.settings.ServerSettings;
import io.github.redisscripts.transport.settings.Tls;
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
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLPeerUnverifiedException;

/** Opens sockets as the application's client would: on its event loops, with its socket options, resolvers and TLS. */
final class Sockets {

    private static final long CLOSE_WAIT_SECONDS = 1;

    private final ClientOptions options;
    private final ClientResources resources;
    private final boolean ownsResources;
    private final Map<Class<? extends EventLoopGroup>, EventLoopGroup> groups = new ConcurrentHashMap<>();

    Sockets(ServerSettings settings) {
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

    /** For the small periodic tasks of a topology. */
    ScheduledExecutorService timer() {
        return resources.eventExecutorGroup();
    }

    /** Blocks until the socket is connected and secured. It does not read yet. */
    Socket open(Address named, Login login) throws Exception {
        Address address = login.mapping().apply(named);
        Tls tls = login.tls();
        SocketAddress resolved = ownsResources && !address.isSocket()
                ? new InetSocketAddress(InetAddress.getByName(address.host()), address.port())
                : resources.socketAddressResolver().resolve(address.toUri());
        String host = resolved instanceof InetSocketAddress inet ? inet.getHostString() : address.host();
        Bootstrap bootstrap = new Bootstrap();
        ConnectionBuilder.connectionBuilder()
                .bootstrap(bootstrap)
                .clientOptions(options)
                .clientResources(resources)
                .configureBootstrap(
                        address.isSocket(),
                        type -> groups.computeIfAbsent(type, resources.eventLoopGroupProvider()::allocate));
        // Without AUTO_CLOSE, the error with which a server closed the connection can still be read after a failed
        // write.
        bootstrap
                .option(ChannelOption.AUTO_CLOSE, false)
                .option(ChannelOption.AUTO_READ, false)
                .handler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) throws Exception {
                        if (tls != null) {
                            channel.pipeline().addLast(tls.newHandler(channel.alloc(), host, address.port()));
                        }
                        resources.nettyCustomizer().afterChannelInitialized(channel);
                    }
                });
        resources.nettyCustomizer().afterBootstrapInitialized(bootstrap);
        Channel channel = bootstrap.connect(resolved).sync().channel();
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
        return new Socket(channel, new CompletableFuture<>());
    }

    /** Gives the event loops back. */
    void close() {
        groups.values()
                .forEach(group ->
                        resources.eventLoopGroupProvider().release(group, 0, CLOSE_WAIT_SECONDS, TimeUnit.SECONDS));
        if (ownsResources) {
            resources.shutdown(0, CLOSE_WAIT_SECONDS, TimeUnit.SECONDS);
        }
    }

    /** @param moved completes when its host name no longer leads to its server, if the application's client follows that */
    record Socket(Channel channel, CompletableFuture<?> moved) {}
}
