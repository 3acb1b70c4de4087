package io.github.redisscripts.internal.execution;

import io.github.redisscripts.internal.client.connection.NodeConnection;
import io.github.redisscripts.internal.client.connection.Query;
import io.github.redisscripts.internal.client.node.Lane;
import io.github.redisscripts.internal.client.protocol.Result;
import io.github.redisscripts.internal.client.protocol.Route;
import io.github.redisscripts.internal.client.topology.Router;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Reads receipts with plain {@code GET}, which works where Redis refuses a script: when it is full, or lacks replicas.
 * Only a master's answer counts, because a replica may lack a receipt, or still have one that was forgotten.
 */
public final class ReceiptRead {

    private static final Result ON_REPLICA = new Result.ServerError("READONLY");

    private static final CallResult NOT_CONFIRMED = new CallResult.Unknown(
            "the request has run, and Redis now refuses the write by which a repeat waits for replicas", null);

    private static final ReplyFormat RAW = new ReplyFormat() {
        @Override
        public CallResult resultOf(Result.Value reply) {
            return new CallResult.Replied(reply.reply(), false);
        }

        @Override
        public String explain(Refusal refusal) {
            return refusal == Refusal.NO_PERMISSION
                    ? "the ACL denies it (NOPERM). Grant the user GET on the keys under redis-scripts.receipts.prefix"
                    : refusal.reason();
        }
    };

    private ReceiptRead() {}

    /**
     * Reads receipts of one slot on the caller's thread, through redirects and lost connections.
     *
     * @return for each key a {@code Replied} with its receipt or null, or else the reason why it could not be read
     */
    public static List<CallResult> run(Dispatcher dispatcher, List<byte[]> keys, Retries retries) {
        int slot = dispatcher.slotOf(keys.get(0));
        while (retries.next()) {
            RetryState state = retries.state();
            Route route = retries.unlessLongOutage(dispatcher
                    .transport()
                    .route(
                            new Router.Destination(
                                    slot, false, state.redirectAddress(), Lane.SHARED.afterLosses(state.losses())),
                            retries.waitMark()));
            Decision decision;
            if (route instanceof NodeConnection connection) {
                CompletableFuture<List<Result>> reading = ask(connection, keys, state);
                if (!retries.deadline().await(reading)) {
                    break;
                }
                Result failure = reading.join().stream()
                        .filter(result -> !(result instanceof Result.Value))
                        .findFirst()
                        .orElse(null);
                if (failure == null) {
                    return reading.join().stream()
                            .map(result -> RAW.resultOf((Result.Value) result))
                            .toList();
                }
                var sent = new RetryPolicy.AttemptFacts(true, RAW, false, false, dispatcher.clusterNode(connection));
                decision = dispatcher.decide(state, sent, failure, connection, List.of());
            } else {
                decision = RetryPolicy.after(state, (Result.NotSent) route);
            }
            if (decision instanceof Decision.Done done) {
                return Collections.nCopies(keys.size(), done.result());
            }
            retries.follow((Decision.Retry) decision);
        }
        return Collections.nCopies(keys.size(), retries.timedOut());
    }

    /** Reads the receipt of a call that this connection's server has refused, and gives the result of the call. */
    static CompletableFuture<CallResult> afterRefusal(
            Claim claim, CallPlan plan, RetryState state, CallResult refused, NodeConnection connection) {
        return ask(connection, List.of(claim.key()), state)
                .thenApply(results -> results.get(0) instanceof Result.Value read
                        ? settle(claim, plan, refused, RAW.resultOf(read))
                        : refused);
    }

    /** The result of a call that did not run now, given what {@link #run} has found under its receipt's key. */
    public static CallResult settle(Claim claim, CallPlan plan, CallResult refused, CallResult read) {
        if (!(read instanceof CallResult.Replied replied)) {
            return refused;
        }
        if (!(replied.reply() instanceof byte[] receipt)) {
            return refused instanceof CallResult.NotRun notRun ? notRun.withoutReceipt() : refused;
        }
        CallResult first = claim.read(receipt);
        if (plan.replicas() > 0 && ReplicaWait.isNeededFor(first)) {
            return NOT_CONFIRMED;
        }
        if (!(first instanceof CallResult.IdReused || first instanceof CallResult.Unanswered)) {
            plan.counts().replays().increment();
        }
        return first;
    }

    private static CompletableFuture<List<Result>> ask(NodeConnection connection, List<byte[]> keys, RetryState state) {
        // The role is asked first, so once a GET has been answered, the role has been answered too.
        CompletableFuture<Boolean> isReplica = connection.askIfReplica();
        List<CompletableFuture<Result>> reads = keys.stream()
                .map(key -> connection
                        .ask(Query.concat(Query.words("GET"), List.of(key)), state.needsAsking())
                        .result())
                .toList();
        return CompletableFuture.allOf(reads.toArray(CompletableFuture<?>[]::new))
                .thenCombine(
                        isReplica,
                        (done, replica) -> reads.stream()
                                .map(read -> replica ? ON_REPLICA : read.join())
                                .toList());
    }
}
