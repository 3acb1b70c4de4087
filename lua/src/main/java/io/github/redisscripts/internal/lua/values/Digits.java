package io.github.redisscripts.internal.lua.values;

import java.util.regex.Pattern;

/** What is known of a number, or of the number that {@code tonumber} makes of a string. */
public enum Digits {
    /** A number with no fraction. */
    WHOLE,
    /** Any number. */
    NUMBER,
    /** Any number, and likely one with a fraction, such as a quotient. */
    FRACTION,
    /** A string that may or may not be a number. */
    UNKNOWN,
    /** A string that is not a number. */
    NONE;

    private static final Pattern DECIMAL = Pattern.compile("[-+]?(\\d++\\.?\\d*+|\\.\\d++)([eE][-+]?\\d++)?");
    // Lua leaves the rest to the C library, which also reads hexadecimal, inf and nan.
    private static final Pattern DOUBTFUL = Pattern.compile("(?i)\\s*+[-+]?(\\.?\\d|inf|nan)");

    public boolean isNumber() {
        return this != UNKNOWN && this != NONE;
    }

    static Digits of(double number) {
        return number == Math.rint(number) ? WHOLE : FRACTION;
    }

    static Digits of(String text) {
        if (DECIMAL.matcher(text).matches()) {
            return of(Double.parseDouble(text));
        }
        return DOUBTFUL.matcher(text).lookingAt() ? UNKNOWN : NONE;
    }
}
