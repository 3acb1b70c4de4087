package io.github.redisscripts.check;

import io.github.redisscripts.lua.SourceLocation;

/** A line of source with carets under the marked part. */
final class Excerpt {

    private static final int MAX_LENGTH = 160;
    private static final String CUT = "...";

    private Excerpt() {}

    /** Each line ends in a line break. Empty for a blank line. */
    static String of(SourceLocation location) {
        String text = location.text().replace('\t', ' ').stripTrailing();
        if (text.isEmpty()) {
            return "";
        }
        int column = Math.min(location.column(), text.length());
        int from = Math.min(column, text.length() - text.stripLeading().length());
        if (location.length() == 0) {
            from = text.length() - text.stripLeading().length();
        }
        String before = "";
        if (text.length() - from > MAX_LENGTH && column - from > MAX_LENGTH / 2) {
            from = column - MAX_LENGTH / 2;
            before = CUT;
        }
        int to = Math.min(text.length(), from + MAX_LENGTH);
        String line = before + text.substring(from, to) + (to < text.length() ? CUT : "") + "\n";
        if (location.length() == 0) {
            return line;
        }
        int marked = width(text.substring(column, Math.min(to, column + location.length())));
        return line + " ".repeat(width(before + text.substring(from, column))) + "^".repeat(Math.max(1, marked)) + "\n";
    }

    // Chinese, Japanese and Korean characters fill two cells of a terminal. So does an emoji, which is two chars.
    private static int width(String text) {
        int width = text.length();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if ((c >= 0x2E80 && c <= 0xD7A3) || (c >= 0xFF01 && c <= 0xFF60)) {
                width++;
            }
        }
        return width;
    }
}
