package io.github.redisscripts.transport.settings;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a client that is not Lettuce finds the addresses of a host.
 *
 * @param lookup gives all of them; it may block only if there is no {@code recheck}
 * @param recheck how often the client looks a name up again, to leave a server that has lost it; null if it never does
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
