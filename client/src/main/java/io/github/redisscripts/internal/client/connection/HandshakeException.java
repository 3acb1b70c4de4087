package io.github.redisscripts.internal.client.connection;

import static java.util.Objects.requireNonNullElse;

import io.github.redisscripts.internal.client.protocol.Result;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;

/** A server took the connection, and then turned out to be unusable. The message is the reason. */
public final class HandshakeException extends RuntimeException {

    private final Result.@Nullable ServerError error;

    HandshakeException(String reason, Result.@Nullable ServerError error) {
        super(reason, null, false, false);
        this.error = error;
    }

    /** Puts any failure of a connection into words. */
    public static String explain(Throwable failure) {
        Throwable root = NestedExceptionUtils.getMostSpecificCause(failure);
        return root instanceof HandshakeException
                ? String.valueOf(root.getMessage())
                : "the connection failed ("
                        + requireNonNullElse(root.getMessage(), root.getClass().getSimpleName()) + ")";
    }

    /** What the server said, if it refused a command. */
    public Result.@Nullable ServerError error() {
        return error;
    }

    public boolean isAuthentication() {
        return error != null && Handshake.isAuthenticationError(error);
    }
}
