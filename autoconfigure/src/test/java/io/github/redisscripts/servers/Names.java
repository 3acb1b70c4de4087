package io.github.redisscripts.servers;

import io.netty.resolver.AddressResolver;
import io.netty.resolver.AddressResolverGroup;
import io.netty.resolver.InetNameResolver;
import io.netty.util.NetUtil;
import io.netty.util.concurrent.EventExecutor;
import io.netty.util.concurrent.Promise;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** A resolver for Lettuce and Redisson that knows only the names that a test gives it, and asks no DNS server. */
public final class Names extends AddressResolverGroup<InetSocketAddress> {

    /** A loopback address at which nothing listens unless a test starts it. */
    public static final String OTHER_HOST = "127.0.0.2";

    private final Map<String, List<String>> records = new ConcurrentHashMap<>();
    private final AtomicInteger misses = new AtomicInteger();

    /** With no addresses, the name is unknown. */
    public Names point(String name, String... addresses) {
        records.put(name, List.of(addresses));
        return this;
    }

    /** How many lookups have failed. */
    public int misses() {
        return misses.get();
    }

    private List<InetAddress> find(String name) throws UnknownHostException {
        List<InetAddress> found = new ArrayList<>();
        for (String ip : NetUtil.isValidIpV4Address(name) ? List.of(name) : records.getOrDefault(name, List.of())) {
            found.add(InetAddress.getByAddress(name, NetUtil.createByteArrayFromIpAddressString(ip)));
        }
        if (found.isEmpty()) {
            misses.incrementAndGet();
            throw new UnknownHostException(name);
        }
        return found;
    }

    @Override
    protected AddressResolver<InetSocketAddress> newResolver(EventExecutor executor) {
        return new InetNameResolver(executor) {
            @Override
            protected void doResolve(String name, Promise<InetAddress> promise) throws UnknownHostException {
                promise.setSuccess(find(name).get(0));
            }

            @Override
            protected void doResolveAll(String name, Promise<List<InetAddress>> promise) throws UnknownHostException {
                promise.setSuccess(find(name));
            }
        }.asAddressResolver();
    }
}
