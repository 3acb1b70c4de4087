package io.github.redisscripts.check.rules;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.check.Sent;
import io.github.redisscripts.lua.Kind;
import io.github.redisscripts.lua.Node;
import io.github.redisscripts.lua.commands.ReplyType;
import io.github.redisscripts.lua.types.Measure;
import io.github.redisscripts.lua.types.Origin;
import io.github.redisscripts.lua.types.Table;
import io.github.redisscripts.lua.types.Type;
import io.github.redisscripts.lua.types.Value;
import io.github.redisscripts.lua.types.ValueKind;
import java.util.Locale;

/** Types as a message words them. */
final class Wording {

    private Wording() {}

    /** Such as {@code GET replies with a string} or {@code ARGV[2] (ttl) arrives as a string}. */
    static String describe(Type type, String otherwise) {
        Type shown = type.truthy().isNever() ? type : type.truthy();
        Value value = shown.first(any -> any.origin() instanceof Sent || any.origin() instanceof Origin.Replied);
        if (value == null) {
            return otherwise + " is " + kindOf(shown);
        }
        String kind = kindOf(Type.of(value));
        if (value.origin() instanceof Sent sent) {
            return value.is(ValueKind.STRING) ? sent.label() + " arrives as a string" : otherwise + " is " + kind;
        }
        Origin.Replied reply = (Origin.Replied) requireNonNull(value.origin());
        return reply.element() == 0
                ? otherwise + " is " + kind + " from " + reply.command()
                : otherwise + " is " + kind + " from the reply of " + reply.command();
    }

    /** Such as {@code a number}. */
    static String kindOf(Type type) {
        Value value = (type.truthy().isNever() ? type : type.truthy()).values().get(0);
        Table table = value.table();
        if (table != null && table.reply() != null) {
            return table.reply() instanceof ReplyType.Status ? "a table {ok = ...}" : "an array";
        }
        return value.is(ValueKind.NIL) ? "nil" : "a " + value.kind().luaName();
    }

    /** How a message names an expression: a variable by its name, anything else as {@code otherwise}. */
    static String nameOf(Node expression, String otherwise) {
        return expression.is(Kind.NAME) ? "'" + expression.text() + "'" : otherwise;
    }

    /** Such as {@code a duration in milliseconds}. */
    static String of(Measure measure) {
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
}
