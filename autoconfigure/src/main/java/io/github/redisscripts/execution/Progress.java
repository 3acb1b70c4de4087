package io.github.redisscripts.execution;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Follows a batch, request by request, on the thread that sent it. */
public interface Progress {

    void starting(int index);

    void ended(int index, CallResult result);

    /** Reports requests that start together and end together. */
    default void all(int count, Supplier<List<CallResult>> run) {
        IntStream.range(0, count).forEach(this::starting);
        List<CallResult> results = run.get();
        IntStream.range(0, count).forEach(index -> ended(index, results.get(index)));
    }
}
