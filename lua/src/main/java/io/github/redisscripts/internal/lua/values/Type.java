package io.github.redisscripts.internal.lua.values;

import static java.util.stream.Collectors.joining;

import io.github.redisscripts.internal.lua.commands.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The values that an expression may have, as a short list of alternatives. Immutable.
 *
 * <p>The checks call these methods for every node during startup, before the JIT compiles them. They use loops, which
 * are much faster than streams in the interpreter.
 */
public final class Type {

    /** The type of an expression that never runs, or never ends. */
    public static final Type NEVER = new Type(List.of(), Detail.ALL, false);

    public static final Type UNKNOWN = of(Value.UNKNOWN);
    static final Type NIL = of(Value.NIL);
    static final Type TRUE = of(Value.TRUE);
    static final Type FALSE = of(Value.FALSE);
    static final Type BOOLEAN = TRUE.or(FALSE);
    static final Type WHOLE = of(Value.number(Digits.WHOLE));
    static final Type NUMBER = of(Value.number(Digits.NUMBER));
    static final Type STRING = of(Value.string(Digits.UNKNOWN));

    /** The most alternatives that are told apart. This bounds the cost of each step, and the rounds of each loop. */
    public static final int MAX_VALUES = 32;

    /** How precise a type is. A type with too many alternatives moves to the next level, and never back. */
    private enum Detail {
        ALL,
        NO_CONSTANTS,
        NO_ORIGINS,
        NOTHING;

        Detail coarser() {
            return switch (this) {
                case ALL -> NO_CONSTANTS;
                case NO_CONSTANTS -> NO_ORIGINS;
                case NO_ORIGINS, NOTHING -> NOTHING;
            };
        }
    }

    private final List<Value> values;
    private final Detail detail;
    private final boolean merged;

    private Type(List<Value> values, Detail detail, boolean merged) {
        this.values = values;
        this.detail = detail;
        this.merged = merged;
    }

    public static Type of(Value value) {
        return new Type(List.of(value), Detail.ALL, false);
    }

    public List<Value> values() {
        return values;
    }

    public boolean isNever() {
        return values.isEmpty();
    }

    /**
     * Whether this type unites what a table or a shared variable holds at different times. Some of its alternatives may
     * then be impossible at this place, so a rule reports only what holds for all alternatives.
     */
    public boolean isMerged() {
        return merged;
    }

    /** Its only alternative, or null. */
    public @Nullable Value single() {
        return values.size() == 1 ? values.get(0) : null;
    }

    /** Its only alternative, or else {@link Value#UNKNOWN}, which has no constant, table, function or origin. */
    public Value certain() {
        return Objects.requireNonNullElse(single(), Value.UNKNOWN);
    }

    /** Whether one alternative is of this kind. {@link ValueKind#UNKNOWN} counts only as itself. */
    public boolean has(ValueKind kind) {
        for (Value value : values) {
            if (value.is(kind)) {
                return true;
            }
        }
        return false;
    }

    public boolean has(Table table) {
        return first(value -> table.equals(value.table())) != null;
    }

    public boolean mayBe(ValueKind kind) {
        return has(kind) || has(ValueKind.UNKNOWN);
    }

    /** Whether the expression runs, and its value is always of this kind. */
    public boolean is(ValueKind kind) {
        return all(value -> value.is(kind));
    }

    /** Whether the expression runs, and all its alternatives pass the test. */
    public boolean all(Predicate<Value> test) {
        for (Value value : values) {
            if (!test.test(value)) {
                return false;
            }
        }
        return !isNever();
    }

    public @Nullable Value first(Predicate<Value> test) {
        for (Value value : values) {
            if (test.test(value)) {
                return value;
            }
        }
        return null;
    }

    public boolean mayBeFalsy() {
        return mayBe(ValueKind.NIL) || has(ValueKind.FALSE);
    }

    /** This type without nil and false. */
    public Type truthy() {
        return where(value -> !value.isFalsy());
    }

    Type falsy() {
        Type falsy = where(Value::isFalsy);
        return has(ValueKind.UNKNOWN) ? falsy.or(NIL).or(FALSE) : falsy;
    }

    public Type without(ValueKind kind) {
        return where(value -> !value.is(kind));
    }

    /** The union of what a function makes of each alternative. */
    Type map(Function<Value, Type> function) {
        Type union = NEVER;
        for (Value value : values) {
            union = union.or(function.apply(value));
        }
        return union;
    }

    public Type where(Predicate<Value> test) {
        if (all(test)) {
            return this;
        }
        List<Value> kept = new ArrayList<>(values.size());
        for (Value value : values) {
            if (test.test(value)) {
                kept.add(value);
            }
        }
        return new Type(List.copyOf(kept), detail, merged);
    }

    public boolean mayEqual(Type other) {
        return first(value -> other.first(value::mayEqual) != null) != null;
    }

    /** The measure that all its numbers and strings share, ignoring constants; else null. */
    public @Nullable Measure measure() {
        Measure shared = null;
        for (Value value : values) {
            if (!value.isConstant() && !(value.origin() instanceof Origin.Failed)) {
                if (value.measure() == null || (shared != null && !shared.equals(value.measure()))) {
                    return null;
                }
                shared = value.measure();
            }
        }
        return shared;
    }

    /** What is known of the value as an argument of a command, which takes only numbers and strings. */
    public Word word() {
        Type usable = truthy();
        Value value = usable.single();
        if (value != null && value.identity() instanceof Double number) {
            return Word.of(number);
        }
        String text = value == null ? null : value.string();
        if (text != null) {
            return Word.of(text);
        }
        return usable.all(any -> any.digits().isNumber()) ? Word.NUMBER : Word.UNKNOWN;
    }

    public Type or(Value value) {
        return or(of(value));
    }

    /**
     * The union of both types. Returns this same object if it already covers the other type, so callers can detect a
     * change by identity.
     */
    @SuppressWarnings("ReferenceEquality")
    public Type or(Type other) {
        if (this == other || other.isNever()) {
            return this;
        }
        if (isNever()) {
            return other;
        }
        Detail level = detail.compareTo(other.detail) < 0 ? other.detail : detail;
        List<Value> all = level == detail ? new ArrayList<>(values) : addTo(new ArrayList<>(), values, level);
        addTo(all, other.values, level);
        while (all.size() > MAX_VALUES) {
            level = level.coarser();
            all = addTo(new ArrayList<>(), all, level);
        }
        return all.equals(values) && level == detail && (merged || !other.merged)
                ? this
                : new Type(List.copyOf(all), level, merged || other.merged);
    }

    /** Adds the values that the list lacks, at this level of detail, and returns the list. */
    private static List<Value> addTo(List<Value> all, List<Value> added, Detail level) {
        for (Value exact : added) {
            Value value = coarsen(exact, level);
            if (!all.contains(value)) {
                all.add(value);
            }
        }
        return all;
    }

    private static Value coarsen(Value value, Detail level) {
        if (level == Detail.ALL) {
            return value;
        }
        if (level == Detail.NOTHING) {
            value.escape();
            return Value.UNKNOWN;
        }
        boolean scalar = value.is(ValueKind.NUMBER) || value.is(ValueKind.STRING);
        Value any = scalar ? value.convertedTo(value.kind(), value.digits()) : value;
        return level == Detail.NO_ORIGINS ? any.from(null).in(null) : any;
    }

    /** Whether this type already includes the other type. */
    @SuppressWarnings("ReferenceEquality")
    boolean covers(Type other) {
        return or(other) == this;
    }

    public Type merged() {
        return merged ? this : new Type(values, detail, true);
    }

    /** This type, marked as merged if the type that it was computed from is. */
    Type derivedFrom(Type source) {
        return source.merged ? merged() : this;
    }

    void escape() {
        values.forEach(Value::escape);
    }

    /** Such as {@code string|false}. */
    @Override
    public String toString() {
        return values.stream().map(Value::toString).distinct().collect(joining("|"));
    }
}
