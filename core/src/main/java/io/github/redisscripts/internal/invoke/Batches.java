package io.github.redisscripts.internal.invoke;

import io.github.redisscripts.InvalidScriptArgumentException;
import io.github.redisscripts.Outcome;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.internal.execution.CallResult;
import io.github.redisscripts.internal.execution.Request;
import io.github.redisscripts.internal.execution.ScriptClient;
import io.github.redisscripts.internal.execution.batches.BatchListener;
import io.github.redisscripts.internal.execution.batches.Pipeline;
import io.github.redisscripts.internal.execution.batches.Transaction;
import io.micrometer.observation.Observation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sends bound calls as a pipeline or a transaction, and decodes each by its own method. */
public final class Batches {

    private Batches() {}

    public static <T extends @Nullable Object> List<Outcome<T>> pipeline(
            List<? extends ScriptCall<? extends T>> calls) {
        Batch<T> batch = new Batch<>(calls);
        batch.parts.forEach((client, part) -> Pipeline.run(client, part.requests, part));
        return Collections.unmodifiableList(batch.outcomes);
    }

    public static <T extends @Nullable Object> List<Outcome<T>> transaction(
            List<? extends ScriptCall<? extends T>> calls) {
        Batch<T> batch = new Batch<>(calls);
        if (batch.parts.size() > 1) {
            throw new InvalidScriptArgumentException(
                    "The transaction was not sent: its calls use different connection factories.", null);
        }
        if (batch.calls.stream().anyMatch(call -> call.request().master() != null)) {
            throw new InvalidScriptArgumentException(
                    "The transaction was not sent: a call without keys from onEachMaster can be sent alone or in a pipeline.",
                    null);
        }
        if (batch.calls.stream().filter(BoundCall::hasRequestId).count() > Transaction.MAX_REQUEST_IDS) {
            throw new InvalidScriptArgumentException(
                    "The transaction was not sent: more than " + Transaction.MAX_REQUEST_IDS
                            + " of its calls have a request id, and Redis would take too long to watch their receipts."
                            + " Split it, or use a pipeline.",
                    null);
        }
        if (batch.calls.stream().anyMatch(call -> call.method().needsOneSlot())) {
            SlotCheck.ofTransaction(batch.calls);
        }
        batch.parts.forEach((client, part) -> Transaction.run(client, part.requests, part));
        return Collections.unmodifiableList(batch.outcomes);
    }

    private static final class Batch<T extends @Nullable Object> {

        private final List<BoundCall<?>> calls;
        private final List<Outcome<T>> outcomes;
        private final Map<ScriptClient, Part> parts = new LinkedHashMap<>();

        Batch(List<? extends ScriptCall<?>> given) {
            this.calls = new ArrayList<>(given.size());
            this.outcomes = new ArrayList<>(Collections.nCopies(given.size(), null));
            for (ScriptCall<?> call : given) {
                if (!(call instanceof BoundCall<?> bound)) {
                    throw new InvalidScriptArgumentException(
                            "The batch was not sent: call " + (calls.size() + 1)
                                    + " did not come from a @RedisScript method.",
                            null);
                }
                Part part = parts.computeIfAbsent(bound.method().client(), client -> new Part());
                part.positions[part.requests.size()] = calls.size();
                part.requests.add(bound.request());
                calls.add(bound);
            }
        }

        /** The calls that go through one connection factory. */
        private final class Part implements BatchListener {

            private final List<Request> requests = new ArrayList<>();
            private final int[] positions = new int[outcomes.size()];
            private final @Nullable Observation[] observations = new Observation[outcomes.size()];

            @Override
            public void starting(int index) {
                observations[index] =
                        calls.get(positions[index]).method().observer().start(null);
            }

            @Override
            public void ended(int index, CallResult result) {
                ScriptMethod method = calls.get(positions[index]).method();
                outcomes.set(
                        positions[index],
                        outcomeOf(() -> method.finish(requests.get(index), result, observations[index])));
                observations[index] = null;
            }
        }
    }

    static <T extends @Nullable Object> Outcome<T> outcomeOf(Supplier<@Nullable Object> value) {
        try {
            return new Settled<>(value.get(), null);
        } catch (RuntimeException ex) {
            return new Settled<>(null, ex);
        }
    }

    private record Settled<T extends @Nullable Object>(
            @Nullable Object value, @Nullable RuntimeException exception) implements Outcome<T> {

        @Override
        @SuppressWarnings({"unchecked", "NullAway"}) // The method decodes to T, and to null only where T allows it.
        public T get() {
            if (exception != null) {
                throw exception;
            }
            return (T) value;
        }

        @Override
        public Optional<RuntimeException> failure() {
            return Optional.ofNullable(exception);
        }

        @Override
        public String toString() {
            return exception == null
                    ? "Outcome[value]"
                    : "Outcome[" + exception.getClass().getSimpleName() + "]";
        }
    }
}
