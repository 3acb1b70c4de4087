package io.github.redisscripts.internal.lua.commands;

import java.math.BigDecimal;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one argument of a command before the script runs.
 *
 * @param text null when it is computed
 * @param computedNumber whether it is computed but certainly a number, and so not an option
 */
public record Word(@Nullable String text, boolean computedNumber) {

    public static final Word UNKNOWN = new Word(null, false);
    public static final Word NUMBER = new Word(null, true);

    public static Word of(String text) {
        return new Word(text, false);
    }

    public static Word of(double number) {
        // Versions of Redis write larger numbers in different ways.
        return Math.abs(number) < 1e15
                ? of(BigDecimal.valueOf(number).stripTrailingZeros().toPlainString())
                : NUMBER;
    }

    /** Empty if the word is computed. */
    String upperCase() {
        return text == null ? "" : text.toUpperCase(Locale.ROOT);
    }

    boolean mayBe(String option) {
        return text == null ? !computedNumber : text.equalsIgnoreCase(option);
    }

    boolean isNumber() {
        return text == null ? computedNumber : Operand.FLOAT.accepts(this);
    }
}
