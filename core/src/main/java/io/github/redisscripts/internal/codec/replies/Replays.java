package io.github.redisscripts.internal.codec.replies;

import io.github.redisscripts.UnexpectedReplyException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Decodes a reply that an earlier call has stored, perhaps under another version of the method.
 *
 * @param signature what a receipt keeps of the result type
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record Replays(ResultType type, byte[] signature) {

    public Replays(ResultType type) {
        this(type, SignatureFormat.write(type));
    }

    /**
     * Gives the first outcome, unless the reply would now mean something else.
     *
     * @param format that of the receipt
     * @param stored the {@link #signature} in the receipt
     * @param subject how messages name the method, and say that this is a replay
     */
    public @Nullable Object decode(@Nullable Object reply, boolean resp3, int format, byte[] stored, String subject) {
        Object value = format < 3 ? OlderReplies.upgrade(reply) : reply;
        ResultType then = type;
        if (format < 3) {
            then = OlderReplies.typeFor(value, stored, type);
        } else if (!Arrays.equals(stored, signature)) {
            then = new SignatureMatcher(SignatureFormat.read(stored)).typeFor(value, resp3, type);
        }
        if (then == null) {
            throw new UnexpectedReplyException(
                    subject
                            + " cannot give the first outcome: the request has run under another result type. getReply() has what it returned.",
                    null,
                    Replies.natural(reply));
        }
        return new ReplyDecoder(then, subject).decode(value, resp3);
    }
}
