package io.github.redisscripts;

import java.util.Optional;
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

    /**
     * For a call with a {@link RequestId}: what a repeat would get, from its receipt. This method does not run the
     * script, and writes nothing.
     *
     * <pre>
     * boolean paid = wallets.pay(id, user, cents).lookUp().filter(first -&gt; first.failure().isEmpty()).isPresent();
     * </pre>
     *
     * @return empty if there is no receipt now: the request has not run yet, or its receipt has expired
     * @throws RequestIdReusedException if the receipt was written for other parameters
     * @throws OutcomeUnknownException if the receipt could not be read
     * @throws IllegalStateException if the method has no request id
     */
    Optional<StoredOutcome<T>> lookUp();
}
