package io.github.redisscripts.execution;

import io.github.redisscripts.program.Program;
import io.github.redisscripts.transport.HashSlots;
import io.github.redisscripts.transport.RespWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An operation with its keys and arguments.
 *
 * @param values the keys, then the arguments
 */
public record Request(Operation operation, List<byte[]> values, int keyCount) {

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

    void write(RespWriter out, Verb verb) {
        out.begin(3 + values.size());
        out.argument(verb.word());
        out.argument(verb.carriesSource() ? program().source() : operation.id());
        out.argument(keyCount);
        out.arguments(values);
    }
}
