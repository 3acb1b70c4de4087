package io.github.redisscripts.internal.msgpack;

/** The bytes of a reply cannot be read. The message continues "the reply", and quotes none of them. */
public final class UnreadableReply extends RuntimeException {

    public UnreadableReply(String message) {
        super(message, null, false, false);
    }
}
