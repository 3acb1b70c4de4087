package io.github.redisscripts;

import org.jspecify.annotations.Nullable;

/**
 * The outcome that the receipt of a {@link RequestId} held when it was looked up.
 *
 * <pre>
 * StoredOutcome&lt;Long&gt; first = charges.find(order, wallet).orElseThrow();
 * if (first.failure().orElse(null) instanceof InsufficientFundsException) {
 *     first.forget();
 * }
 * </pre>
 *
 * @param <T> the result's type
 * @see ReceiptOf
 * @see ScriptCall#lookUp()
 */
public interface StoredOutcome<T extends @Nullable Object> extends Outcome<T> {

    /**
     * Deletes exactly this receipt, so that its request can run again. Redis compares and deletes in one step, so the
     * receipt of a later run is never deleted. It is safe to call this again, and from several parties at once.
     *
     * @return false if the receipt is gone, or now belongs to another run
     * @throws ScriptNotRunException if Redis could not be asked, or refused, so that nothing was deleted
     * @throws OutcomeUnknownException if the receipt may or may not have been deleted
     */
    boolean forget();
}
