package io.github.redisscripts.redis;

import io.lettuce.core.cluster.SlotHash;
import io.netty.buffer.ByteBuf;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A program with its keys and arguments.
 *
 * @param values the keys, then the arguments
 */
public record Request(Program program, List<byte[]> values, int keyCount, long timeoutNanos) {

    /** The slot of a request without keys. */
    public static final int NO_SLOT = -1;

    /** The Cluster slot of one of the keys. */
    public int slotOf(int key) {
        return SlotHash.getSlot(values.get(key));
    }

    public int slot() {
        return keyCount == 0 ? NO_SLOT : slotOf(0);
    }

    byte @Nullable [] firstKey() {
        return keyCount > 0 ? values.get(0) : null;
    }

    List<byte[]> keys() {
        return values.subList(0, keyCount);
    }

    void write(ByteBuf buffer, Verb verb) {
        Resp.writeHeader(buffer, '*', 3 + values.size());
        buffer.writeBytes(verb.argument());
        if (verb.carriesSource()) {
            Resp.writeArgument(buffer, program.source());
        } else {
            buffer.writeBytes(program.idArgument());
        }
        Resp.writeArgument(buffer, keyCount);
        Resp.writeArguments(buffer, values);
    }
}
