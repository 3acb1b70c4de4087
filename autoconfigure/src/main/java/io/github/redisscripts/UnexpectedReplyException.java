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

    /** Creates the exception. */
    public UnexpectedReplyException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
