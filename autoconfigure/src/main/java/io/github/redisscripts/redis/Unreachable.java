package io.github.redisscripts.redis;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** There is no connection to send on, and waiting will not bring one. The message is the reason. */
final class Unreachable extends RuntimeException {

    Unreachable(String reason, @Nullable Throwable cause) {
        super(reason, cause, false, false);
    }

    static Unreachable late() {
        return new Unreachable("no connection could be made in time", null);
    }

    String reason() {
        return requireNonNull(getMessage());
    }
}
