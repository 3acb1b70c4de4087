package io.github.redisscripts.codec.replies;

import io.github.redisscripts.contract.types.ValueType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decodes a record by position. */
final class RecordDecoder extends ArrayDecoder implements PayloadDecoder {

    private final ConstructorDecoder components;

    RecordDecoder(ValueType type, ConstructorDecoder components) {
        super(type);
        this.components = components;
    }

    @Override
    Object decodeArray(List<?> elements) {
        return components.build(elements, 0);
    }

    @Override
    public @Nullable String refusalOfArray(ReplyShape.Array array) {
        return components.refusal(array, 0);
    }

    @Override
    public @Nullable String misreading(ReplyShape.Array array) {
        return array.layout() == ReplyShape.Layout.FIELDS
                ? "These are field and value pairs, but " + type + " is read by position, so it would take the names "
                        + "for values. Put @Fields on " + components.name() + "."
                : null;
    }

    @Override
    public Object decodePayload(List<?> tuple) {
        return components.build(tuple, ignoresPayload() ? tuple.size() : 1);
    }

    @Override
    public @Nullable String refusalOfPayload(ReplyShape.Array payload) {
        return ignoresPayload() ? null : components.refusal(payload, 1);
    }

    @Override
    public boolean ignoresPayload() {
        return components.size() == 0;
    }
}
