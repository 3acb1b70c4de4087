package io.github.redisscripts.codec.replies;

import io.github.redisscripts.codec.ConversionFailure;
import io.github.redisscripts.contract.types.ValueType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decodes a map from keys and values in turn. */
final class MapDecoder extends ArrayDecoder {

    private final TypedDecoder key;
    private final TypedDecoder value;

    MapDecoder(ValueType type, TypedDecoder key, TypedDecoder value) {
        super(type);
        this.key = key;
        this.value = value;
    }

    @Override
    Object decodeArray(List<?> elements) {
        requirePairs(elements);
        Map<@Nullable Object, @Nullable Object> pairs = new LinkedHashMap<>();
        for (int i = 0; i < elements.size(); i += 2) {
            pairs.put(key.decodeAt(elements, i), value.decodeAt(elements, i + 1));
        }
        if (pairs.size() * 2 != elements.size()) {
            throw new ConversionFailure(
                    "expected " + type + ", got pairs with the same key, of which one would be lost");
        }
        return pairs;
    }

    @Override
    public @Nullable String refusalOfArray(ReplyShape.Array array) {
        String refusal = refusalOfOdd(array);
        for (int i = 0; i < array.least() && refusal == null; i++) {
            refusal = (i % 2 == 0 ? key : value).refusalAt(array.at(i), "element " + (i + 1));
        }
        return refusal;
    }

    @Override
    public @Nullable String misreading(ReplyShape.Array array) {
        return array.layout() == ReplyShape.Layout.VALUES
                ? "These are values without their names, so " + type + " would take every other one for a key. "
                        + "Declare a List or a record."
                : null;
    }
}
