package io.github.redisscripts.contract;

import io.github.redisscripts.Reply;
import io.github.redisscripts.contract.types.ValueType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a method turns a reply into its result.
 *
 * @param value the type inside the shape and the {@code Optional}; for a {@code ScriptResult}, that of its payload
 * @param optional whether the result is wrapped in an {@code Optional}
 * @param inReceipt whether that is wrapped in a {@code Receipt}
 * @param statuses in the order in which they are tried: the result type's, the method's, the interface's
 * @param exactNumbers whether an integer that Lua may have rounded is refused
 */
public record ResultSpec(
        Shape shape,
        Kind kind,
        ValueType value,
        boolean optional,
        boolean inReceipt,
        Reply reply,
        List<StatusSpec> statuses,
        boolean exactNumbers) {

    public ResultSpec withReply(Reply resolved) {
        return new ResultSpec(shape, kind, value, optional, inReceipt, resolved, statuses, exactNumbers);
    }

    public ResultSpec withStatuses(List<StatusSpec> others) {
        return new ResultSpec(shape, kind, value, optional, inReceipt, reply, others, exactNumbers);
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
        for (int i = 0; i < statuses.size(); i++) {
            StatusSpec status = statuses.get(i);
            if (status.codes().contains(code) && (code < 0 || applies(status, inTuple))) {
                return status;
            }
        }
        return null;
    }

    /** What a string code means, or null when nothing declares it. An error reply counts as being in a tuple. */
    public @Nullable StatusSpec statusOf(String code, boolean inTuple) {
        for (StatusSpec status : statuses) {
            if (status.codes().texts().contains(code) && applies(status, inTuple)) {
                return status;
            }
        }
        return null;
    }

    /** The codes that have a meaning in a bare reply. */
    StatusCodes bareCodes() {
        List<StatusCodes.Range> ranges = new ArrayList<>();
        List<String> texts = new ArrayList<>();
        for (StatusSpec status : statuses) {
            boolean all = applies(status, false);
            texts.addAll(all ? status.codes().texts() : List.of());
            for (StatusCodes.Range range : status.codes().ranges()) {
                if (all || range.from() < 0) {
                    ranges.add(all ? range : new StatusCodes.Range(range.from(), Math.min(range.to(), -1)));
                }
            }
        }
        return new StatusCodes(ranges, texts);
    }

    // A bare value of 200 is a count, not the 200 that the interface declares for its other methods.
    private boolean applies(StatusSpec status, boolean inTuple) {
        return inTuple
                || kind != Kind.VALUE
                || !(status instanceof StatusSpec.Raised raised && raised.yieldsToValues());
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
        /** An enum or a sealed type with {@code @Status}. */
        STATUS_TYPE,
        SCRIPT_RESULT
    }
}
