package io.github.redisscripts.internal.codec.arguments;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.redisscripts.internal.codec.ConversionFailure;
import io.github.redisscripts.internal.contract.types.ValueType;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The fixed text between two values of a key. If the first value could hold it, {@code a:<x>:<y>} would give one key
 * for {@code ("1:2", "3")} and {@code ("1", "2:3")}.
 */
final class KeySeparator {

    /** The id with which {@code unchecked} allows such values. */
    static final String RULE = "ambiguous-key";

    private static final Pattern DIGIT = Pattern.compile("\\d");
    private static final Pattern FRACTION = Pattern.compile("\\.?\\d");
    private static final Pattern TIME = Pattern.compile("[:.]?\\d");
    private static final Pattern OFFSET = Pattern.compile(":\\d|\\[");
    private static final Pattern PERIOD = Pattern.compile("-?\\d");

    private final byte[] text;

    KeySeparator(byte[] text) {
        this.text = text;
    }

    /** Whether each call must check the value. For any other type, {@link #mayContinue} decides at startup. */
    static boolean isFreeText(ValueType type) {
        return Stream.of(String.class, CharSequence.class, ZoneId.class).anyMatch(type::is)
                || !Encoders.isBuiltInText(type);
    }

    /** Whether the separator could be read as more of a value of a built-in type, as {@code .} can after {@code 1}. */
    boolean mayContinue(ValueType type) {
        if (type.raw().isEnum()) {
            return type.constantNames().stream().anyMatch(name -> isIn(name.getBytes(UTF_8)));
        }
        Pattern more = continuationOf(type);
        Matcher matcher = more == null ? null : more.matcher(new String(text, UTF_8));
        return matcher != null && (matcher.lookingAt() || matcher.hitEnd());
    }

    /**
     * The text that can extend a complete value into another valid value. Null if the format has a clear end, as a UUID
     * has.
     */
    private static @Nullable Pattern continuationOf(ValueType type) {
        if (type.isFractional()) {
            return FRACTION;
        }
        if (type.unit() != null || type.is(Year.class) || type.isNumber()) {
            return DIGIT;
        }
        if (type.is(LocalTime.class) || type.is(LocalDateTime.class)) {
            return TIME;
        }
        if (Stream.of(OffsetTime.class, OffsetDateTime.class, ZonedDateTime.class, ZoneOffset.class)
                .anyMatch(type::is)) {
            return OFFSET;
        }
        return type.is(Duration.class) || type.is(Period.class) ? PERIOD : null;
    }

    /** Refuses a value unless the separator first appears where the value ends. */
    void check(byte[] value) {
        if (isIn(value)) {
            // The separator is not quoted: it may hold the value of a configuration property.
            throw new ConversionFailure("holds the text that follows it in the key template, so other values could"
                    + " give the same key. Use another separator, or allow it with unchecked = \"" + RULE + "\"");
        }
    }

    private boolean isIn(byte[] value) {
        for (int start = 0; start < value.length; start++) {
            if (value[start] == text[0] && appearsAt(start, value)) {
                return true;
            }
        }
        return false;
    }

    // The match may run on into the separator itself, as "a:" does before "::".
    private boolean appearsAt(int start, byte[] value) {
        for (int i = 0; i < text.length; i++) {
            int at = start + i;
            if (text[i] != (at < value.length ? value[at] : text[at - value.length])) {
                return false;
            }
        }
        return true;
    }
}
