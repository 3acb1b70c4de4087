package io.github.redisscripts.internal.execution.receipts;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.redisscripts.internal.client.connection.NodeConnection;
import io.github.redisscripts.internal.client.protocol.Result;
import io.github.redisscripts.internal.execution.CallResult;
import io.github.redisscripts.internal.execution.Claim;
import io.github.redisscripts.internal.execution.RetryState;
import io.github.redisscripts.internal.program.ReceiptWrapper;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Makes the claims of one method's calls. */
public final class Receipts {

    private static final Duration MARGIN = Duration.ofMinutes(1);
    private static final Duration LONGEST_RETRYING = Duration.ofMinutes(10);

    private final ReceiptGuard guard;
    private final SpentReceipts spent;
    private final byte[] prefix;
    private final Duration keep;
    private final long trustedNanos;
    private final boolean needsNoEviction;

    /** With {@code needsNoEviction}, its calls are refused on a node that may evict. */
    public Receipts(ReceiptGuard guard, SpentReceipts spent, String prefix, Duration keep, boolean needsNoEviction) {
        this.guard = guard;
        this.spent = spent;
        this.prefix = prefix.getBytes(UTF_8);
        this.keep = keep;
        this.trustedNanos =
                keep.minus(Collections.min(List.of(keep, MARGIN)).dividedBy(2)).toNanos();
        this.needsNoEviction = needsNoEviction;
    }

    /** How long the receipt of a generated id is kept at most. It is needed only while its call may be retried. */
    public static Duration keepFor(Duration timeout) {
        return Collections.min(List.of(timeout, LONGEST_RETRYING)).plus(MARGIN);
    }

    public ReceiptWrapper wrapper(boolean waitsForReplicas) {
        return new ReceiptWrapper(keep.toMillis(), waitsForReplicas);
    }

    public boolean needsNoEviction() {
        return needsNoEviction;
    }

    /** Each call gets a receipt of its own, in the slot of this key. */
    public Claim.Source generated(byte[] firstKey) {
        return () -> {
            byte[] key = ReceiptFormat.keyBeside(firstKey, prefix, ReceiptFormat.randomName());
            return new ReceiptClaim(this, key, ReceiptFormat.PLAIN_HEAD, null, guard.new Trail());
        };
    }

    /** The key of the receipt for a request id. The id is unique within its scope and its key. */
    public byte[] keyOf(byte[] scope, byte[] key, byte[] id) {
        return ReceiptFormat.keyBeside(key, prefix, ReceiptFormat.nameOf(scope, key, id));
    }

    /** What a receipt holds, whatever the parameters of its request were. */
    public CallResult read(byte[] receipt) {
        return new ReceiptReplies(prefix, ReceiptFormat::replayOf).read(receipt);
    }

    /** All calls share the receipt of the caller's id. */
    public Claim.Source of(CallersRequest request) {
        byte[] key = keyOf(request.scope(), request.key(), request.id());
        return new Claim.Source() {
            @Override
            public Claim next() {
                byte[] head = ReceiptFormat.newHead(request.fingerprint(), request.signature());
                return new ReceiptClaim(Receipts.this, key, head, request, guard.new Trail());
            }

            @Override
            public byte[] key() {
                return key;
            }
        };
    }

    /**
     * A request with the caller's id.
     *
     * @param key the key within which the id is unique
     * @param fingerprint equal for requests whose parameters are equal
     * @param signature describes the method's result type
     * @param olderFingerprint the fingerprint of this request in format 1 or 2; null if that format had none
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and never written to.
    public record CallersRequest(
            byte[] scope,
            byte[] key,
            byte[] id,
            byte[] fingerprint,
            byte[] signature,
            IntFunction<byte @Nullable []> olderFingerprint) {}

    @SuppressWarnings("ArrayRecordComponent") // Never compared, and never written to.
    private record ReceiptClaim(
            Receipts method,
            byte[] key,
            byte[] head,
            @Nullable CallersRequest request,
            ReceiptGuard.Trail trail) implements Claim {

        @Override
        public @Nullable ByteBuffer requestId() {
            return request != null ? ByteBuffer.wrap(request.id()) : null;
        }

        @Override
        public Result.@Nullable NotSent obstacle(NodeConnection connection, RetryState state) {
            return trail.obstacle(connection, state, method.needsNoEviction);
        }

        @Override
        public byte[] argument(RetryState state, IfNoReceipt action, long started) {
            trail.noteSending();
            if (!state.mayHaveRun()) {
                return head;
            }
            long until = action == IfNoReceipt.GIVE_UP ? ReceiptGuard.NO_TIME : deadline(started);
            return retry(action == IfNoReceipt.CANCEL ? ReceiptWrapper.CANCEL : ReceiptWrapper.RUN, until, new byte[0]);
        }

        @Override
        public byte[] argument(RetryState state, byte[] ticket) {
            trail.noteSending();
            return state.mayHaveRun() ? retry(ReceiptWrapper.TICKET, ticket.length, ticket) : head;
        }

        private byte[] retry(char action, long number, byte[] ticket) {
            byte[] start = (action + (number + " ")).getBytes(US_ASCII);
            return ByteBuffer.allocate(start.length + ticket.length + head.length)
                    .put(start)
                    .put(ticket)
                    .put(head)
                    .array();
        }

        @Override
        public long deadline(long started) {
            return trail.serverDeadline(started + method.trustedNanos);
        }

        @Override
        public boolean matches(byte[] receipt) {
            return request != null
                    && ReceiptFormat.isOfRequest(receipt, request.fingerprint(), request.olderFingerprint());
        }

        @Override
        public CallResult read(byte[] receipt) {
            return replies().read(receipt);
        }

        @Override
        public ReceiptReplies replies() {
            return new ReceiptReplies(method.prefix, (stored, first) -> {
                if (Arrays.equals(stored, head)) {
                    return first;
                }
                return matches(stored) ? ReceiptFormat.replayOf(stored, first) : new CallResult.IdReused(false);
            });
        }

        @Override
        public void release() {
            if (request == null) {
                method.spent.add(key);
            }
        }
    }
}
