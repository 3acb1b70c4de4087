package io.github.redisscripts.internal.execution.batches;

import io.github.redisscripts.internal.execution.CallResult;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Follows a batch, request by request, on the thread that sent it. */
public interface BatchListener {

    void starting(int index);

    void ended(int index, CallResult result);

    /** Reports requests that start together and end together. */
    default void all(int count, Supplier<List<CallResult>> run) {
        IntStream.range(0, count).forEach(this::starting);
        List<CallResult> results = run.get();
        IntStream.range(0, count).forEach(index -> ended(index, results.get(index)));
    }

    /**
     * Reports a batch that could not start. A refusal of null means that the batch did start, and nothing is reported.
     */
    default void refused(int count, @Nullable CallResult refusal) {
        if (refusal != null) {
            all(count, () -> Collections.nCopies(count, refusal));
        }
    }
}
