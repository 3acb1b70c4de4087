package io.github.redisscripts.execution;

import io.github.redisscripts.transport.settings.Address;
import org.jspecify.annotations.Nullable;

/**
 * What the {@link RetryPolicy} needs to know about a command that was handed to a connection.
 *
 * @param repeatable whether it may run a second time
 * @param replies how to read its reply
 * @param hasFallback whether another verb will do if the server lacks this one
 * @param large whether the server may have closed the connection because of its size
 * @param clusterNode the node that it went to, if the application is connected to a cluster; otherwise null
 */
public record SentCommand(
        boolean repeatable,
        ReplyFormat replies,
        boolean hasFallback,
        boolean large,
        @Nullable Address clusterNode) {}
