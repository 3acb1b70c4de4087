package io.github.redisscripts.internal.execution;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.github.redisscripts.internal.program.Program;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * What stays the same for all calls of one method.
 *
 * @param id the program's id, as it is sent
 * @param replicas how many replicas must have a call's writes before a call succeeds
 * @param probe null unless the program is probed
 */
@SuppressWarnings("ArrayRecordComponent") // Never written to, and equal only for the same plan.
public record CallPlan(
        Program program,
        byte[] id,
        Effect effect,
        int replicas,
        long timeoutNanos,
        @Nullable Probe probe,
        Counts counts) {

    public CallPlan(Program program, Effect effect, int replicas, long timeoutNanos, @Nullable Probe probe) {
        this(
                program,
                program.id().getBytes(US_ASCII),
                effect,
                replicas,
                timeoutNanos,
                probe,
                new Counts(new LongAdder(), new LongAdder(), new LongAdder()));
    }

    public boolean isReadOnly() {
        return effect == Effect.DECLARED_READ || effect == Effect.PROVED_READ;
    }

    /** Whether a second run of the script does no harm, when the call is sent with this verb. */
    boolean isRepeatable(Verb verb) {
        return effect == Effect.DECLARED_READ ? verb.isReadOnly() : effect != Effect.WRITE;
    }

    /**
     * What has happened to the method's calls.
     *
     * @param cacheMisses how often a node did not have the program
     * @param retries how often a call was sent again for another reason
     * @param replays how often a call was answered from its receipt
     */
    public record Counts(LongAdder cacheMisses, LongAdder retries, LongAdder replays) {}

    /** What running the script does to the data. */
    public enum Effect {
        WRITE,
        IDEMPOTENT_WRITE,
        /** The method is {@code readOnly}, which only Redis can enforce. */
        DECLARED_READ,
        /** The method is {@code readOnly}, and the checks have proved that its script writes nothing. */
        PROVED_READ
    }

    /** The commands that run a program. */
    @SuppressWarnings("ImmutableEnumChecker") // The encoded name is never written to.
    public enum Verb {
        EVALSHA,
        EVALSHA_RO,
        EVAL,
        EVAL_RO,
        FCALL,
        FCALL_RO;

        private final byte[] word = name().getBytes(US_ASCII);

        /** The verb for a program. {@code cold} says that the node may lack the program. */
        public static Verb of(Program program, boolean readOnly, boolean cold) {
            if (program.isFunction()) {
                return readOnly ? FCALL_RO : FCALL;
            }
            if (cold) {
                return readOnly ? EVAL_RO : EVAL;
            }
            return readOnly ? EVALSHA_RO : EVALSHA;
        }

        boolean carriesSource() {
            return this == EVAL || this == EVAL_RO;
        }

        boolean isReadOnly() {
            return this == EVALSHA_RO || this == EVAL_RO || this == FCALL_RO;
        }

        /**
         * Whether a server that lacks this verb has another verb that can run the script. Redis 6.2 has no read-only
         * verbs.
         */
        public boolean hasFallback() {
            return this == EVALSHA_RO || this == EVAL_RO;
        }

        byte[] word() {
            return word;
        }
    }
}
