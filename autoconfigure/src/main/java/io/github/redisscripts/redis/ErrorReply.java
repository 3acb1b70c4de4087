package io.github.redisscripts.redis;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An error from Redis.
 *
 * @param nested whether it was an element of the reply, as a failed {@code redis.pcall} is
 */
public record ErrorReply(String text, boolean nested) {

    /** The reply itself, or the first error within it. */
    static @Nullable Object surface(@Nullable Object reply) {
        if (reply instanceof List<?> elements) {
            for (int i = 0; i < elements.size(); i++) {
                if (surface(elements.get(i)) instanceof ErrorReply error) {
                    return new ErrorReply(error.text, true);
                }
            }
        }
        return reply;
    }
}
