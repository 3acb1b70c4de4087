package io.github.redisscripts.internal.client.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.redisscripts.internal.client.timing.WaitQueue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a command ended. */
public sealed interface Result {

    /** The elements of a reply that is an array, else the empty list. */
    default List<?> elements() {
        return this instanceof Value value && value.reply() instanceof List<?> list ? list : List.of();
    }

    /**
     * The server's reply: null, a {@code Long}, a {@code byte[]}, or a {@code List} of these and of
     * {@link ServerError}s. The other types of RESP3 take the form that they have in RESP2.
     */
    record Value(@Nullable Object reply) implements Result {

        /** The text of a reply that is a string, else the empty string. */
        public String text() {
            return textOf(reply);
        }

        public static String textOf(@Nullable Object reply) {
            return reply instanceof byte[] bytes ? new String(bytes, UTF_8) : "";
        }

        /** A field of a reply to {@code INFO}, or null. */
        public @Nullable String infoField(String name) {
            return text().lines()
                    .filter(line -> line.startsWith(name + ":"))
                    .map(line -> line.substring(name.length() + 1))
                    .findFirst()
                    .orElse(null);
        }
    }

    /** An error reply, from Redis, a script or a proxy. */
    record ServerError(String text) implements Result {

        /** The error for an unknown command quotes its arguments, which may be a password or a whole script. */
        public String withoutArguments() {
            return text.replaceFirst("(?s),? with args beginning with.*", "");
        }
    }

    /**
     * The command was written, and its reply will not be delivered.
     *
     * @param tooLarge whether the reply arrived and was dropped for its size, as the reply to a repeat would be
     */
    record Lost(String reason, @Nullable Throwable cause, boolean tooLarge) implements Result {

        public Lost(String reason, @Nullable Throwable cause) {
            this(reason, cause, false);
        }
    }

    /**
     * No byte of the command was written, and none will be.
     *
     * @param signal fires when it is worth trying again; null if only time will tell
     * @param outageNanos how long its server is known to have been down
     */
    record NotSent(
            Obstacle obstacle,
            String reason,
            @Nullable Throwable cause,
            WaitQueue.@Nullable Signal signal,
            long outageNanos)
            implements Result, Route {

        public static final NotSent SHUTTING_DOWN =
                new NotSent(Obstacle.CLOSED, "the application is shutting down", null);

        public NotSent(Obstacle obstacle, String reason, @Nullable Throwable cause) {
            this(obstacle, reason, cause, null, 0);
        }

        public static NotSent preparing(String reason) {
            return new NotSent(Obstacle.PREPARING, reason, null);
        }

        public static NotSent unavailable(String reason) {
            return new NotSent(Obstacle.UNAVAILABLE, reason, null);
        }

        public static NotSent refused(String reason) {
            return new NotSent(Obstacle.REFUSED, reason, null);
        }

        public NotSent until(WaitQueue.@Nullable Signal next) {
            return new NotSent(obstacle, reason, cause, next, outageNanos);
        }

        public NotSent afterOutageOf(long nanos) {
            return new NotSent(obstacle, reason, cause, signal, nanos);
        }

        /** Whether an answer is on its way: nothing has failed since the caller began to wait. */
        public boolean isPending() {
            return obstacle == Obstacle.PREPARING || obstacle == Obstacle.RECONNECTING;
        }
    }
}
