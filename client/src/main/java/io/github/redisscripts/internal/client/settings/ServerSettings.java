package io.github.redisscripts.internal.client.settings;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.ReadFrom;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.protocol.ProtocolVersion;
import io.lettuce.core.resource.ClientResources;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/**
 * All that it takes to connect where a running connection factory does.
 *
 * @param readFrom null when every call goes to the master
 * @param options the socket options, the protocol version, and whether calls wait for a reconnect
 * @param resources the application's event loops and address resolvers; null when its client is not Lettuce
 * @param hostNames null when the client is Lettuce
 * @param credentialChanges emits each time that the credentials rotate
 * @param isCurrent turns false when the factory stops or is replaced
 */
public record ServerSettings(
        Layout layout,
        Login login,
        @Nullable ReadFrom readFrom,
        ClientOptions options,
        @Nullable ClientResources resources,
        @Nullable HostNames hostNames,
        Flux<?> credentialChanges,
        BooleanSupplier isCurrent) {

    /** The options for a client that is not Lettuce. */
    static ClientOptions optionsOf(int connectTimeoutMillis, boolean resp3) {
        SocketOptions.Builder socket = SocketOptions.builder().keepAlive(true);
        if (connectTimeoutMillis > 0) {
            socket.connectTimeout(Duration.ofMillis(connectTimeoutMillis));
        }
        return ClientOptions.builder()
                .socketOptions(socket.build())
                .protocolVersion(resp3 ? ProtocolVersion.RESP3 : ProtocolVersion.RESP2)
                .build();
    }

    /**
     * How a client that is not Lettuce finds the addresses of a host.
     *
     * @param lookup gives all of them; it may block only if there is no {@code recheck}
     * @param recheck how often the client looks a name up again, to leave a server that has lost it; null if it never
     *     does
     */
    public record HostNames(
            Function<Address, CompletableFuture<List<InetSocketAddress>>> lookup,
            @Nullable Duration recheck) {

        static final HostNames OF_THE_JVM = new HostNames(HostNames::askTheJvm, null);

        private static CompletableFuture<List<InetSocketAddress>> askTheJvm(Address address) {
            try {
                return CompletableFuture.completedFuture(Stream.of(InetAddress.getAllByName(address.host()))
                        .map(ip -> new InetSocketAddress(ip, address.port()))
                        .toList());
            } catch (UnknownHostException ex) {
                return CompletableFuture.failedFuture(ex);
            }
        }

        /** Blocks. An IP address is not looked up. */
        public List<InetSocketAddress> resolve(Address address) {
            return (address.isName() ? lookup.apply(address) : askTheJvm(address)).join();
        }
    }
}
