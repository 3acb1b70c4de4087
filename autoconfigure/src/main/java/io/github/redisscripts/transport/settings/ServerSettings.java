package io.github.redisscripts.transport.settings;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.ReadFrom;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.protocol.ProtocolVersion;
import io.lettuce.core.resource.ClientResources;
import java.time.Duration;
import java.util.function.BooleanSupplier;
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
}
