package io.github.redisscripts.redis;

import org.jspecify.annotations.Nullable;

/**
 * A call ended without the script's reply.
 *
 * @param mayHaveRun false only with proof that the script did not run and never will
 * @param reason why, with the remedy where there is one
 */
public record Undelivered(
        boolean mayHaveRun, String reason, @Nullable Throwable cause) {}
