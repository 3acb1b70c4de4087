package io.github.redisscripts.codec;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Tells the checks which replies can be decoded. A refusal is a cause and a remedy, in whole sentences. It is given only
 * if every reply of the shape fails or is misread, so null means that one may be accepted.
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

    /** The first refusal, if the function refuses each thing that the shape may be. */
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
