package io.github.redisscripts.codec.replies;

import io.github.redisscripts.codec.ConversionFailure;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The decoder of one type, which also declares the replies that it accepts. */
interface TypedDecoder extends Decoder, ReplyAcceptor {

    /** Decodes one element of an array. A failure says which. */
    default @Nullable Object decodeAt(List<?> elements, int index) {
        try {
            return decode(elements.get(index));
        } catch (ConversionFailure ex) {
            throw ex.in("in element " + (index + 1) + ",");
        }
    }
}
