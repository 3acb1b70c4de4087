package io.github.redisscripts.internal.check.rules;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.redisscripts.internal.check.facts.ResultNames;
import io.github.redisscripts.internal.check.facts.Returned;
import io.github.redisscripts.internal.check.facts.ReturnedCode;
import io.github.redisscripts.internal.check.facts.Samples;
import io.github.redisscripts.internal.check.facts.ScriptFacts;
import io.github.redisscripts.internal.codec.replies.Decoder;
import io.github.redisscripts.internal.codec.replies.MapDecoder;
import io.github.redisscripts.internal.codec.replies.RecordDecoder;
import io.github.redisscripts.internal.codec.replies.ValueDecoder;
import io.github.redisscripts.internal.contract.StatusSpec;
import io.github.redisscripts.internal.lua.Bytes;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.TableConstructor;
import io.github.redisscripts.internal.lua.Field;
import io.github.redisscripts.internal.lua.LuaNode;
import io.github.redisscripts.internal.lua.values.Digits;
import io.github.redisscripts.internal.lua.values.Table;
import io.github.redisscripts.internal.lua.values.Type;
import io.github.redisscripts.internal.lua.values.Value;
import io.github.redisscripts.internal.lua.values.ValueKind;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds what is lost or misread in a returned value, such as a nil at its end, a fraction, or a name. */
final class Losses {

    private final ScriptFacts facts;
    private final Rule rule;
    private final ReplyPlace reply;
    private final Set<Table> visited = new HashSet<>();
    private final Set<Table> lossy = new HashSet<>();
    private final Set<Table> keyed = new HashSet<>();

    /** A value, and the expression that a report on it marks. */
    private record Part(LuaNode at, Type type, ReplyPlace place) {}

    Losses(Rule rule) {
        this.facts = rule.facts;
        this.rule = rule;
        this.reply = ReplyPlace.ofReply(facts.decoder.type());
    }

    /** Reports the first loss in a return, and says whether there is one that changes its shape. */
    boolean report(Returned returned) {
        Deque<Part> pending = new ArrayDeque<>();
        pending.add(new Part(returned.node(), returned.type(), reply));
        while (!pending.isEmpty()) {
            Part part = pending.remove();
            if (reportFraction(part, returned) || reportMisreading(part, returned)) {
                return true;
            }
            for (Value value : part.type().values()) {
                Table table = value.table();
                if (table != null
                        && part.place().content() instanceof MapDecoder map
                        && !part.place().holdsTuple(table)
                        && keyed.add(table)) {
                    new NumericKeys(rule, table, map).check();
                }
                if (table == null || (isPlainArray(table) && !Samples.isResult(table))) {
                    continue;
                }
                if (lossy.contains(table)) {
                    return true;
                }
                if (table.allNames().size() > 1
                        && !part.place().named()
                        && !Samples.isResult(table)
                        && part.place().has("err")
                        && table.field("err").has(ValueKind.STRING)) {
                    rule.error(
                            part.at(),
                            "Redis takes a table with a string in err for an error. Rename that component, or list the values in order.");
                    return true;
                }
                if (part.place().readsNamesOf(table)) {
                    if (visited.add(table) && reportNames(part, table, returned, pending)) {
                        lossy.add(table);
                        return true;
                    }
                } else if (Samples.isPlain(table) && visited.add(table)) {
                    if (new LostNils(rule, table, isProven(returned)).report(part.place())) {
                        lossy.add(table);
                        return true;
                    }
                    addElements(table, part, pending);
                }
            }
        }
        return false;
    }

    private boolean reportMisreading(Part part, Returned returned) {
        Value value = part.type().truthy().certain();
        Table table = value.table();
        ValueDecoder expected = part.place().expected();
        if (table == null || part.place().holdsTuple(table) || table.isModified()) {
            return false;
        }
        boolean alone = part.place().whole() && table.elements().size() == 1 && table.reply() == null;
        Object constant = alone ? ReturnedCode.codeOf(table.element(1).certain()) : null;
        StatusSpec status = constant == null
                ? null
                : facts.decoder.statusIn(constant instanceof String text ? text.getBytes(UTF_8) : constant);
        String message = status != null
                ? "The method expects a bare reply, so a code inside a table does not give " + status.label()
                        + ". Return the code itself, or set reply = Reply.TUPLE or Reply.EITHER."
                : expected == null ? null : Misreadings.of(value, table, expected);
        if (message != null) {
            rule.report(isProven(returned), part.at(), message);
        }
        return message != null;
    }

    /** Whether it holds only strings, booleans and numbers that are not fractions, as most returned tables do. */
    private static boolean isPlainArray(Table table) {
        Type elements = table.numbered();
        return table.named().isNever()
                && !elements.has(ValueKind.NIL)
                && !elements.has(ValueKind.TABLE)
                && elements.first(Losses::isFraction) == null;
    }

    private static boolean isFraction(Value value) {
        return value.is(ValueKind.NUMBER) && value.digits() == Digits.FRACTION;
    }

    private static void addElements(Table table, Part around, Deque<Part> pending) {
        List<Expression> written = Samples.writtenElements(table);
        List<Type> elements = table.elements();
        if (table.isModified() || elements.isEmpty()) {
            pending.add(new Part(around.at(), table.numbered(), around.place().element(table, ReplyPlace.ANY_INDEX)));
            return;
        }
        for (int i = 0; i < elements.size(); i++) {
            LuaNode at = written.size() == elements.size() ? written.get(i) : around.at();
            pending.add(new Part(at, elements.get(i), around.place().element(table, i)));
        }
    }

    /** Compares a table's names with its record's, and queues its values. Returns whether a name is wrong. */
    private boolean reportNames(Part part, Table table, Returned returned, Deque<Part> pending) {
        RecordDecoder record = part.place().recordFor(table);
        if (record == null) {
            pending.add(new Part(part.at(), table.named(), part.place().values()));
            return false;
        }
        List<String> names = record.parts().stream().map(Decoder.Part::name).toList();
        for (String bytes : table.allNames()) {
            String name = Bytes.toText(bytes);
            if (!names.contains(name)) {
                rule.report(
                        isProven(returned),
                        fieldOf(table, name, part),
                        ResultNames.unknownField(record.name(), name, names));
                return true;
            }
        }
        for (Decoder.Part component : record.parts()) {
            Type field = table.field(component.name());
            if (component.required() && field.is(ValueKind.NIL)) {
                rule.report(isProven(returned), part.at(), ResultNames.missingField(record.name(), component.name()));
                return true;
            }
            pending.add(new Part(
                    fieldOf(table, component.name(), part), field, part.place().field(component)));
        }
        return false;
    }

    private static LuaNode fieldOf(Table table, String name, Part around) {
        Field field = table.site() instanceof TableConstructor constructor ? constructor.field(Bytes.of(name)) : null;
        return field != null ? field : around.at();
    }

    private boolean isProven(Returned returned) {
        Table table = returned.type().certain().table();
        return returned.isCertain() && (table == null || !reply.ignoresPayloadOf(table));
    }

    private boolean reportFraction(Part part, Returned returned) {
        if (part.type().first(Losses::isFraction) == null
                || part.type().isMerged()
                || !part.place().needsWholeNumber()
                || !facts.contract.exactNumbers()) {
            return false;
        }
        boolean constant = part.type().certain().isConstant();
        // Where the decoder wants no number at all, its own refusal says more.
        if (!constant && facts.refusalOf(returned.type()) != null) {
            return false;
        }
        rule.report(
                isProven(returned),
                part.at(),
                (constant ? "This has" : "This may have")
                        + " a fraction, and the call would then fail after the script has run."
                        + " Round it with math.floor or math.ceil, or declare a double or a BigDecimal.");
        return true;
    }
}
