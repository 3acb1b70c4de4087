package io.github.redisscripts.internal.check.rules;

import io.github.redisscripts.internal.check.facts.Returned;
import io.github.redisscripts.internal.check.facts.Samples;
import io.github.redisscripts.internal.codec.replies.MapDecoder;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.LuaNode;
import io.github.redisscripts.internal.lua.values.Table;
import io.github.redisscripts.internal.lua.values.Type;
import io.github.redisscripts.internal.lua.values.Value;
import io.github.redisscripts.internal.lua.values.ValueKind;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Walks through a returned value, and reports the first part that would be lost or misread. */
final class Losses {

    private final Rule rule;
    private final ReplyPlace reply;
    private final Set<Table> visited = new HashSet<>();
    private final Set<Table> lossy = new HashSet<>();
    private final Set<Table> keyed = new HashSet<>();

    Losses(Rule rule) {
        this.rule = rule;
        this.reply = ReplyPlace.ofReply(rule.facts.decoder.type());
    }

    /** Reports the first loss in a return, and returns whether a loss changes the shape of the reply. */
    boolean report(Returned returned) {
        boolean proven = isProven(returned);
        Fractions fractions = new Fractions(rule, returned, proven);
        Deque<ReplyPart> pending = new ArrayDeque<>();
        pending.add(new ReplyPart(returned.node(), returned.type(), reply));
        while (!pending.isEmpty()) {
            ReplyPart part = pending.remove();
            if (fractions.report(part) || reportMisreading(part, proven)) {
                return true;
            }
            for (Value value : part.type().values()) {
                Table table = value.table();
                if (table != null && reportTable(part, table, proven, pending)) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean reportMisreading(ReplyPart part, boolean proven) {
        String message = Misreadings.in(part, rule.facts.decoder);
        if (message != null) {
            rule.report(proven, part.at(), message);
        }
        return message != null;
    }

    private boolean reportTable(ReplyPart part, Table table, boolean proven, Deque<ReplyPart> pending) {
        ReplyPlace place = part.place();
        if (place.content() instanceof MapDecoder map && !place.holdsTuple(table) && keyed.add(table)) {
            new NumericKeys(rule, table, map).check();
        }
        if (isPlainArray(table) && !Samples.isResult(table)) {
            return false;
        }
        if (lossy.contains(table)) {
            return true;
        }
        if (isTakenForError(table, place)) {
            rule.error(
                    part.at(),
                    "Redis takes a table with a string in err for an error. Rename that component, or list the values in order.");
            return true;
        }
        boolean lost = false;
        if (place.readsNamesOf(table)) {
            lost = visited.add(table) && new MismatchedNames(rule, table, proven).report(part, pending);
        } else if (Samples.isPlain(table) && visited.add(table)) {
            lost = new LostNils(rule, table, proven).report(place);
            addElements(table, part, pending);
        }
        if (lost) {
            lossy.add(table);
        }
        return lost;
    }

    private static boolean isTakenForError(Table table, ReplyPlace place) {
        return table.allNames().size() > 1
                && !place.named()
                && !Samples.isResult(table)
                && place.has("err")
                && table.field("err").has(ValueKind.STRING);
    }

    /**
     * Whether the table holds only strings, booleans and numbers that are not fractions, as most returned tables do.
     */
    private static boolean isPlainArray(Table table) {
        Type elements = table.numbered();
        return table.named().isNever()
                && !elements.has(ValueKind.NIL)
                && !elements.has(ValueKind.TABLE)
                && elements.first(Fractions::isFraction) == null;
    }

    private static void addElements(Table table, ReplyPart around, Deque<ReplyPart> pending) {
        List<Expression> written = Samples.writtenElements(table);
        List<Type> elements = table.elements();
        if (table.isModified() || elements.isEmpty()) {
            pending.add(
                    new ReplyPart(around.at(), table.numbered(), around.place().element(table, ReplyPlace.ANY_INDEX)));
            return;
        }
        for (int i = 0; i < elements.size(); i++) {
            LuaNode at = written.size() == elements.size() ? written.get(i) : around.at();
            pending.add(new ReplyPart(at, elements.get(i), around.place().element(table, i)));
        }
    }

    private boolean isProven(Returned returned) {
        Table table = returned.type().certain().table();
        return returned.isCertain() && (table == null || !reply.ignoresPayloadOf(table));
    }
}
