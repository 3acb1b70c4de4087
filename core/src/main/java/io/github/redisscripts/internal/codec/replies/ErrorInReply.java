package io.github.redisscripts.internal.codec.replies;

import org.jspecify.annotations.Nullable;

/** A part of a reply is an error, as the result of a failed {@code redis.pcall} is. The message is the error's text. */
public final class ErrorInReply extends RuntimeException {

    private final transient @Nullable Object reply;

    ErrorInReply(String error, @Nullable Object reply) {
        super(error, null, false, false);
        this.reply = reply;
    }

    /** The whole reply, for the caller to look at. */
    public @Nullable Object reply() {
        return reply;
    }
}
