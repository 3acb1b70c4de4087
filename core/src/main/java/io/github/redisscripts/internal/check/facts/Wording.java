package io.github.redisscripts.internal.check.facts;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.Binary;
import io.github.redisscripts.internal.lua.Expression.Name;
import io.github.redisscripts.internal.lua.commands.ReplyType;
import io.github.redisscripts.internal.lua.values.Measure;
import io.github.redisscripts.internal.lua.values.Origin;
import io.github.redisscripts.internal.lua.values.Table;
import io.github.redisscripts.internal.lua.values.Type;
import io.github.redisscripts.internal.lua.values.Value;
import io.github.redisscripts.internal.lua.values.ValueKind;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.List;
import java.util.Locale;

/** Formats the parts of messages: types, expressions, units of time, lists and numbers. */
public final class Wording {

    private Wording() {}

    /** Such as {@code GET replies with a string} or {@code ARGV[2] (ttl) arrives as a string}. */
    public static String describe(Type type, String otherwise) {
        Type shown = type.truthy().isNever() ? type : type.truthy();
        Value value = shown.first(any -> any.origin() instanceof InputOrigin || any.origin() instanceof Origin.Replied);
        if (value == null) {
            return otherwise + " is " + kindOf(shown);
        }
        String kind = kindOf(Type.of(value));
        if (value.origin() instanceof InputOrigin sent) {
            return value.is(ValueKind.STRING) ? sent.label() + " arrives as a string" : otherwise + " is " + kind;
        }
        Origin.Replied reply = (Origin.Replied) requireNonNull(value.origin());
        return reply.element() == 0
                ? otherwise + " is " + kind + " from " + reply.command()
                : otherwise + " is " + kind + " from the reply of " + reply.command();
    }

    /** Describes one side of a comparison in the same way. */
    public static String describeSide(Type type, Binary comparison, Expression side) {
        return describe(type, nameOf(side, side == comparison.left() ? "The left side" : "The right side"));
    }

    /** Such as {@code a number}. */
    public static String kindOf(Type type) {
        Value value = (type.truthy().isNever() ? type : type.truthy()).values().get(0);
        Table table = value.table();
        if (table != null && table.reply() != null) {
            return table.reply() instanceof ReplyType.Status ? "a table {ok = ...}" : "an array";
        }
        return value.is(ValueKind.NIL) ? "nil" : "a " + value.kind().luaName();
    }

    /** How a message names an expression: a variable by its name, anything else as {@code otherwise}. */
    public static String nameOf(Expression expression, String otherwise) {
        return expression instanceof Name name ? "'" + name.text() + "'" : otherwise;
    }

    /** Such as {@code a duration in milliseconds}. */
    public static String of(Measure measure) {
        String unit = switch (measure.unit()) {
            case NANOS -> "nanoseconds";
            case MICROS -> "microseconds";
            case MILLIS -> "milliseconds";
            default -> measure.unit().toString().toLowerCase(Locale.ROOT);
        };
        return switch (measure.role()) {
            case DURATION -> "a duration in " + unit;
            case INSTANT -> "a point in time, in " + unit + " since 1970";
            case EITHER -> "a time in " + unit;
        };
    }

    /** Such as {@code a, b and c}. */
    public static String list(Collection<String> all) {
        List<String> items = List.copyOf(all);
        int last = items.size() - 1;
        return last < 1
                ? String.join("", items)
                : String.join(", ", items.subList(0, last)) + " and " + items.get(last);
    }

    /** Such as {@code no keys}, {@code 1 key} or {@code 2 keys}. */
    public static String count(int count, String noun) {
        if (count == 1) {
            return "1 " + noun;
        }
        return (count == 0 ? "no" : count) + " " + noun + "s";
    }

    public static String number(double number) {
        return Math.abs(number) < 1e19
                ? BigDecimal.valueOf(number).stripTrailingZeros().toPlainString()
                : Double.toString(number);
    }
}
