package io.github.redisscripts.internal.lua.values;

import io.github.redisscripts.internal.lua.Bytes;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One alternative of a {@link Type}: a constant, or any value of one kind.
 *
 * @param identity a {@code Double}, a {@code String} with one char for each byte, a {@link Reference}, or null
 */
public record Value(
        ValueKind kind,
        @Nullable Object identity,
        Digits digits,
        @Nullable Origin origin,
        @Nullable Measure measure) {

    public static final Value NIL = of(ValueKind.NIL, null);
    public static final Value FALSE = of(ValueKind.FALSE, null);
    public static final Value TRUE = of(ValueKind.TRUE, null);
    public static final Value UNKNOWN = of(ValueKind.UNKNOWN, null);
    static final Value ABSENT = NIL.from(Origin.ABSENT);

    static Value of(ValueKind kind, @Nullable Reference reference) {
        return new Value(kind, reference, Digits.UNKNOWN, null, null);
    }

    static Value number(double number) {
        return new Value(ValueKind.NUMBER, number, Digits.of(number), null, null);
    }

    static Value number(Digits digits) {
        return new Value(ValueKind.NUMBER, null, digits, null, null);
    }

    /** A constant, as UTF-8. */
    public static Value string(String text) {
        return bytes(Bytes.of(text));
    }

    public static Value string(Digits digits) {
        return new Value(ValueKind.STRING, null, digits, null, null);
    }

    static Value bytes(String bytes) {
        return new Value(ValueKind.STRING, bytes, Digits.of(bytes), null, null);
    }

    public Value from(@Nullable Origin other) {
        return new Value(kind, identity, digits, other, measure);
    }

    public Value in(@Nullable Measure other) {
        return new Value(kind, identity, digits, origin, other);
    }

    /** Any number or string with these digits, from the same origin and in the same unit. */
    Value convertedTo(ValueKind otherKind, Digits otherDigits) {
        return new Value(otherKind, null, otherDigits, origin, measure);
    }

    public boolean is(ValueKind other) {
        return kind == other;
    }

    /** Its value if it is one number, else null. */
    public @Nullable Double number() {
        return identity instanceof Double number ? number : null;
    }

    /** Its value, read as UTF-8, if it is one string, else null. */
    public @Nullable String string() {
        return identity instanceof String bytes ? Bytes.toText(bytes) : null;
    }

    /** The table that this value is, or null for any other value and for a table whose contents are unknown. */
    public @Nullable Table table() {
        return identity instanceof Table table && !table.isEscaped() ? table : null;
    }

    /** The name of the library or library function that this value is, such as {@code math.floor}, or null. */
    public @Nullable String builtin() {
        return identity instanceof Builtin builtin ? builtin.name() : null;
    }

    /** Whether this value is one number, one string, one boolean or nil. */
    public boolean isConstant() {
        return identity instanceof Double || identity instanceof String || isFalsy() || kind == ValueKind.TRUE;
    }

    /** Whether this value is a constant that the script itself supplies. */
    public boolean isLiteral() {
        return origin == null && isConstant();
    }

    /** Whether this value is certainly nil or false. */
    public boolean isFalsy() {
        return kind == ValueKind.NIL || kind == ValueKind.FALSE;
    }

    public boolean mayEqual(Value other) {
        if (kind != other.kind) {
            return kind == ValueKind.UNKNOWN || other.kind == ValueKind.UNKNOWN;
        }
        if (isConstant() && other.isConstant()) {
            return mustEqual(other);
        }
        return kind != ValueKind.STRING
                || (!(digits == Digits.NONE && other.digits.isNumber())
                        && !(other.digits == Digits.NONE && digits.isNumber()));
    }

    boolean mustEqual(Value other) {
        if (identity instanceof Double number && other.identity instanceof Double second) {
            return number.doubleValue() == second.doubleValue();
        }
        return kind == other.kind && isConstant() && Objects.equals(identity, other.identity);
    }

    void escape() {
        if (identity instanceof Reference reference) {
            reference.escape();
        }
    }

    /** Such as {@code 5}, {@code 'OK'}, {@code false} or {@code string}. */
    @Override
    public String toString() {
        if (identity instanceof Double number) {
            return Math.abs(number) < 1e19
                    ? BigDecimal.valueOf(number).stripTrailingZeros().toPlainString()
                    : number.toString();
        }
        return identity instanceof String ? "'" + string() + "'" : kind.name().toLowerCase(Locale.ROOT);
    }
}
