package io.github.redisscripts;

import org.jspecify.annotations.Nullable;

/**
 * The script was sent, and no reply came or too few replicas confirmed its writes. The script may have run, or may
 * still run. Read the state before calling again, or repeat the call with the same {@link RequestId}.
 *
 * <pre>
 * try { sale.buy(sku, user, 1); } catch (OutcomeUnknownException ex) { reconcileLater(sku, user); }
 * </pre>
 */
public class OutcomeUnknownException extends RedisScriptException {

    /** Creates the exception. */
    public OutcomeUnknownException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
