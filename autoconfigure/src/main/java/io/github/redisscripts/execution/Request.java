package io.github.redisscripts.execution;

import io.github.redisscripts.program.Program;
import io.github.redisscripts.transport.HashSlots;
import io.github.redisscripts.transport.RespWriter;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An operation with its keys and arguments.
 *
 * @param values the keys, then the arguments
 * @param receipt that of the caller's id; a generated one is added for each execution
 */
public record Request(
        Operation operation,
        List<byte[]> values,
        int keyCount,
        @Nullable Receipt receipt) {

    /** The slot of a request without keys. */
    public static final int NO_SLOT = HashSlots.NONE;

    /** The least that {@code proto-max-bulk-len} and {@code client-query-buffer-limit} can be set to, less some room. */
    private static final int LARGE_BYTES = 1_000_000;

    /** The Cluster slot of one of the keys. */
    public int slotOf(int key) {
        return HashSlots.of(values.get(key));
    }

    public int slot() {
        return keyCount == 0 ? NO_SLOT : slotOf(0);
    }

    Program program() {
        return operation.program();
    }

    byte @Nullable [] firstKey() {
        return keyCount > 0 ? values.get(0) : null;
    }

    List<byte[]> keys() {
        return values.subList(0, keyCount);
    }

    /** Whether a server may close the connection because of its size. */
    boolean isLarge() {
        long bytes = 0;
        for (int i = 0; i < values.size(); i++) {
            bytes += values.get(i).length;
        }
        return bytes >= LARGE_BYTES;
    }

    /** The request with a new receipt, if its method generates them and it has none yet. */
    Request forExecution() {
        Receipts receipts = operation.receipts();
        return receipts != null && receipt == null
                ? new Request(operation, values, keyCount, receipts.generate(values.get(0)))
                : this;
    }

    /** @param retryTerms what follows the receipt's head in the claim of a retry; null for a first sending */
    void write(RespWriter out, Verb verb, byte @Nullable [] retryTerms) {
        out.begin(3 + values.size() + (receipt != null ? 2 : 0));
        out.argument(verb.word());
        out.argument(verb.carriesSource() ? program().source() : operation.id());
        if (receipt == null) {
            out.argument(keyCount);
            out.arguments(values);
            return;
        }
        out.argument(keyCount + 1);
        out.arguments(keys());
        out.argument(receipt.key());
        out.arguments(values.subList(keyCount, values.size()));
        byte[] head = receipt.head();
        out.argument(
                retryTerms == null
                        ? head
                        : ByteBuffer.allocate(head.length + retryTerms.length)
                                .put(head)
                                .put(retryTerms)
                                .array());
    }
}
