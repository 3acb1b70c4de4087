package io.github.redisscripts.faults;

import io.github.redisscripts.servers.RedisServer;
import io.lettuce.core.resource.NettyCustomizer;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import java.net.InetSocketAddress;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Makes an application's open connections drop all bytes, in both directions, as a firewall that forgets them does. */
final class Silencer implements NettyCustomizer {

    private final Set<Channel> open = ConcurrentHashMap.newKeySet();
    private final Set<Channel> silenced = ConcurrentHashMap.newKeySet();

    @Override
    public void afterChannelInitialized(Channel channel) {
        open.add(channel);
        channel.closeFuture().addListener(closed -> open.remove(channel));
        channel.pipeline().addFirst(new ChannelDuplexHandler() {
            @Override
            public void channelRead(ChannelHandlerContext context, Object bytes) {
                if (silenced.contains(channel)) {
                    ((ByteBuf) bytes).release();
                } else {
                    context.fireChannelRead(bytes);
                }
            }

            @Override
            public void write(ChannelHandlerContext context, Object bytes, ChannelPromise promise) {
                if (silenced.contains(channel)) {
                    ((ByteBuf) bytes).release();
                    promise.setSuccess();
                } else {
                    context.write(bytes, promise);
                }
            }
        });
    }

    /** Silences every connection that is open now to this server. */
    void silenceConnectionsTo(RedisServer server) {
        open.stream()
                .filter(channel -> channel.remoteAddress() instanceof InetSocketAddress address
                        && address.getPort() == server.port())
                .forEach(silenced::add);
    }

    /** Whether the application has given one of the silenced connections up. */
    boolean hasBeenNoticed() {
        return silenced.stream().anyMatch(channel -> !channel.isOpen());
    }
}
