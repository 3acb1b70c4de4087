package io.github.redisscripts;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The result or the failure of one call of a batch, or of a request that was looked up.
 *
 * <pre>
 * outcome.failure().ifPresentOrElse(this::report, () -&gt; show(outcome.get()));
 * </pre>
 *
 * @param <T> the result's type
 */
public interface Outcome<T extends @Nullable Object> {

    /** Returns the call's result, or throws its exception. */
    T get();

    /** The exception that {@link #get()} throws; empty if the call succeeded. */
    Optional<RuntimeException> failure();
}
