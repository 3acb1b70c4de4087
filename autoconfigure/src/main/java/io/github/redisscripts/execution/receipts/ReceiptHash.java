package io.github.redisscripts.execution.receipts;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.security.DigestException;
import java.security.MessageDigest;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.ThrowingSupplier;

/** The hash in a receipt's name and fingerprint: SHA-256 of a count, and then of each part's length and bytes. */
final class ReceiptHash {

    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

    /** Only ever cloned, which is much faster than looking the algorithm up. */
    private static final MessageDigest SHA_256 =
            ThrowingSupplier.of(() -> MessageDigest.getInstance("SHA-256")).get();

    /** A new digest for each call costs as much as the hashing. One is kept, and calls that overlap make their own. */
    private static final AtomicReference<@Nullable ReceiptHash> SPARE = new AtomicReference<>();

    private final MessageDigest sha256 =
            (MessageDigest) ThrowingSupplier.of(SHA_256::clone).get();
    private final byte[] scratch = new byte[32];

    private ReceiptHash() {}

    /** For this thread alone, until it is given back. */
    static ReceiptHash borrow() {
        ReceiptHash spare = SPARE.getAndSet(null);
        return spare != null ? spare : new ReceiptHash();
    }

    /** Its last hash must be finished. */
    void giveBack() {
        SPARE.setRelease(this);
    }

    ReceiptHash count(int count) {
        INT.set(scratch, 0, count);
        sha256.update(scratch, 0, Integer.BYTES);
        return this;
    }

    // With the length, no two lists of parts give the same bytes.
    ReceiptHash part(byte[] part) {
        count(part.length).sha256.update(part);
        return this;
    }

    /** Fills the array from the offset on with the first bytes of the hash, and starts a new hash. */
    void finishInto(byte[] target, int offset) {
        try {
            sha256.digest(scratch, 0, scratch.length);
        } catch (DigestException ex) {
            throw new IllegalStateException(ex);
        }
        System.arraycopy(scratch, 0, target, offset, target.length - offset);
    }
}
