package io.github.redisscripts.internal.client.topology;

import io.github.redisscripts.internal.client.connection.Dialer;
import io.github.redisscripts.internal.client.node.Node;
import io.github.redisscripts.internal.client.protocol.Result;
import io.github.redisscripts.internal.client.protocol.Result.NotSent;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Asks nodes about the topology. Each node gets one query at a time, so that queries do not pile up for a frozen node.
 */
final class TopologyQueries {

    /** How long the slower servers get, where a wrong first answer is soon corrected. */
    static final Duration MOMENT = Duration.ofMillis(300);

    private final Dialer dialer;
    private final Map<Node, CompletableFuture<@Nullable NotSent>> unanswered = new ConcurrentHashMap<>();

    TopologyQueries(Dialer dialer) {
        this.dialer = dialer;
    }

    boolean isWaitingFor(Node node) {
        return unanswered.containsKey(node);
    }

    /**
     * The future gives null once the answer has been taken, or else the reason that there is none. It does not fail.
     */
    CompletableFuture<@Nullable NotSent> ask(Node node, Consumer<Result.Value> answer, String... words) {
        CompletableFuture<@Nullable NotSent> outcome = new CompletableFuture<>();
        CompletableFuture<@Nullable NotSent> earlier = unanswered.putIfAbsent(node, outcome);
        if (earlier != null) {
            return earlier;
        }
        node.shared()
                .ask(words)
                .<@Nullable NotSent>thenApply(result -> {
                    if (result instanceof Result.Value value) {
                        answer.accept(value);
                        return null;
                    }
                    return failureOf(result, words[0], dialer);
                })
                .whenComplete((failure, ex) -> {
                    unanswered.remove(node);
                    outcome.complete(
                            ex == null
                                    ? failure
                                    : dialer.failure("the reply to " + words[0] + " could not be read", ex));
                });
        return outcome;
    }

    /** Completes with null at the first success, or with the first failure once all have failed. */
    static CompletableFuture<@Nullable NotSent> anySuccess(List<CompletableFuture<@Nullable NotSent>> tries) {
        CompletableFuture<@Nullable NotSent> outcome = new CompletableFuture<>();
        List<CompletableFuture<Void>> counted = tries.stream()
                .map(one -> one.thenAccept(failure -> {
                    if (failure == null) {
                        outcome.complete(null);
                    }
                }))
                .toList();
        CompletableFuture.allOf(counted.toArray(CompletableFuture<?>[]::new))
                .thenRun(() -> outcome.complete(tries.get(0).join()));
        return outcome;
    }

    /**
     * As {@link #anySuccess}, for answers that add up or may disagree. After the first success it waits for the others,
     * so that the quickest server does not decide alone.
     *
     * @param settle draws the conclusion, and gives the reason if there is none
     */
    static CompletableFuture<@Nullable NotSent> settling(
            List<CompletableFuture<@Nullable NotSent>> tries, Duration patience, Supplier<@Nullable NotSent> settle) {
        return anySuccess(tries)
                .thenCompose(failure -> failure != null
                        ? CompletableFuture.completedFuture(failure)
                        : CompletableFuture.allOf(tries.toArray(CompletableFuture<?>[]::new))
                                .completeOnTimeout(null, patience.toMillis(), TimeUnit.MILLISECONDS)
                                .thenApply(done -> settle.get()));
    }

    static NotSent failureOf(Result result, String command, Dialer dialer) {
        if (result instanceof Result.ServerError error) {
            return NotSent.refused("Redis refused " + command + " (" + error.text() + ")");
        }
        return result instanceof Result.Lost lost ? dialer.failure(lost.reason(), lost.cause()) : (NotSent) result;
    }
}
