package io.github.redisscripts.internal.execution;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.redisscripts.internal.msgpack.LuaTable;
import io.github.redisscripts.internal.msgpack.MessagePackReader;
import io.github.redisscripts.internal.msgpack.ReplyBudget;
import io.github.redisscripts.internal.msgpack.UnreadableReply;
import io.github.redisscripts.internal.program.CallStack;
import io.github.redisscripts.internal.program.ReceiptWrapper;
import io.github.redisscripts.internal.program.ReplyWalk;
import io.github.redisscripts.internal.program.ReplyWrapper;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads what the {@link ReplyWrapper} hands back, from a reply or from a receipt. */
public final class WrappedReplies {

    private static final String TOO_REPETITIVE =
            "holds the same tables in so many places that the copies would take more than "
                    + ReplyWalk.MAX_REPEATED_MEGABYTES + " MB. Return each table once, and refer to it by an id";

    private WrappedReplies() {}

    /** Reads the reply of a script that has run. */
    public static CallResult of(@Nullable Object reply) {
        if (reply instanceof byte[] bytes && bytes.length > 0 && bytes[0] < 0) {
            return unpack(bytes, 0);
        }
        if (!(reply instanceof List<?> array)) {
            return unpacked(reply);
        }
        return array.size() == 1
                ? unpacked(array.get(0))
                : new CallResult.Unreadable("is not in the form in which the script sent it");
    }

    private static CallResult unpacked(@Nullable Object value) {
        try {
            new ReplyBudget().addUnpacked(value);
            return new CallResult.Replied(value, false);
        } catch (UnreadableReply ex) {
            return new CallResult.Unreadable(String.valueOf(ex.getMessage()));
        }
    }

    /** Reads a packed outcome, which runs from the offset to the end. */
    public static CallResult unpack(byte[] bytes, int offset) {
        try {
            boolean noted = offset < bytes.length && bytes[offset] == ReplyWrapper.NOTED;
            MessagePackReader reader = new MessagePackReader(bytes, noted ? offset + 1 : offset);
            Set<String> note = noted ? Set.copyOf(List.of(textOf(reader.next()).split(" ", -1))) : Set.of();
            if (note.contains(ReplyWalk.TOO_DEEP)) {
                return new CallResult.Unreadable(MessagePackReader.TOO_DEEP);
            }
            if (note.contains(ReplyWalk.TOO_REPETITIVE)) {
                return new CallResult.Unreadable(TOO_REPETITIVE);
            }
            Object value = reader.last(note);
            if (note.contains(ReplyWrapper.RAISED)) {
                return raised(value);
            }
            return note.contains(ReceiptWrapper.CANCELLED)
                    ? new CallResult.NotRun(Claim.OVERTAKEN, null, true)
                    : returned(value, note.contains(ReplyWrapper.RESP3));
        } catch (UnreadableReply ex) {
            return new CallResult.Unreadable(String.valueOf(ex.getMessage()));
        }
    }

    private static CallResult returned(@Nullable Object value, boolean resp3) {
        String error = value instanceof LuaTable table ? table.error() : null;
        return error != null ? new CallResult.Failed(error, null) : new CallResult.Replied(value, resp3);
    }

    // Lua calls no error handler when it runs out of memory, so the value is then only a text.
    private static CallResult raised(@Nullable Object value) {
        return value instanceof List<?> parts && parts.size() == 3 && parts.get(2) instanceof List<?> positions
                ? new CallResult.Failed(
                        textOf(parts.get(0)),
                        new CallStack(
                                textOf(parts.get(1)),
                                positions.stream().map(WrappedReplies::textOf).toList()))
                : new CallResult.Failed(textOf(value), new CallStack("", List.of()));
    }

    private static String textOf(@Nullable Object value) {
        if (value instanceof byte[] text) {
            return new String(text, UTF_8);
        }
        throw new UnreadableReply("is damaged: a string is missing from it");
    }
}
