package io.github.redisscripts.internal.execution.receipts;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.github.redisscripts.internal.client.protocol.HashSlots;
import io.github.redisscripts.internal.execution.CallResult;
import io.github.redisscripts.internal.program.ReceiptWrapper;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.ThrowingSupplier;

/**
 * The key and the head of a receipt. They are stored data: see docs/internals/receipt-format.md before changing them.
 */
final class ReceiptFormat {

    /** The head of the receipt of a generated id. No other call ever reads such a receipt. */
    static final byte[] PLAIN_HEAD = {ReceiptWrapper.FORMAT, 0, 0};

    private static final byte FORMAT_ONE = '1';
    private static final int NAME_BYTES = 20;
    private static final int FINGERPRINT_BYTES = 16;
    private static final int FINGERPRINT = PLAIN_HEAD.length;
    private static final int RUN = FINGERPRINT + FINGERPRINT_BYTES;
    private static final int SIGNATURE = RUN + Long.BYTES;
    private static final Base64.Encoder BASE64 = Base64.getUrlEncoder().withoutPadding();

    /**
     * A hash tag for each slot: the smallest number, in base 36, that hashes to it. A key's own tag would not do, since
     * a key may have no tag, or may contain braces that cannot stand inside a tag.
     */
    private static final byte[][] TAGS = new byte[HashSlots.COUNT][];

    static {
        for (int number = 0, found = 0; found < TAGS.length; number++) {
            byte[] tag = ("{" + Integer.toString(number, Character.MAX_RADIX) + "}").getBytes(US_ASCII);
            int slot = HashSlots.of(tag);
            if (TAGS[slot] == null) {
                TAGS[slot] = tag;
                found++;
            }
        }
    }

    private ReceiptFormat() {}

    static byte[] nameOf(byte[] scope, byte[] key, byte[] id) {
        MessageDigest hash =
                ThrowingSupplier.of(() -> MessageDigest.getInstance("SHA-256")).get();
        hash.update(new byte[Integer.BYTES]);
        for (byte[] part : List.of(scope, key, id)) {
            hash.update(ByteBuffer.allocate(Integer.BYTES).putInt(part.length).array());
            hash.update(part);
        }
        return Arrays.copyOf(hash.digest(), NAME_BYTES);
    }

    static byte[] randomName() {
        UUID id = UUID.randomUUID();
        return ByteBuffer.allocate(2 * Long.BYTES)
                .putLong(id.getMostSignificantBits())
                .putLong(id.getLeastSignificantBits())
                .array();
    }

    /** The receipt's key, in the slot of another key. */
    static byte[] keyBeside(byte[] other, byte[] prefix, byte[] name) {
        byte[] tag = TAGS[HashSlots.of(other)];
        byte[] text = BASE64.encode(name);
        return ByteBuffer.allocate(prefix.length + tag.length + text.length)
                .put(prefix)
                .put(tag)
                .put(text)
                .array();
    }

    /** The head of one call. Its random part lets the call tell its own run from the run of another call. */
    static byte[] newHead(byte[] fingerprint, byte[] signature) {
        return ByteBuffer.allocate(SIGNATURE + signature.length)
                .put(ReceiptWrapper.FORMAT)
                .putShort((short) (SIGNATURE - FINGERPRINT + signature.length))
                .put(fingerprint, 0, FINGERPRINT_BYTES)
                .putLong(ThreadLocalRandom.current().nextLong())
                .put(signature)
                .array();
    }

    /** Whether a receipt holds the request's fingerprint, computed in the format of that receipt. */
    static boolean isOfRequest(byte[] receipt, byte[] fingerprint, IntFunction<byte @Nullable []> olderFingerprint) {
        int length = headLength(receipt);
        int at = length > 0 && receipt[0] == FORMAT_ONE ? 1 : FINGERPRINT;
        if (length < at + FINGERPRINT_BYTES) {
            return false;
        }
        byte[] own = receipt[0] == ReceiptWrapper.FORMAT ? fingerprint : olderFingerprint.apply(receipt[0] - '0');
        return own != null && Arrays.equals(receipt, at, at + FINGERPRINT_BYTES, own, 0, FINGERPRINT_BYTES);
    }

    /** The length of a receipt's head; -1 if its format is unknown, or it is cut short. */
    static int headLength(byte[] receipt) {
        if (receipt.length < FINGERPRINT || receipt[0] < FORMAT_ONE || receipt[0] > ReceiptWrapper.FORMAT) {
            return -1;
        }
        int length = receipt[0] == FORMAT_ONE
                ? 1 + FINGERPRINT_BYTES
                : FINGERPRINT + ByteBuffer.wrap(receipt).getChar(1);
        return length <= receipt.length ? length : -1;
    }

    /** The outcome of another call, with what the receipt's head says about the method of that call. */
    static CallResult replayOf(byte[] head, CallResult first) {
        return new CallResult.Replayed(
                first, head[0] - '0', Arrays.copyOfRange(head, Math.min(SIGNATURE, head.length), head.length));
    }
}
