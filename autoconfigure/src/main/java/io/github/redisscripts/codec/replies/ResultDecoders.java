package io.github.redisscripts.codec.replies;

import io.github.redisscripts.codec.Conversions;
import io.github.redisscripts.contract.ResultSpec;
import io.github.redisscripts.contract.ResultSpec.Kind;
import io.github.redisscripts.contract.StatusSpec;
import java.util.IdentityHashMap;
import java.util.function.Consumer;

/** The decoders of one method's result and of its statuses. They do not depend on the form of the reply. */
final class ResultDecoders {

    /** Gives null for the missing value of an {@code Optional} result. */
    final TypedDecoder value;

    final IdentityHashMap<StatusSpec, PayloadDecoder> records = new IdentityHashMap<>();
    final IdentityHashMap<StatusSpec, ExceptionBuilder> exceptions = new IdentityHashMap<>();

    /** Whether the script may return nil instead of a tuple, to say that the result is missing. */
    final boolean nilIsNoTuple;

    /** Whether the script may return an empty array instead of a tuple, for success or for a missing record. */
    final boolean emptyIsNoTuple;

    ResultDecoders(ResultSpec spec, Conversions conversions, Consumer<String> problems) {
        ScalarDecoders scalars = new ScalarDecoders(spec.exactNumbers());
        Decoders decoders = new Decoders(conversions, scalars, problems);
        this.value = switch (spec.kind()) {
            case VOID, STATUS_TYPE -> Decoders.IGNORING;
            case VALUE, SCRIPT_RESULT -> spec.optional() ? decoders.orNull(spec.value()) : decoders.of(spec.value());
        };
        for (StatusSpec status : spec.statuses()) {
            if (status instanceof StatusSpec.Variant variant) {
                records.put(status, decoders.ofPayload(variant.type()));
            } else if (status instanceof StatusSpec.Raised raised) {
                exceptions.put(status, new ExceptionBuilder(raised.exception(), conversions, scalars, problems));
            }
        }
        this.nilIsNoTuple = spec.acceptsNil() && (spec.kind() == Kind.VALUE || spec.kind() == Kind.STATUS_TYPE);
        this.emptyIsNoTuple = spec.kind() == Kind.VOID
                || (spec.kind() == Kind.VALUE && spec.acceptsNil() && NullableDecoder.isMissingIfEmpty(spec.value()));
    }
}
