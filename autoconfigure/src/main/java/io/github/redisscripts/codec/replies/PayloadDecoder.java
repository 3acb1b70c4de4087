package io.github.redisscripts.codec.replies;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds the record of a {@code @Status} from what follows the code in a tuple. */
interface PayloadDecoder extends TypedDecoder {

    /** The tuple still has its code. */
    Object decodePayload(List<?> tuple);

    /** The payload is the tuple without its code. See {@link ReplyAcceptor} for what a refusal means. */
    @Nullable String refusalOfPayload(ReplyShape.Array payload);

    boolean ignoresPayload();
}
