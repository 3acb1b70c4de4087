package io.github.redisscripts.internal.contract;

import io.github.redisscripts.Reply;
import io.github.redisscripts.internal.contract.types.ValueType;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How a method turns a reply into its result.
 *
 * @param value the type inside the shape and the {@code Optional}; for a {@code ScriptResult}, that of its payload
 * @param optional whether the result is wrapped in an {@code Optional}
 * @param inReceipt whether that is wrapped in a {@code Receipt}
 * @param statuses in the order in which they are tried: the result type's, the method's, the interface's
 * @param leadingCodes whether the method declares {@code BARE}, and so takes an {@code @OnStatus} code from the start
 *     of an array
 * @param exactNumbers whether an integer that Lua may have rounded is refused
 */
public record ResultSpec(
        Shape shape,
        Kind kind,
        ValueType value,
        boolean optional,
        boolean inReceipt,
        Reply reply,
        boolean leadingCodes,
        List<StatusSpec> statuses,
        boolean exactNumbers) {

    public ResultSpec withReply(Reply resolved) {
        return new ResultSpec(shape, kind, value, optional, inReceipt, resolved, leadingCodes, statuses, exactNumbers);
    }

    /** Decides again, for each {@code @OnStatus}, which codes a bare reply can have. */
    public ResultSpec withBareCodes(Function<StatusSpec.Raised, StatusSpec.BareCodes> choice) {
        List<StatusSpec> others = statuses.stream()
                .map(status -> status instanceof StatusSpec.Raised raised
                        ? new StatusSpec.Raised(raised.codes(), raised.exception(), choice.apply(raised))
                        : status)
                .toList();
        return new ResultSpec(shape, kind, value, optional, inReceipt, reply, leadingCodes, others, exactNumbers);
    }

    /** Whether a reply can hold a value, and not only a status. */
    public boolean hasValue() {
        return kind == Kind.VALUE || kind == Kind.SCRIPT_RESULT;
    }

    public boolean hasTextCodes() {
        return statuses.stream().anyMatch(status -> !status.codes().texts().isEmpty());
    }

    /** Whether a nil reply is empty or null, rather than an error. */
    public boolean acceptsNil() {
        return optional || value.nullable();
    }

    /** Whether a tuple may end after its code. */
    public boolean payloadMayBeMissing() {
        return optional || value.mayBeMissing();
    }

    /**
     * Whether the method has statuses, and all are {@code @OnStatus} with only text codes. The script may then raise
     * them all with {@code redis.error_reply}.
     */
    public boolean raisesOnlyByText() {
        return !statuses.isEmpty()
                && statuses.stream()
                        .allMatch(status -> status instanceof StatusSpec.Raised
                                && status.codes().ranges().isEmpty());
    }

    /** What an integer code means, or null when nothing declares it. */
    public @Nullable StatusSpec statusOf(long code, boolean inTuple) {
        for (StatusSpec status : statuses) {
            if (status.codes().contains(code) && applies(status, inTuple, code < 0)) {
                return status;
            }
        }
        return null;
    }

    /** What a string code means, or null when nothing declares it. An error reply counts as being in a tuple. */
    public @Nullable StatusSpec statusOf(String code, boolean inTuple) {
        for (StatusSpec status : statuses) {
            if (status.codes().texts().contains(code) && applies(status, inTuple, false)) {
                return status;
            }
        }
        return null;
    }

    private boolean applies(StatusSpec status, boolean inTuple, boolean negative) {
        return inTuple
                || kind != Kind.VALUE
                || status.bare() == StatusSpec.BareCodes.ALL
                || (negative && status.bare() == StatusSpec.BareCodes.NEGATIVE);
    }

    /** How the result reaches the caller. */
    public enum Shape {
        BLOCKING,
        FUTURE,
        MONO,
        CALL,
        /** A Kotlin {@code suspend} function. */
        SUSPENDING
    }

    /** What the result is. */
    public enum Kind {
        VOID,
        VALUE,
        /** An enum with {@code @Status}, or a sealed type of records. */
        STATUS_TYPE,
        SCRIPT_RESULT
    }
}
