package io.github.redisscripts.internal.execution;

import io.github.redisscripts.internal.client.protocol.Result;
import org.jspecify.annotations.Nullable;

/** How to read the reply of a program: as the script gave it, or out of a receipt's wrapper. */
public interface ReplyFormat {

    ReplyFormat PLAIN = reply -> WrappedReplies.of(reply.reply());

    CallResult resultOf(Result.Value reply);

    /** The error with which Redis kept the script from starting, if the reply carries one. */
    default @Nullable String refusalIn(Result.Value reply) {
        return null;
    }

    /** Why Redis refuses the call, with the remedy. */
    default String explain(Refusal refusal) {
        return refusal.reason();
    }

    /** Whether the reply is that of an earlier run. */
    default boolean isReplay(Result.Value reply) {
        return false;
    }
}
