package io.github.redisscripts.execution;

import io.github.redisscripts.program.Program;
import io.github.redisscripts.transport.HashSlots;
import io.github.redisscripts.transport.RespWriter;
import io.github.redisscripts.transport.Result;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An operation with its keys and arguments.
 *
 * @param values the keys, then the arguments
 * @param receipt that of the caller's id; a generated one is added for each execution
 * @param probed added for each execution, if a test watches the operation
 */
public record Request(
        Operation operation,
        List<byte[]> values,
        int keyCount,
        @Nullable Receipt receipt,
        @Nullable ProbedCall probed) {

    /** The slot of a request without keys. */
    public static final int NO_SLOT = HashSlots.NONE;

    /** The least that {@code proto-max-bulk-len} and {@code client-query-buffer-limit} can be set to, less some room. */
    private static final int LARGE_BYTES = 1_000_000;

    public Request(Operation operation, List<byte[]> values, int keyCount, @Nullable Receipt receipt) {
        this(operation, values, keyCount, receipt, null);
    }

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

    /** The request with what belongs to one execution, if it lacks that: a generated receipt, and a probe's part. */
    Request forExecution() {
        Receipts receipts = receipt == null ? operation.receipts() : null;
        Probe probe = probed == null ? operation.probe() : null;
        if (receipts == null && probe == null) {
            return this;
        }
        return new Request(
                operation,
                values,
                keyCount,
                receipts != null ? receipts.generate(values.get(0)) : receipt,
                probe != null ? new ProbedCall(probe, program()) : probed);
    }

    /** The result of its command, without what a probe has added. */
    Result unwrap(Result result) {
        return probed == null ? result : probed.unwrap(result);
    }

    /** @param retryTerms what follows the receipt's head in the claim of a retry; null for a first sending */
    void write(RespWriter out, Verb verb, byte @Nullable [] retryTerms) {
        out.begin(3 + values.size() + (receipt != null ? 2 : 0) + (probed != null ? 1 : 0));
        out.argument(verb.word());
        out.argument(verb.carriesSource() ? program().source() : operation.id());
        if (receipt == null) {
            out.argument(keyCount);
            out.arguments(values);
            writeClock(out);
            return;
        }
        out.argument(keyCount + 1);
        out.arguments(values, 0, keyCount);
        out.argument(receipt.key());
        out.arguments(values, keyCount, values.size());
        writeClock(out);
        byte[] head = receipt.head();
        out.argument(
                retryTerms == null
                        ? head
                        : ByteBuffer.allocate(head.length + retryTerms.length)
                                .put(head)
                                .put(retryTerms)
                                .array());
    }

    private void writeClock(RespWriter out) {
        if (probed != null) {
            out.argument(probed.clock());
        }
    }
}
