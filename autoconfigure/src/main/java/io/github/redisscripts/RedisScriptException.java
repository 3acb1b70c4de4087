package io.github.redisscripts;

import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;

/**
 * The parent of this library's exceptions. The subclass says whether the script ran.
 *
 * <pre>
 * try { sale.buy(sku, user, 1); } catch (RedisScriptException ex) { log.error("Purchase failed", ex); }
 * </pre>
 */
public abstract class RedisScriptException extends DataAccessException {

    RedisScriptException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
