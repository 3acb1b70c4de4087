package io.github.redisscripts;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * As a return type: a call that is bound and not yet sent. Each execution, alone or through {@link RedisScripts}, runs
 * the script anew.
 *
 * <pre>
 * ScriptCall&lt;Long&gt; deduct(&#64;Key String stock, &#64;Arg int quantity);
 * </pre>
 *
 * @param <T> the result's type
 */
public interface ScriptCall<T extends @Nullable Object> {

    /** Sends the call and waits for its result. */
    T execute();

    /** Sends the call without waiting. Cancelling the future withdraws a call that has not been sent. */
    CompletableFuture<T> executeAsync();
}
