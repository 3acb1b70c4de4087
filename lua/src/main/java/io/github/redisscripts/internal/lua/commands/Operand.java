package io.github.redisscripts.internal.lua.commands;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a command takes one of its arguments for. */
public enum Operand {
    UNKNOWN("argument"),
    /** A fixed word, such as the command's name or {@code NX}. */
    OPTION(""),
    TEXT(""),
    STREAM_ID("id"),
    /** A key of any type. */
    KEY("key"),
    STRING_KEY("string hyperloglog"),
    LIST_KEY("list"),
    SET_KEY("set"),
    ZSET_KEY("zset"),
    HASH_KEY("hash"),
    STREAM_KEY("stream"),
    INTEGER("int count index offset"),
    FLOAT("float"),
    /** A number that Redis keeps as a double. */
    SCORE("score"),
    /** A score that may start with {@code (}, which excludes it from the range. */
    SCORE_BOUND("bound"),
    SECONDS("seconds"),
    MILLIS("milliseconds"),
    EPOCH_SECONDS("unix-seconds"),
    EPOCH_MILLIS("unix-milliseconds"),
    FRACTIONAL_SECONDS("timeout");

    private static final Pattern WHOLE = Pattern.compile("-?\\d+");

    // As lenient as C's strtod, which also reads hexadecimal.
    private static final Pattern REAL = Pattern.compile(
            "\\s*[-+]?(?:(?:\\d++\\.?\\d*+|\\.\\d++)(?:e[-+]?\\d++)?|inf(?:inity)?|0x[-+.p\\p{XDigit}]++)",
            Pattern.CASE_INSENSITIVE);

    /** The names that {@code commands.txt} has for it. */
    private final String names;

    Operand(String names) {
        this.names = names;
    }

    static Optional<Operand> named(String name) {
        return Stream.of(values())
                .filter(operand -> List.of(operand.names.split(" ", -1)).contains(name))
                .findFirst();
    }

    public boolean isKey() {
        return name().endsWith("KEY");
    }

    /** The type that the command reads or leaves at this key, as {@code TYPE} names that type. */
    public @Nullable String keyType() {
        return isKey() && this != KEY ? names.split(" ", -1)[0] : null;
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
