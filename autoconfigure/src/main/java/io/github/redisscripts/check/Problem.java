package io.github.redisscripts.check;

import io.github.redisscripts.lua.SourceLocation;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Something wrong with a method or its script.
 *
 * @param subject the method, such as {@code FlashSale.buy}, or the interface
 * @param message the cause and the remedy
 */
public record Problem(
        Level level, String rule, String subject, @Nullable SourceLocation location, String message) {

    /** An error stops startup; a warning is logged. */
    public enum Level {
        ERROR,
        WARNING
    }

    private static final String INDENT = "\n    ";

    Problem asError() {
        return new Problem(Level.ERROR, rule, subject, location, message);
    }

    /** The problem as a compiler would print it, with no final line break. */
    public String report() {
        String heading = level.name().toLowerCase(Locale.ROOT) + " [" + rule + "] " + subject;
        String body = message;
        if (location != null) {
            heading = location.file() + ":" + location.line() + ": " + heading;
            body = Excerpt.of(location) + message;
        }
        return heading + INDENT + body.replace("\n", INDENT);
    }
}
