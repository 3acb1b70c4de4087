package io.github.redisscripts.check.rules;

import io.github.redisscripts.check.Prose;
import io.github.redisscripts.lua.Input;
import io.github.redisscripts.lua.Kind;
import io.github.redisscripts.lua.Node;
import io.github.redisscripts.lua.Uses;
import io.github.redisscripts.lua.Variable;
import io.github.redisscripts.lua.commands.ReplyType;
import io.github.redisscripts.lua.types.Libraries;
import io.github.redisscripts.lua.types.Origin;
import io.github.redisscripts.lua.types.Table;
import io.github.redisscripts.lua.types.Type;
import io.github.redisscripts.lua.types.Value;
import io.github.redisscripts.lua.types.ValueKind;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** A value that Lua drops without a word, and a lookup that can find nothing. */
final class LostValueRule implements Rule {

    /** A script may look for these in any reply, to tell its forms apart. */
    private static final Set<String> MARKERS = Set.of("ok", "err", "map", "set", "double");

    @Override
    public String id() {
        return "lost-value";
    }

    @Override
    public void check(Subject subject, Findings findings) {
        for (Node index : subject.sites().doubtfulLookups) {
            checkLookup(index, subject, findings);
        }
        for (Node call : subject.sites().calls) {
            if (subject.functionOf(call).equals("unpack")
                    && isCutShort(call)
                    && subject.types().mayExpand(call)) {
                findings.error(
                        call,
                        "Lua keeps only the first value of an unpack that is not the last in its list. Append what"
                                + " follows to the table, and unpack that last.");
            }
        }
        for (Node exit : subject.script().all(Kind.RETURN)) {
            if (!exit.isInFunction() && exit.size() > 1 && !subject.typeOf(exit).isNever()) {
                findings.error(
                        exit.child(1),
                        "Redis takes one value from a script, and drops the others. Return a table: {a, b}.");
            }
        }
    }

    private static boolean isCutShort(Node unpack) {
        Node list = unpack.parent();
        boolean listed =
                list.is(Kind.TABLE) || ((list.is(Kind.CALL) || list.is(Kind.METHOD_CALL)) && unpack.index() > 0);
        // unpack(t, 2, 2) asks for one value.
        boolean single = unpack.size() == 4
                && unpack.child(2).number() != null
                && Objects.equals(unpack.child(2).number(), unpack.child(3).number());
        return listed && unpack.index() < list.size() - 1 && !single;
    }

    private static void checkLookup(Node index, Subject subject, Findings findings) {
        Type tables = subject.typeOf(index.child(0)).truthy();
        Value first = tables.isNever() ? null : tables.values().get(0);
        if (first == null || first.builtin() != null || index.isAssignedTo()) {
            return;
        }
        Type key = subject.typeOf(index.child(1)).truthy();
        String name = index.child(1).string();
        if (key.isNever() || (name != null && MARKERS.contains(name))) {
            return;
        }
        if (tables.is(ValueKind.STRING)) {
            if (key.is(ValueKind.NUMBER)
                    || (name != null && !Libraries.members("string").contains(name))) {
                findings.error(
                        index,
                        Wording.describe(tables, Wording.nameOf(index.child(0), "This")) + ", which has no "
                                + (name != null
                                        ? "fields, so this is nil. If it is JSON, use cjson.decode first."
                                        : "elements, so this is nil. Use the string itself."));
            }
            return;
        }
        Table table = first.table();
        boolean isEntry = Input.of(index.child(0)) != null;
        if (table == null) {
            return;
        }
        if (key.all(value -> value.is(ValueKind.STRING) && value.digits().isNumber() && !value.isLiteral())
                && !table.numbered().isNever()
                && subject.typeOf(index).is(ValueKind.NIL)) {
            findings.error(
                    index,
                    "The index is a string, and t['1'] is not t[1], so this is nil. Convert the index with tonumber.");
        } else if (!isEntry && subject.typeOf(index).is(ValueKind.NIL)) {
            checkNil(index, first, table, key, findings);
        } else if (countsFromZero(index.child(1), index) && tables.all(LostValueRule::isGivenArray)) {
            findings.warning(
                    index, "The loop starts at 0, and Lua counts from 1, so this is nil at first. Start at 1.");
        }
    }

    private static void checkNil(Node index, Value container, Table table, Type key, Findings findings) {
        Double position = index.child(1).number();
        if (position != null && position < 1 && !table.numbered().isNever()) {
            findings.error(
                    index,
                    "This is always nil, since Lua counts from 1. The "
                            + (position == 0 ? "first element is [1]." : "last element of t is t[#t]."));
        } else if (container.origin() instanceof Origin.Replied reply) {
            if (table.reply() instanceof ReplyType.Status) {
                findings.error(
                        index, reply.command() + " replies with the table {ok = ...}, so this is nil. Read .ok.");
            } else if (key.is(ValueKind.STRING)) {
                findings.add(
                        !isReplaced(index),
                        index,
                        reply.command() + " replies with an array, which has no named fields, so this is nil. "
                                + (table.reply() instanceof ReplyType.Pairs
                                        ? "Names and values alternate in it: loop over them, or ask for the one that you need."
                                        : "Read it by position: reply[1]."));
            } else if (position != null) {
                findings.add(
                        !Uses.anyIsTested(Uses.of(List.of(index))),
                        index,
                        "This reply of " + reply.command() + " has "
                                + Prose.count(table.elements().size(), "element") + ", so this is nil.");
            }
        }
    }

    /** Whether it only goes into a variable that is assigned again before it is read, so that the script may still work. */
    private static boolean isReplaced(Node value) {
        Node target = value.target();
        Variable variable = target == null ? null : target.variable();
        for (Node use : variable == null ? List.<Node>of() : variable.uses()) {
            if (use.start() > value.end()) {
                return use.isAssignedTo() && value.statement().parent().contains(use);
            }
        }
        return false;
    }

    private static boolean isGivenArray(Value value) {
        Table table = value.table();
        return table != null && !table.isModified() && (table.site() == null || table.reply() != null);
    }

    /** Whether the key is the counter of {@code for i = 0, n}, and nothing in the loop can skip the lookup. */
    private static boolean countsFromZero(Node key, Node index) {
        Variable counter = key.variable();
        Node declaration = counter == null || counter.isReassigned() ? null : counter.declaration();
        if (declaration == null) {
            return false;
        }
        Node loop = declaration.parent().parent();
        return loop.is(Kind.FOR, "=")
                && Double.valueOf(0).equals(loop.child(1).child(0).number())
                && index.statement().parent() == loop.child(2);
    }
}
