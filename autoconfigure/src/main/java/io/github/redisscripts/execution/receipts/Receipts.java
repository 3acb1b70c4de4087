package io.github.redisscripts.execution.receipts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.github.redisscripts.program.ReceiptWrapper;
import io.github.redisscripts.transport.HashSlots;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Names the receipts of one method. The names are stored data: see docs/exactly-once.md before changing them. */
public final class Receipts {

    private static final Duration MARGIN = Duration.ofMinutes(1);
    private static final Duration LONGEST_RETRYING = Duration.ofMinutes(10);

    private static final int NAME_BYTES = 20;
    private static final int FINGERPRINT_BYTES = 16;
    private static final byte[] PLAIN_HEAD = {ReceiptWrapper.FORMAT};
    private static final Base64.Encoder BASE64 = Base64.getUrlEncoder().withoutPadding();

    private final byte[] prefix;
    private final Duration keep;
    private final byte @Nullable [] scope;
    private final boolean needsNoEviction;

    private Receipts(String prefix, Duration keep, byte @Nullable [] scope, boolean needsNoEviction) {
        this.prefix = prefix.getBytes(UTF_8);
        this.keep = keep;
        this.scope = scope;
        this.needsNoEviction = needsNoEviction;
    }

    /** For ids that the library makes. A receipt is needed only while its call may be retried. */
    public static Receipts ofGeneratedIds(String prefix, Duration timeout) {
        return new Receipts(
                prefix, Collections.min(List.of(timeout, LONGEST_RETRYING)).plus(MARGIN), null, false);
    }

    public static Receipts ofCallersIds(String prefix, Duration keep, String scope, boolean allowEviction) {
        return new Receipts(prefix, keep, scope.getBytes(UTF_8), !allowEviction);
    }

    public ReceiptWrapper wrapper(boolean waitsForReplicas) {
        return new ReceiptWrapper(isGenerated() ? 1 : 1 + FINGERPRINT_BYTES, keep.toMillis(), waitsForReplicas);
    }

    /**
     * The receipt for a caller's id.
     *
     * @param values the keys and arguments that make up the request; the receipt goes in the slot of the first
     */
    public ReceiptId forId(byte[] id, List<byte[]> values, int keyCount) {
        ReceiptHash hash = ReceiptHash.borrow();
        byte[] name = new byte[NAME_BYTES];
        hash.count(0).part(requireNonNull(scope)).part(values.get(0)).part(id).finishInto(name, 0);

        hash.count(keyCount);
        for (byte[] value : values) {
            hash.part(value);
        }
        byte[] head = Arrays.copyOf(PLAIN_HEAD, PLAIN_HEAD.length + FINGERPRINT_BYTES);
        hash.finishInto(head, PLAIN_HEAD.length);
        hash.giveBack();
        return new ReceiptId(keyBeside(values.get(0), name), head);
    }

    /** A receipt that no other execution has. */
    public ReceiptId generate(byte[] firstKey) {
        UUID id = UUID.randomUUID();
        byte[] name = ByteBuffer.allocate(2 * Long.BYTES)
                .putLong(id.getMostSignificantBits())
                .putLong(id.getLeastSignificantBits())
                .array();
        return new ReceiptId(keyBeside(firstKey, name), PLAIN_HEAD);
    }

    boolean isGenerated() {
        return scope == null;
    }

    /** Whether its calls must be refused on a node that may evict. */
    public boolean needsNoEviction() {
        return needsNoEviction;
    }

    /** For how long after the start of a call a missing receipt shows that the script has not run. */
    long trustedNanos() {
        return keep.minus(Collections.min(List.of(keep, MARGIN)).dividedBy(2)).toNanos();
    }

    private byte[] keyBeside(byte[] key, byte[] name) {
        byte[] tag = SlotTags.of(HashSlots.of(key));
        byte[] text = BASE64.encode(name);
        byte[] receiptKey = Arrays.copyOf(prefix, prefix.length + tag.length + text.length);
        System.arraycopy(tag, 0, receiptKey, prefix.length, tag.length);
        System.arraycopy(text, 0, receiptKey, prefix.length + tag.length, text.length);
        return receiptKey;
    }
}
