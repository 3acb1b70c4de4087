package io.github.redisscripts;

import org.jspecify.annotations.Nullable;

/**
 * The script ran and raised an error. What it wrote before the error remains.
 *
 * <pre>
 * catch (ScriptFailedException ex) { if (ex.getError().startsWith("WRONGTYPE")) { ... } }
 * </pre>
 */
public class ScriptFailedException extends RedisScriptException {

    private final String error;
    private final @Nullable Object reply;

    /** Creates the exception, without a reply. */
    public ScriptFailedException(String message, String error) {
        this(message, error, null);
    }

    /** Creates the exception. */
    public ScriptFailedException(String message, String error, @Nullable Object reply) {
        super(message, null);
        this.reply = reply;
        this.error = error;
    }

    /** The error's text as the script or its command gave it, without Lua's position. */
    public String getError() {
        return error;
    }

    /**
     * The whole reply, if the error is only a part of the reply, such as the result of one failed {@code redis.pcall}
     * among several. Otherwise null. The reply has the form of {@link UnexpectedReplyException#getReply()}, and each
     * error in it is a {@code Map} with the key {@code err}.
     */
    public @Nullable Object getReply() {
        return reply;
    }
}
