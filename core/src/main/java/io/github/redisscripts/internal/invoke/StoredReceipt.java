package io.github.redisscripts.internal.invoke;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.redisscripts.Outcome;
import io.github.redisscripts.OutcomeUnknownException;
import io.github.redisscripts.RedisScriptException;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.StoredOutcome;
import io.github.redisscripts.internal.execution.CallPlan;
import io.github.redisscripts.internal.execution.CallResult;
import io.github.redisscripts.internal.execution.Dispatcher;
import io.github.redisscripts.internal.execution.ReceiptRead;
import io.github.redisscripts.internal.execution.Request;
import io.github.redisscripts.internal.execution.Retries;
import io.github.redisscripts.internal.execution.RetryPolicy;
import io.github.redisscripts.internal.program.ForgetScript;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A receipt as it was read from Redis.
 *
 * @param method a method with the receipt's scope. Its connections and its timeout are used
 * @param keys the keys that an exception reports
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and never written to.
record StoredReceipt(ScriptMethod method, byte[] key, byte[] bytes, List<byte[]> keys) {

    /** Null if the master has no receipt under the key. */
    static @Nullable StoredReceipt read(ScriptMethod method, byte[] key, List<byte[]> keys) {
        Dispatcher dispatcher = method.client().dispatcher();
        List<CallResult> read = new ArrayList<>();
        CallResult refusal = method.client().runBatch(() -> {
            Retries retries =
                    new Retries(dispatcher, System.nanoTime(), method.plan().timeoutNanos());
            read.addAll(ReceiptRead.run(dispatcher, List.of(key), retries));
        });
        CallResult result = refusal != null ? refusal : read.get(0);
        if (result instanceof CallResult.Replied replied) {
            return replied.reply() instanceof byte[] bytes ? new StoredReceipt(method, key, bytes, keys) : null;
        }
        throw unreadable(method, (CallResult.Unanswered) result, keys);
    }

    private static RedisScriptException unreadable(ScriptMethod method, CallResult.Unanswered why, List<byte[]> keys) {
        return ScriptMethod.withKeys(
                new OutcomeUnknownException(sentence(method, "could not be read: " + why.reason()), why.cause()), keys);
    }

    /**
     * The outcome for the caller.
     *
     * @param first what the receipt means
     * @param value makes the caller's value of that, or throws its exception
     */
    <T extends @Nullable Object> StoredOutcome<T> outcomeOf(CallResult first, Supplier<@Nullable Object> value) {
        if (first instanceof CallResult.Unanswered why) {
            throw unreadable(method, why, keys);
        }
        Outcome<T> outcome = Batches.outcomeOf(value);
        return new StoredOutcome<>() {
            @Override
            public T get() {
                return outcome.get();
            }

            @Override
            public Optional<RuntimeException> failure() {
                return outcome.failure();
            }

            @Override
            public boolean forget() {
                return delete();
            }

            @Override
            public String toString() {
                return "Stored" + outcome;
            }
        };
    }

    String keyText() {
        return new String(key, UTF_8);
    }

    /**
     * A lost attempt is not repeated, because the repeat would answer false for a receipt that this call has deleted.
     */
    private boolean delete() {
        CallPlan own = method.plan();
        CallPlan plan =
                new CallPlan(ForgetScript.PROGRAM, CallPlan.Effect.WRITE, own.replicas(), own.timeoutNanos(), null);
        CallResult result =
                method.client().execute(new Request(plan, ForgetScript.valuesFor(key, bytes), 1, null, null));
        if (result instanceof CallResult.Replied deleted) {
            return Long.valueOf(1).equals(deleted.reply());
        }
        throw ScriptMethod.withKeys(notDeleted(result), keys);
    }

    private RedisScriptException notDeleted(CallResult result) {
        if (result instanceof CallResult.Unknown unknown) {
            return new OutcomeUnknownException(
                    sentence(method, "may or may not have been deleted: " + unknown.reason()), unknown.cause());
        }
        if (result instanceof CallResult.NotRun notRun) {
            return new ScriptNotRunException(sentence(method, "was not deleted: " + notRun.reason()), notRun.cause());
        }
        String error = MethodResults.withoutWrapping(((CallResult.Failed) result).error());
        return new ScriptNotRunException(
                sentence(
                        method,
                        "was not deleted: Redis answered '" + RetryPolicy.leadingWords(error)
                                + "'. It needs a master, and a user with EVAL, GET and DEL"),
                null);
    }

    private static String sentence(ScriptMethod method, String rest) {
        return "The receipt of " + method.definition().subject() + " " + rest + ".";
    }
}
