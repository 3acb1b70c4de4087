package io.github.redisscripts.codec.replies;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Tells the startup checks which replies can be decoded. Each method returns a refusal: a cause and a remedy, in whole
 * sentences. It does so only if every reply of the given shape would fail or be misread. Null means that at least one
 * may be accepted.
 */
interface ReplyAcceptor {

    /** The shape is nil, an integer or a text. */
    @Nullable String refusalOfScalar(ReplyShape scalar);

    @Nullable String refusalOfArray(ReplyShape.Array array);

    /** Why an array that is not empty would be given the wrong meaning, even if it can be decoded. */
    default @Nullable String misreading(ReplyShape.Array array) {
        return null;
    }

    default @Nullable String refusal(ReplyShape shape) {
        return ofEveryChoice(shape, choice -> {
            if (choice instanceof ReplyShape.Array array) {
                String misreading = misreading(array);
                return misreading != null ? misreading : refusalOfArray(array);
            }
            return refusalOfScalar(choice);
        });
    }

    /** The refusal of an array's element, which says where that is. */
    default @Nullable String refusalAt(ReplyShape element, String place) {
        String refusal = refusal(element);
        return refusal != null ? "In " + place + ": " + refusal : null;
    }

    /**
     * Applies the function to each alternative of the shape. Returns the first refusal, or null if any alternative is
     * accepted.
     */
    static @Nullable String ofEveryChoice(ReplyShape shape, Function<ReplyShape, @Nullable String> refusal) {
        if (!(shape instanceof ReplyShape.AnyOf anyOf)) {
            return shape instanceof ReplyShape.Any ? null : refusal.apply(shape);
        }
        String first = null;
        for (ReplyShape choice : anyOf.choices()) {
            String found = ofEveryChoice(choice, refusal);
            if (found == null) {
                return null;
            }
            first = first != null ? first : found;
        }
        return first;
    }
}
