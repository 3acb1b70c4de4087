package io.github.redisscripts.codec.replies;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decodes a record that also has a converter, which may be meant for the web layer. The converter gets only strings.
 */
record ConvertibleRecordDecoder(TypedDecoder record, Decoder converter) implements TypedDecoder {

    @Override
    public @Nullable Object decode(@Nullable Object reply) {
        return reply instanceof List ? record.decode(reply) : converter.decode(reply);
    }

    @Override
    public @Nullable String refusalOfScalar(ReplyShape scalar) {
        return null;
    }

    @Override
    public @Nullable String refusalOfArray(ReplyShape.Array array) {
        return record.refusalOfArray(array);
    }

    @Override
    public @Nullable String misreading(ReplyShape.Array array) {
        return record.misreading(array);
    }
}
