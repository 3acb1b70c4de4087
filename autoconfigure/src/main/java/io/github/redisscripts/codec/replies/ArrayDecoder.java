package io.github.redisscripts.codec.replies;

import io.github.redisscripts.contract.types.ValueType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The decoder of a type that only an array can become. */
abstract class ArrayDecoder implements TypedDecoder {

    final ValueType type;

    ArrayDecoder(ValueType type) {
        this.type = type;
    }

    abstract Object decodeArray(List<?> elements);

    @Override
    public final Object decode(@Nullable Object reply) {
        if (reply instanceof List<?> elements) {
            return decodeArray(elements);
        }
        throw Replies.unexpected("an array for " + type, reply);
    }

    @Override
    public final String refusalOfScalar(ReplyShape scalar) {
        return type + " needs an array. Return a table, or give this value a meaning with @OnStatus.";
    }

    final void requirePairs(List<?> elements) {
        if (elements.size() % 2 != 0) {
            throw Replies.unexpected("the pairs of " + type, elements);
        }
    }

    final @Nullable String refusalOfOdd(ReplyShape.Array array) {
        return array.isOdd()
                ? type + " is read in pairs, and this has " + Replies.count(array.least(), "element")
                        + ". Return an even number."
                : null;
    }
}
