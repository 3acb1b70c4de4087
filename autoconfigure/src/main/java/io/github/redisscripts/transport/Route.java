package io.github.redisscripts.transport;

/** The connection to send on now, or the reason that there is none. */
public sealed interface Route permits NodeConnection, Result.NotSent {}
