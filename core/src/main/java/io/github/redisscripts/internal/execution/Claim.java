package io.github.redisscripts.internal.execution;

import io.github.redisscripts.internal.client.connection.NodeConnection;
import io.github.redisscripts.internal.client.protocol.Result;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** One call's claim on its receipt. A call that has a claim can be sent again after its reply was lost. */
public interface Claim {

    /** Why a call of a pipeline is not sent again, or has its claim cancelled. */
    String OVERTAKEN = "it could not be sent again without running after a later call of the pipeline on the same key";

    /** The receipt's key, which goes last in {@code KEYS}. */
    byte[] key();

    /**
     * Why the call must not be sent on this connection, for example because the node may evict the receipt; or null.
     */
    Result.@Nullable NotSent obstacle(NodeConnection connection, RetryState state);

    /**
     * The last entry of {@code ARGV} for one attempt. The attempt must use the connection that {@link #obstacle} last
     * accepted.
     *
     * @param started when the call started, by {@code System.nanoTime()}
     */
    byte[] argument(RetryState state, IfNoReceipt action, long started);

    /** The last entry of {@code ARGV} in a transaction, where a retry runs only if the key {@code ticket} exists. */
    byte[] argument(RetryState state, byte[] ticket);

    /**
     * The time until which a missing receipt proves that the script has not run. It is in milliseconds, by the clock of
     * the node that gets the attempt. It is 0 if a missing receipt proves nothing.
     */
    long deadline(long started);

    /**
     * The request id that the caller gave. It is null if the library generated the id, because no other call can send a
     * generated id.
     */
    @Nullable ByteBuffer requestId();

    /** The first bytes of the receipt that this call would write. */
    byte[] head();

    /** Whether a receipt that was found under this claim's key belongs to the same request. */
    boolean matches(byte[] receipt);

    /** The result of this call, given the bytes of a receipt that was found under this claim's key. */
    CallResult read(byte[] receipt);

    ReplyFormat replies();

    /** Says that the script has answered, and that no other attempt can still arrive. */
    void release();

    /** Makes the claims of one request, one for each call. */
    interface Source {

        Claim next();

        /** The receipt's key, if every call has the same. */
        default byte @Nullable [] key() {
            return null;
        }
    }

    /** What a retry does when it finds no receipt. */
    enum IfNoReceipt {
        RUN,
        /** Makes sure that the script never runs, and reports the call as not run. */
        CANCEL,
        /** Reports the outcome as unknown. */
        GIVE_UP
    }
}
