package io.github.redisscripts.lua.commands;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a command takes one of its arguments for. */
public enum Operand {
    UNKNOWN,
    /** A fixed word, such as the command's name or {@code NX}. */
    OPTION,
    TEXT,
    STREAM_ID,
    /** A key of any type. */
    KEY,
    STRING_KEY("string"),
    LIST_KEY("list"),
    SET_KEY("set"),
    ZSET_KEY("zset"),
    HASH_KEY("hash"),
    STREAM_KEY("stream"),
    INTEGER,
    FLOAT,
    /** A number that Redis keeps as a double. */
    SCORE,
    /** A score that may start with {@code (}, which excludes it from the range. */
    SCORE_BOUND,
    SECONDS,
    MILLIS,
    EPOCH_SECONDS,
    EPOCH_MILLIS,
    FRACTIONAL_SECONDS;

    private static final Pattern WHOLE = Pattern.compile("-?\\d+");

    // As lenient as C's strtod, which also reads hexadecimal.
    private static final Pattern REAL = Pattern.compile(
            "\\s*[-+]?(?:(?:\\d++\\.?\\d*+|\\.\\d++)(?:e[-+]?\\d++)?|inf(?:inity)?|0x[-+.p\\p{XDigit}]++)",
            Pattern.CASE_INSENSITIVE);

    private final @Nullable String keyType;

    Operand() {
        this(null);
    }

    Operand(@Nullable String keyType) {
        this.keyType = keyType;
    }

    public boolean isKey() {
        return this == KEY || keyType != null;
    }

    /** The type that the command reads or leaves at this key, as {@code TYPE} names it. */
    public @Nullable String keyType() {
        return keyType;
    }

    public boolean isInteger() {
        return this == INTEGER || this == SECONDS || this == MILLIS || this == EPOCH_SECONDS || this == EPOCH_MILLIS;
    }

    public boolean isNumber() {
        return isInteger() || this == FLOAT || this == SCORE || this == SCORE_BOUND || this == FRACTIONAL_SECONDS;
    }

    /** False only when Redis certainly refuses the word here. */
    boolean accepts(Word word) {
        String text = word.text();
        if (text == null) {
            return true;
        }
        if (this == STREAM_ID) {
            return text.isEmpty() || !(Character.isLetter(text.charAt(0)) || text.equals("=") || text.equals("~"));
        }
        if (this == SCORE_BOUND) {
            String score = text.startsWith("(") ? text.substring(1) : text;
            return score.isEmpty() || REAL.matcher(score).matches();
        }
        return !isNumber() || (isInteger() ? WHOLE : REAL).matcher(text).matches();
    }
}
