package io.github.redisscripts.lua;

import java.util.List;
import java.util.regex.Pattern;

/** Reads the format of {@code string.format}. */
public final class Formats {

    private static final Pattern SPECIFIER = Pattern.compile("%[-+ #0-9.]*+(.)", Pattern.DOTALL);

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
}
