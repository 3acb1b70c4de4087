package io.github.redisscripts.check.replies;

import io.github.redisscripts.codec.replies.ReplyShape;
import io.github.redisscripts.contract.ResultLayout;
import io.github.redisscripts.lua.Bytes;
import io.github.redisscripts.lua.Expression;
import io.github.redisscripts.lua.Expression.TableConstructor;
import io.github.redisscripts.lua.commands.ReplyType;
import io.github.redisscripts.lua.values.Digits;
import io.github.redisscripts.lua.values.Origin;
import io.github.redisscripts.lua.values.Table;
import io.github.redisscripts.lua.values.Type;
import io.github.redisscripts.lua.values.Value;
import io.github.redisscripts.lua.values.ValueKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** What the reply's wrapper and Redis make of a Lua value that a script returns, in the terms of the decoders. */
public final class ReplyShapes {

    /** With one of these fields, a table is an error, a status or a value of RESP3. */
    private static final List<String> MARKERS =
            List.of("err", "ok", "map", "set", "double", "big_number", "verbatim_string");

    private static final Set<String> SINGLE_VALUES = Set.of(
            "HMGET",
            "MGET",
            "ZMSCORE",
            "SMISMEMBER",
            "SMEMBERS",
            "SPOP",
            "SRANDMEMBER",
            "SINTER",
            "SUNION",
            "SDIFF",
            "HKEYS",
            "HVALS",
            "ZRANGE",
            "ZREVRANGE",
            "ZRANGEBYSCORE",
            "ZREVRANGEBYSCORE");

    private static final Set<String> LIST_ELEMENTS = Set.of("LRANGE", "LPOP", "RPOP");

    /** A table may contain itself. */
    private static final int MAX_DEPTH = 3;

    private ReplyShapes() {}

    /** Whether Redis certainly turns a table into an array. It heeds err and ok only when they hold strings. */
    static boolean isArray(Table table) {
        for (int i = 0; i < MARKERS.size() && !table.named().isNever(); i++) {
            Type field = table.field(MARKERS.get(i));
            // A name that is not a constant is taken to be none of these.
            boolean written = table.names().contains(MARKERS.get(i)) || table.isWrittenAt(MARKERS.get(i));
            if (written && (i > 1 || field.mayBe(ValueKind.STRING))) {
                return false;
            }
        }
        return true;
    }

    public static boolean isError(Value value) {
        Table table = value.table();
        return table != null && table.field("err").is(ValueKind.STRING);
    }

    /** The items of a table's constructor that have no key; empty if no constructor made it. */
    static List<Expression> writtenElements(Table table) {
        return table.site() instanceof TableConstructor constructor ? constructor.elements() : List.of();
    }

    public static ReplyShape of(Type type, Place place) {
        return of(type, place, 0);
    }

    private static ReplyShape of(Type type, Place place, int depth) {
        List<ReplyShape> choices = new ArrayList<>();
        int tables = 0;
        for (Value value : type.values()) {
            // Following every alternative of every element would take exponential time.
            boolean followed = !value.is(ValueKind.TABLE) || depth == 0 || tables++ < 2;
            choices.add(followed ? of(value, place, depth) : ReplyShape.ANY);
        }
        return choices.isEmpty() ? ReplyShape.ANY : ReplyShape.anyOf(choices);
    }

    private static ReplyShape of(Value value, Place place, int depth) {
        Object constant = ReturnedCode.codeOf(value);
        if (value.is(ValueKind.NUMBER) && place.keepsFractions()) {
            boolean code = place.whole()
                    && constant != null
                    && value.digits() == Digits.WHOLE
                    && place.layout().bareCodes().has(constant);
            if (!code) {
                return place.part() == null ? ReplyShape.ANY : ReplyShape.NUMBER_TEXT;
            }
        }
        if (constant != null) {
            return constant instanceof Long number ? ReplyShape.integer(number) : ReplyShape.text((String) constant);
        }
        return switch (value.kind()) {
            case NIL, FALSE -> ReplyShape.NIL;
            case NUMBER -> ReplyShape.INTEGER;
            case STRING -> value.digits().isNumber() ? ReplyShape.NUMBER_TEXT : ReplyShape.TEXT;
            case TABLE -> depth < MAX_DEPTH ? ofTable(value, place, depth + 1) : ReplyShape.ANY;
            default -> ReplyShape.ANY;
        };
    }

    private static ReplyShape ofTable(Value value, Place place, int depth) {
        Table table = value.table();
        if (table == null) {
            return ReplyShape.ANY;
        }
        if (place.readsNamesOf(table)) {
            ReplyShape named = ofNames(table, place, depth);
            return place.whole() && place.layout().tuples()
                    ? ReplyShape.tuple(List.of(ReplyShape.integer(0), named))
                    : named;
        }
        if (!isArray(table)) {
            boolean status =
                    table.field("ok").is(ValueKind.STRING) && table.field("err").is(ValueKind.NIL);
            return status ? of(table.field("ok"), place, depth) : ReplyShape.ANY;
        }
        if (table.isModified() && !table.numbered().isNever()) {
            return ReplyShape.listOf(
                    of(table.numbered().without(ValueKind.NIL), place.element(table, Place.ANY_INDEX), depth),
                    ReplyShape.Layout.UNKNOWN);
        }
        List<ReplyShape> elements = new ArrayList<>();
        int least = 0;
        for (Type element : table.elements()) {
            if (element.is(ValueKind.NIL)) {
                return ReplyShape.array(elements, least, null);
            }
            least += least == elements.size() && !element.mayBe(ValueKind.NIL) ? 1 : 0;
            elements.add(of(element.without(ValueKind.NIL), place.element(table, elements.size()), depth));
        }
        Type rest = table.rest().without(ValueKind.NIL);
        return ReplyShape.array(
                        elements, least, rest.isNever() ? null : of(rest, place.element(table, Place.ANY_INDEX), depth))
                .withLayout(layoutOf(value, table));
    }

    /** The array that a table with names becomes. A field that is not there has a rule of its own. */
    private static ReplyShape ofNames(Table table, Place place, int depth) {
        ResultLayout.RecordLayout record = place.record();
        List<ReplyShape> elements = new ArrayList<>();
        if (isResp3Map(table, place) || place.part() == null) {
            return ReplyShape.ANY;
        }
        if (record == null) {
            for (String name : table.isModified() ? Set.<String>of() : table.names()) {
                Type field = table.field(Bytes.toText(name));
                if (!field.mayBe(ValueKind.NIL)) {
                    elements.addAll(List.of(ReplyShape.text(Bytes.toText(name)), of(field, place.values(), depth)));
                }
            }
            return ReplyShape.array(elements, elements.size(), ReplyShape.ANY);
        }
        for (ResultLayout.Component component : record.components()) {
            Type field = table.field(component.name());
            if (record.fields()) {
                elements.add(ReplyShape.text(component.name()));
            }
            boolean leftOut = field.has(ValueKind.NIL) && !component.required();
            elements.add(leftOut ? ReplyShape.ANY : of(field, place.of(component), depth));
        }
        return ReplyShape.tuple(elements);
    }

    /** Whether it is <code>{map = ...}</code>, whose names are those of the table inside. */
    static boolean isResp3Map(Table table, Place place) {
        return table.allNames().equals(Set.of("map")) && table.field("map").mayBe(ValueKind.TABLE) && !place.has("map");
    }

    private static ReplyShape.Layout layoutOf(Value value, Table table) {
        if (!(value.origin() instanceof Origin.Replied reply)) {
            return ReplyShape.Layout.UNKNOWN;
        }
        if (table.reply() instanceof ReplyType.Pairs) {
            return reply.command().startsWith("Z") ? ReplyShape.Layout.SCORES : ReplyShape.Layout.FIELDS;
        }
        if (LIST_ELEMENTS.contains(reply.command())) {
            return ReplyShape.Layout.LIST;
        }
        return SINGLE_VALUES.contains(reply.command()) ? ReplyShape.Layout.VALUES : ReplyShape.Layout.UNKNOWN;
    }
}
