package io.github.redisscripts.internal.invoke;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.RequestIdReusedException;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.StoredOutcome;
import io.github.redisscripts.internal.execution.CallResult;
import io.github.redisscripts.internal.execution.Claim;
import io.github.redisscripts.internal.execution.Request;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/** A request that waits to be sent, alone or in a batch. */
record BoundCall<T extends @Nullable Object>(ScriptMethod method, Request request) implements ScriptCall<T> {

    @Override
    @SuppressWarnings({"unchecked", "NullAway"}) // The method decodes to T, and to null only where T allows it.
    public T execute() {
        return (T) method.execute(request);
    }

    @Override
    @SuppressWarnings("unchecked")
    public CompletableFuture<T> executeAsync() {
        return (CompletableFuture<T>) method.submit(request, null);
    }

    @Override
    public Optional<StoredOutcome<T>> lookUp() {
        String subject = method.definition().subject();
        Assert.state(hasRequestId(), () -> subject + " has no @RequestId, so it has no receipt to look up.");
        Claim claim = requireNonNull(request.claims()).next();
        StoredReceipt receipt = StoredReceipt.read(method, claim.key(), request.keys());
        if (receipt == null) {
            return Optional.empty();
        }
        CallResult first = claim.read(receipt.bytes());
        if (first instanceof CallResult.IdReused) {
            throw ScriptMethod.withKeys(
                    new RequestIdReusedException(
                            "The receipt of this request id is that of a call with other parameters than those of "
                                    + subject + "."),
                    request.keys());
        }
        MethodResults results = method.results();
        return Optional.of(receipt.outcomeOf(first, () -> results.valueOf(request, first, results.replyIn(first))));
    }

    boolean hasRequestId() {
        return method.definition().contract().guarantee().callerId() != null;
    }

    @Override
    public String toString() {
        return "Call of " + method.definition().subject();
    }
}
