package io.github.redisscripts.program;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells a script's errors from the server's. Redis marks an error that a script raises, with its position. An error
 * that a script returns has no mark, and could read like {@code MOVED} or {@code NOSCRIPT}, so the {@link ReplyWrapper}
 * gives it one.
 */
public final class ErrorMarks {

    /**
     * The mark goes at the start of the error. There the script's own text cannot cut it off, and a proxy cannot
     * mistake the error for a redirect.
     */
    static final String RETURNED = "SCRIPTERROR ";

    private static final Pattern RAISED =
            Pattern.compile("@?user_(script|function): ?[0-9]|^ERR Error running script| script: \\w+, on ");

    private ErrorMarks() {}

    /** The script's own text, if the script returned this error; otherwise null. */
    public static @Nullable String returned(String error) {
        return error.startsWith(RETURNED) ? error.substring(RETURNED.length()) : null;
    }

    /** Whether the error stopped a script that had started. */
    public static boolean wasRaised(String error) {
        return RAISED.matcher(error).find();
    }
}
