package io.github.redisscripts.internal.execution.batches;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.internal.client.connection.NodeConnection;
import io.github.redisscripts.internal.client.connection.Query;
import io.github.redisscripts.internal.client.protocol.Obstacle;
import io.github.redisscripts.internal.client.protocol.Result;
import io.github.redisscripts.internal.client.protocol.Result.NotSent;
import io.github.redisscripts.internal.execution.CallResult;
import io.github.redisscripts.internal.execution.Claim;
import io.github.redisscripts.internal.execution.Deadline;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a transaction from running in part because of its request ids. A script can only refuse its own call, so the
 * receipts are read before {@code MULTI}, under a {@code WATCH} that stops the transaction if one of them changes.
 */
final class ReusedIds {

    private static final CallResult OTHER_CALL = new CallResult.NotRun(
            "another call of the transaction has a request id that belongs to another request", null);

    /** A reply that breaks its connection would do so again. */
    private static final int MAX_LOST_READS = 3;

    /** The claims of the calls that have a request id; none if the transaction has only one call. */
    private final List<Claim> claims;

    private final Map<ByteBuffer, CallResult> reused = new HashMap<>();

    /** How often the reply with the receipts was lost. */
    private int lostReads;

    ReusedIds(List<Claim> claims) {
        this.claims = claims;
    }

    /** Whether two calls have the same receipt and different parameters, so that the second call would be refused. */
    boolean clashWithEachOther() {
        Map<ByteBuffer, Claim> byKey = new HashMap<>();
        return claims.stream()
                .anyMatch(claim -> !claim.matches(byKey.computeIfAbsent(ByteBuffer.wrap(claim.key()), key -> claim)
                        .head()));
    }

    /** Watches and reads the receipts. Returns the result of the command that failed, or null. */
    @Nullable Result read(NodeConnection connection, boolean asking, Deadline deadline) {
        if (claims.isEmpty()) {
            return null;
        }
        List<byte[]> keys = claims.stream().map(Claim::key).toList();
        Query watch = connection.ask(Query.concat(Query.words("WATCH"), keys), asking);
        // All receipts are read with one command, since a repeat of the transaction could run between two commands.
        Query read = connection.ask(Query.concat(Query.words("MGET"), keys), asking);
        Result watched = deadline.await(watch);
        Result stored = watched instanceof Result.Value ? deadline.await(read) : watched;
        if (!(stored instanceof Result.Value value && value.reply() instanceof List<?> receipts)) {
            return stored;
        }
        Map<ByteBuffer, Boolean> hasRun = new HashMap<>();
        for (int i = 0; i < claims.size(); i++) {
            byte[] receipt = (byte[]) receipts.get(i);
            ByteBuffer id = requireNonNull(claims.get(i).requestId());
            Boolean others = hasRun.put(id, receipt != null);
            if (receipt != null && !claims.get(i).matches(receipt)) {
                reused.put(id, new CallResult.IdReused(false));
            } else if (others != null && others != (receipt != null)) {
                // If an id has run for one call and not for another, it was used in a different transaction.
                reused.putIfAbsent(id, new CallResult.IdReused(true));
            }
        }
        return null;
    }

    /** Whether to try again, after the reply to {@link #read} was lost. */
    NotSent afterLostRead(Result.Lost lost) {
        lostReads = lost.tooLarge() ? MAX_LOST_READS : lostReads + 1;
        return areUnreadable()
                ? new NotSent(
                        Obstacle.CLOSED,
                        "the receipts of the transaction could not be read together: " + lost.reason(),
                        lost.cause())
                : new NotSent(Obstacle.RECONNECTING, lost.reason(), lost.cause());
    }

    boolean areUnreadable() {
        return lostReads >= MAX_LOST_READS;
    }

    boolean wereFound() {
        return !reused.isEmpty();
    }

    /** The result of a call of a transaction that is not sent. */
    CallResult resultOf(@Nullable Claim claim) {
        return claim == null ? OTHER_CALL : reused.getOrDefault(claim.requestId(), OTHER_CALL);
    }
}
