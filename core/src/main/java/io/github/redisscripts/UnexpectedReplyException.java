package io.github.redisscripts;

import org.jspecify.annotations.Nullable;

/**
 * The script ran, and its reply does not fit the method's return type.
 *
 * <pre>
 * Stock.deduct (scripts/stock/deduct.lua) ran, but its reply does not fit: expected long, got an array of 2 elements
 * </pre>
 */
public class UnexpectedReplyException extends RedisScriptException {

    private final @Nullable Object reply;

    /** Creates the exception, without a reply. */
    public UnexpectedReplyException(String message, @Nullable Throwable cause) {
        this(message, cause, null);
    }

    /** Creates the exception. */
    public UnexpectedReplyException(String message, @Nullable Throwable cause, @Nullable Object reply) {
        super(message, cause);
        this.reply = reply;
    }

    /**
     * The whole reply, so that what the script popped is not lost: a {@code Long}, a {@code Double}, a {@code Boolean},
     * a {@code String}, a {@code byte[]} that is not UTF-8, or a {@code List} or {@code Map} of these. It is null for
     * nil, and for a reply that could not be read. The reply may hold users' data, so the message leaves it out.
     */
    public @Nullable Object getReply() {
        return reply;
    }
}
