package io.github.redisscripts.check.rules;

import io.github.redisscripts.Reply;
import io.github.redisscripts.lua.Node;
import io.github.redisscripts.lua.types.Digits;
import io.github.redisscripts.lua.types.Origin;
import io.github.redisscripts.lua.types.Table;
import io.github.redisscripts.lua.types.Type;
import io.github.redisscripts.lua.types.Value;
import io.github.redisscripts.lua.types.ValueKind;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds what Redis drops from a returned value: fractions, named fields, and all that follows a nil. */
final class Losses {

    private final Subject subject;
    private final Findings findings;
    private final Set<Table> visited = new HashSet<>();
    private final Set<Table> lossy = new HashSet<>();

    /** A value, and the expression that a report on it marks. */
    private record Part(Node at, Type type) {}

    Losses(Subject subject, Findings findings) {
        this.subject = subject;
        this.findings = findings;
    }

    /** Reports the first loss in a return, and says whether there is one that changes its shape. */
    boolean report(Returned returned) {
        Deque<Part> pending = new ArrayDeque<>();
        pending.add(new Part(returned.node(), returned.type()));
        while (!pending.isEmpty()) {
            Part part = pending.remove();
            if (reportFraction(part, returned)) {
                return true;
            }
            for (Value value : part.type().values()) {
                Table table = value.table();
                if (table == null || isPlainArray(table)) {
                    continue;
                }
                if (lossy.contains(table)) {
                    return true;
                }
                if (ReplyShapes.isArray(table) && visited.add(table)) {
                    if (reportFields(part, table, returned) || reportHole(table, returned)) {
                        lossy.add(table);
                        return true;
                    }
                    addElements(table, part.at(), pending);
                }
            }
        }
        return false;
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

    private static void addElements(Table table, Node around, Deque<Part> pending) {
        List<Node> written = ReplyShapes.writtenElements(table);
        List<Type> elements = table.elements();
        if (table.isModified() || written.size() != elements.size()) {
            pending.add(new Part(around, table.numbered()));
            return;
        }
        for (int i = 0; i < written.size(); i++) {
            pending.add(new Part(written.get(i), elements.get(i)));
        }
    }

    private boolean isProven(Returned returned) {
        Value value = returned.type().single();
        Table table = value == null ? null : value.table();
        Value code = table == null ? null : table.element(1).single();
        boolean payloadIgnored = code != null
                && subject.contract().result().reply() != Reply.BARE
                && subject.decoder().ignoresPayload(ReturnedCode.codeOf(code));
        return !payloadIgnored && returned.isCertain();
    }

    private boolean reportFraction(Part part, Returned returned) {
        Value fraction = part.type().first(Losses::isFraction);
        if (fraction == null || part.type().isMerged()) {
            return false;
        }
        if (part.type().single() != null && fraction.isConstant()) {
            findings.add(
                    isProven(returned), part.at(), "Redis cuts the fraction from a number. Return it as a string.");
            return true;
        }
        // Where the decoder wants a string, its own refusal says more.
        if (subject.decoder().refusal(ReplyShapes.of(returned.type())) == null) {
            findings.warning(
                    part.at(),
                    "This may have a fraction, which Redis cuts from a number. Round it with math.floor or math.ceil,"
                            + " or return it as a string.");
        }
        return false;
    }

    private boolean reportFields(Part part, Table table, Returned returned) {
        if (!table.numbered().isNever() || table.named().isNever()) {
            return false;
        }
        // The computed name may be err or ok, which Redis heeds if it holds a string.
        boolean mayBeStatus = table.hasComputedNames() && table.named().mayBe(ValueKind.STRING);
        findings.add(
                !mayBeStatus && isProven(returned),
                part.at(),
                "Redis drops named fields, so this arrives as an empty array. List the values in order, or"
                        + " return cjson.encode(...) to a @Json type.");
        return true;
    }

    private boolean reportHole(Table table, Returned returned) {
        List<Node> written = table.isModified() ? List.of() : ReplyShapes.writtenElements(table);
        List<Type> elements = table.elements();
        for (int i = 0; i + 1 < written.size() && i + 1 < elements.size(); i++) {
            Type element = elements.get(i);
            if (!element.has(ValueKind.NIL) || elements.get(i + 1).is(ValueKind.NIL)) {
                continue;
            }
            if (element.all(value -> value.is(ValueKind.NIL) && value.isLiteral())) {
                findings.add(
                        isProven(returned),
                        written.get(i),
                        "Redis ends an array at the first nil, so what follows is lost. Write false for a gap.");
                return true;
            }
            Value nil = element.first(value -> value.is(ValueKind.NIL) && !Origin.ABSENT.equals(value.origin()));
            if (nil != null && !element.isMerged() && !MissingValueRule.isTested(written.get(i), subject)) {
                findings.warning(
                        written.get(i),
                        "This may be nil. Redis ends an array at the first nil, so what follows would be lost."
                                + " Write false for a gap: value or false.");
            }
        }
        return false;
    }
}
