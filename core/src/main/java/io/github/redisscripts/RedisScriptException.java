package io.github.redisscripts;

import java.util.List;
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

    private List<String> keys = List.of();

    RedisScriptException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /**
     * The keys of the call as they are sent, with any prefix, and read as UTF-8. They are not in the message, since a
     * key may hold personal data. The list is empty if the exception came before the keys were made.
     */
    public List<String> getKeys() {
        return keys;
    }

    /**
     * Records the keys of the call. The library calls this method before it throws the exception. A stub in a test may
     * call it too.
     */
    public RedisScriptException initKeys(List<String> keys) {
        this.keys = List.copyOf(keys);
        return this;
    }
}
