package io.github.redisscripts.internal.lua;

import java.util.List;
import java.util.regex.Pattern;

/** Reads the formats of {@code string.format} and {@code struct.pack}. */
public final class Formats {

    private static final Pattern SPECIFIER = Pattern.compile("%[-+ #0-9.]*+(.)", Pattern.DOTALL);

    private static final Pattern PACKED = Pattern.compile("[bBhHiIlLTfdcs]");

    private Formats() {}

    /** For each value that the format takes, whether it is written as a string, and not as a number. */
    public static List<Boolean> takesText(String format) {
        return SPECIFIER
                .matcher(format)
                .results()
                .map(specifier -> specifier.group(1))
                .filter(letter -> !letter.equals("%"))
                .map(letter -> letter.equals("s") || letter.equals("q"))
                .toList();
    }

    /** As {@link #takesText}, for a format of {@code struct.pack}. */
    public static List<Boolean> packsText(String format) {
        return PACKED.matcher(format)
                .results()
                .map(letter -> "cs".contains(letter.group()))
                .toList();
    }
}
