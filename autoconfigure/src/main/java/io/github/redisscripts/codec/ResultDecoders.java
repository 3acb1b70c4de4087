package io.github.redisscripts.codec;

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

    /** Whether nil stands in the place of a tuple, for a missing result. */
    final boolean nilIsNoTuple;

    /** Whether an empty array stands in the place of a tuple, for success or a missing record. */
    final boolean emptyIsNoTuple;

    ResultDecoders(ResultSpec spec, Conversions conversions, Consumer<String> problems) {
        Decoders decoders = new Decoders(conversions, problems);
        this.value = switch (spec.kind()) {
            case VOID, STATUS_TYPE -> Decoders.IGNORING;
            case VALUE, SCRIPT_RESULT -> spec.optional() ? decoders.orNull(spec.value()) : decoders.of(spec.value());
        };
        for (StatusSpec status : spec.statuses()) {
            if (status instanceof StatusSpec.Variant variant) {
                records.put(status, decoders.ofPayload(variant.type()));
            } else if (status instanceof StatusSpec.Raised raised) {
                exceptions.put(status, new ExceptionBuilder(raised.exception(), conversions, problems));
            }
        }
        this.nilIsNoTuple = spec.acceptsNil() && (spec.kind() == Kind.VALUE || spec.kind() == Kind.STATUS_TYPE);
        this.emptyIsNoTuple = spec.kind() == Kind.VOID
                || (spec.kind() == Kind.VALUE && spec.acceptsNil() && NullableDecoder.isMissingIfEmpty(spec.value()));
    }
}
