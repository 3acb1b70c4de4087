package io.github.redisscripts.internal.check;

import io.github.redisscripts.internal.lua.SourceLocation;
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

    private static final int MAX_EXCERPT = 160;
    private static final String INDENT = "\n    ";
    private static final String CUT = "...";

    /** An error stops startup; a warning is logged. */
    public enum Level {
        ERROR,
        WARNING
    }

    public Problem asError() {
        return new Problem(Level.ERROR, rule, subject, location, message);
    }

    /** The problem as a compiler would print it, with no final line break. */
    public String report() {
        String heading = level.name().toLowerCase(Locale.ROOT) + " [" + rule + "] " + subject;
        String body = message;
        if (location != null) {
            heading = location.file() + ":" + location.line() + ": " + heading;
            body = excerpt(location) + message;
        }
        return heading + INDENT + body.replace("\n", INDENT);
    }

    /** The line of source and the carets under its marked part, each with a line break. Empty for a blank line. */
    private static String excerpt(SourceLocation location) {
        String text = location.text().replace('\t', ' ').stripTrailing();
        if (text.isEmpty()) {
            return "";
        }
        int column = Math.min(location.column(), text.length());
        int indent = text.length() - text.stripLeading().length();
        int from = location.length() == 0 ? indent : Math.min(column, indent);
        String before = "";
        if (text.length() - from > MAX_EXCERPT && column - from > MAX_EXCERPT / 2) {
            from = column - MAX_EXCERPT / 2;
            before = CUT;
        }
        int to = Math.min(text.length(), from + MAX_EXCERPT);
        String line = before + text.substring(from, to) + (to < text.length() ? CUT : "") + "\n";
        if (location.length() == 0) {
            return line;
        }
        int marked = width(text.substring(column, Math.min(to, column + location.length())));
        return line + " ".repeat(width(before + text.substring(from, column))) + "^".repeat(Math.max(1, marked)) + "\n";
    }

    // Chinese, Japanese and Korean characters fill two cells of a terminal. So does an emoji, which is two chars.
    private static int width(String text) {
        return text.chars()
                .map(c -> (c >= 0x2E80 && c <= 0xD7A3) || (c >= 0xFF01 && c <= 0xFF60) ? 2 : 1)
                .sum();
    }
}
