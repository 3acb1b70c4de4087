package io.github.redisscripts.execution;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.github.redisscripts.program.Program;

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

    /** The verb for a program. {@code cold} says that the node may lack it. */
    public static Verb of(Program program, boolean readOnly, boolean cold) {
        if (program.isFunction()) {
            return readOnly ? FCALL_RO : FCALL;
        }
        return cold ? (readOnly ? EVAL_RO : EVAL) : (readOnly ? EVALSHA_RO : EVALSHA);
    }

    boolean carriesSource() {
        return this == EVAL || this == EVAL_RO;
    }

    boolean isReadOnly() {
        return this == EVALSHA_RO || this == EVAL_RO || this == FCALL_RO;
    }

    /** Whether a server that lacks this verb has another that will do. Redis 6.2 has no read-only verbs. */
    public boolean hasFallback() {
        return this == EVALSHA_RO || this == EVAL_RO;
    }

    byte[] word() {
        return word;
    }
}
