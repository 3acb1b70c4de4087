package io.github.redisscripts.redis;

import io.lettuce.core.protocol.CommandType;

/** The commands that run a program. */
@SuppressWarnings("ImmutableEnumChecker") // The encoded name is never written to.
enum Verb {
    EVALSHA(CommandType.EVALSHA, CommandType.EVALSHA),
    EVALSHA_RO(CommandType.EVALSHA_RO, CommandType.EVALSHA),
    EVAL(CommandType.EVAL, CommandType.EVAL),
    EVAL_RO(CommandType.EVAL_RO, CommandType.EVAL),
    FCALL(CommandType.FCALL, CommandType.FCALL),
    FCALL_RO(CommandType.FCALL_RO, CommandType.FCALL);

    private final CommandType type;
    private final CommandType writingType;
    private final byte[] argument = Resp.bulk(name());

    Verb(CommandType type, CommandType writingType) {
        this.type = type;
        this.writingType = writingType;
    }

    /** @param cold whether the node lacks the program */
    static Verb of(Program program, boolean readOnly, boolean cold) {
        if (program.isFunction()) {
            return readOnly ? FCALL_RO : FCALL;
        }
        return cold ? (readOnly ? EVAL_RO : EVAL) : (readOnly ? EVALSHA_RO : EVALSHA);
    }

    /** What Lettuce is told, which decides whether it may pick a replica. */
    CommandType type(boolean mayUseReplica) {
        return mayUseReplica ? type : writingType;
    }

    boolean carriesSource() {
        return writingType == CommandType.EVAL;
    }

    boolean isReadOnly() {
        return type != writingType;
    }

    byte[] argument() {
        return argument;
    }
}
