package io.github.redisscripts.codec.replies;

import static io.github.redisscripts.codec.replies.ReplyDecoder.SUCCESS;

import io.github.redisscripts.Reply;
import io.github.redisscripts.contract.ResultSpec;
import io.github.redisscripts.contract.ResultSpec.Kind;
import io.github.redisscripts.contract.StatusSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The replies that a method accepts, with their status codes. It follows {@link ReplyDecoder} case by case, and a
 * property test holds the two together. An undeclared code is not refused here, because it has a rule of its own.
 */
record MethodReplyAcceptor(ResultSpec spec, ResultDecoders decoders) implements ReplyAcceptor {

    private static final ReplyShape.Array NO_PAYLOAD = ReplyShape.tuple(List.of());

    private static final String EXPECTS_TUPLE = "The method expects a tuple, {code, payload...}. Return one";

    @Override
    public @Nullable String refusalOfScalar(ReplyShape scalar) {
        boolean nil = scalar instanceof ReplyShape.Nil;
        if (spec.reply() == Reply.TUPLE) {
            return nil && decoders.nilIsNoTuple
                    ? null
                    : EXPECTS_TUPLE
                            + (nil || spec.kind() == Kind.SCRIPT_RESULT ? "." : ", or set reply = Reply.EITHER.");
        }
        Object code = constantOf(scalar);
        StatusSpec status = statusOf(code, false);
        if (status != null) {
            return refusalOf(status, NO_PAYLOAD);
        }
        if (spec.kind() == Kind.VALUE) {
            return !nil && code == null && mayBeDeclared(scalar) ? null : decoders.value.refusal(scalar);
        }
        if (nil) {
            return spec.kind() == Kind.VOID || spec.acceptsNil() ? null : RequiredDecoder.refusalOfNil(spec.value());
        }
        return code != null && spec.statuses().isEmpty() && !code.equals(SUCCESS) && !code.equals("OK")
                ? "A void method takes only nil, 'OK' and 0, so that no failure is swallowed."
                        + " Declare a return type, or an @OnStatus."
                : null;
    }

    private boolean mayBeDeclared(ReplyShape scalar) {
        return spec.statuses().stream()
                .map(StatusSpec::codes)
                .anyMatch(codes -> !(scalar instanceof ReplyShape.Int ? codes.ranges() : codes.texts()).isEmpty());
    }

    @Override
    public @Nullable String refusalOfArray(ReplyShape.Array array) {
        boolean bare = spec.reply() != Reply.TUPLE && spec.reply() != Reply.EITHER;
        if (bare && spec.kind() == Kind.VALUE) {
            return decoders.value.refusal(array);
        }
        if (array.least() == 0 && decoders.emptyIsNoTuple) {
            return null;
        }
        if (bare) {
            return "The method expects a bare reply, and this is an array. Set reply = Reply.TUPLE or Reply.EITHER.";
        }
        if (array.most() == 0) {
            return EXPECTS_TUPLE + ".";
        }
        return ReplyAcceptor.ofEveryChoice(array.at(0), code -> refusalOfTuple(code, array.tail()));
    }

    @Override
    public @Nullable String misreading(ReplyShape.Array array) {
        StatusSpec status = spec.reply() == Reply.BARE && array.least() == 1 && array.most() == 1
                ? statusOf(constantOf(array.at(0)), false)
                : null;
        return status != null
                ? "The method expects a bare reply, so a code inside a table does not give " + status.label()
                        + ". Return the code itself, or set reply = Reply.TUPLE or Reply.EITHER."
                : null;
    }

    private @Nullable String refusalOfTuple(ReplyShape first, ReplyShape.Array payload) {
        if (first instanceof ReplyShape.Array || first instanceof ReplyShape.Nil) {
            return "A tuple starts with its code, a number or a string. Put that first.";
        }
        Object code = constantOf(first);
        StatusSpec status = statusOf(code, true);
        if (status != null) {
            return refusalOf(status, payload);
        }
        if (spec.kind() == Kind.SCRIPT_RESULT && (code != null || !mayBeDeclared(first))) {
            return first instanceof ReplyShape.Text || (code instanceof Long number && number != number.intValue())
                    ? "The code of a ScriptResult is a number. Return one, or declare a @Status type."
                    : refusalOfValue(payload);
        }
        return spec.kind() == Kind.VALUE && SUCCESS.equals(code) ? refusalOfValue(payload) : null;
    }

    private @Nullable String refusalOfValue(ReplyShape.Array payload) {
        boolean mayBeMissing = spec.payloadMayBeMissing();
        if (payload.least() > 1 || (payload.most() == 0 && !mayBeMissing)) {
            return ConstructorDecoder.wrongLength(spec.value(), 1, payload, 1);
        }
        return payload.least() == 0 && mayBeMissing ? null : decoders.value.refusalAt(payload.at(0), "element 2");
    }

    private @Nullable String refusalOf(StatusSpec status, ReplyShape.Array payload) {
        PayloadDecoder record = decoders.records.get(status);
        ExceptionBuilder exception = decoders.exceptions.get(status);
        return record != null
                ? record.refusalOfPayload(payload)
                : exception != null ? exception.refusal(payload) : null;
    }

    boolean ignoresPayload(@Nullable Object code) {
        StatusSpec status = statusOf(code, true);
        PayloadDecoder record = decoders.records.get(status);
        return record != null ? record.ignoresPayload() : status != null || spec.kind() == Kind.VOID;
    }

    private @Nullable StatusSpec statusOf(@Nullable Object code, boolean inTuple) {
        if (code instanceof Long number) {
            return spec.statusOf(number, inTuple);
        }
        return code instanceof String text ? spec.statusOf(text, inTuple) : null;
    }

    private static @Nullable Object constantOf(ReplyShape shape) {
        if (shape instanceof ReplyShape.Int integer) {
            return integer.value();
        }
        return shape instanceof ReplyShape.Text text ? text.value() : null;
    }
}
