package io.github.redisscripts.codec.replies;

import io.github.redisscripts.contract.types.RecordType;
import io.github.redisscripts.contract.types.ValueType;
import org.jspecify.annotations.Nullable;

/** Decodes a value that may be missing, to null if it is. */
final class NullableDecoder implements TypedDecoder {

    private final TypedDecoder present;
    private final boolean missingIfEmpty;

    NullableDecoder(ValueType type, TypedDecoder present) {
        this.present = present;
        this.missingIfEmpty = isMissingIfEmpty(type);
    }

    /** An empty array is no record: that is what {@code HGETALL} and {@code ZPOPMIN} return for a missing key. */
    static boolean isMissingIfEmpty(ValueType type) {
        RecordType record = type.isDocument() ? null : type.record();
        return record != null && !record.components().isEmpty();
    }

    @Override
    public @Nullable Object decode(@Nullable Object reply) {
        return reply == null || (missingIfEmpty && Replies.isEmptyArray(reply)) ? null : present.decode(reply);
    }

    @Override
    public @Nullable String refusalOfScalar(ReplyShape scalar) {
        return scalar instanceof ReplyShape.Nil ? null : present.refusal(scalar);
    }

    @Override
    public @Nullable String refusalOfArray(ReplyShape.Array array) {
        return missingIfEmpty && array.least() == 0 ? null : present.refusalOfArray(array);
    }

    @Override
    public @Nullable String misreading(ReplyShape.Array array) {
        return present.misreading(array);
    }
}
