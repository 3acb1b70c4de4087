package io.github.redisscripts.internal.check.rules;

import io.github.redisscripts.internal.check.facts.Wording;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.Binary;
import io.github.redisscripts.internal.lua.Expression.Call;
import io.github.redisscripts.internal.lua.Expression.Index;
import io.github.redisscripts.internal.lua.Expression.TableConstructor;
import io.github.redisscripts.internal.lua.Input;
import io.github.redisscripts.internal.lua.LuaNode;
import io.github.redisscripts.internal.lua.Operator;
import io.github.redisscripts.internal.lua.Statement;
import io.github.redisscripts.internal.lua.Statement.NumericFor;
import io.github.redisscripts.internal.lua.Statement.Return;
import io.github.redisscripts.internal.lua.Variable;
import io.github.redisscripts.internal.lua.commands.ReplyType;
import io.github.redisscripts.internal.lua.values.BuiltinNames;
import io.github.redisscripts.internal.lua.values.Flow;
import io.github.redisscripts.internal.lua.values.Origin;
import io.github.redisscripts.internal.lua.values.Table;
import io.github.redisscripts.internal.lua.values.Type;
import io.github.redisscripts.internal.lua.values.Value;
import io.github.redisscripts.internal.lua.values.ValueKind;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A value that Lua drops silently, and a lookup that can find nothing. */
final class LostValueRule extends Rule {

    /** A script may look for these in any reply, to tell its forms apart. */
    private static final Set<String> MARKERS = Set.of("ok", "err", "map", "set", "double");

    @Override
    void visitCall(Call call) {
        String function = facts.functionOf(call);
        if (function.equals("unpack") && isCutShort(call) && facts.types().mayExpand(call)) {
            error(
                    call,
                    "Lua keeps only the first value of an unpack that is not the last in its list. Append what"
                            + " follows to the table, and unpack that last.");
        }
        // bit.tobit is how a script truncates a number on purpose.
        if (function.startsWith("bit.") && !function.equals("bit.tobit")) {
            checkBits(call, function);
        }
    }

    private void checkBits(Call call, String function) {
        for (Expression argument : call.arguments()) {
            Double number = constantOf(argument, 0);
            boolean shift = function.endsWith("shift") && argument.argumentIndex() == 1;
            if (number != null && (shift ? number >= Integer.SIZE : number > 0xFFFFFFFFL || number < -0x100000000L)) {
                error(
                        argument,
                        "The bit library has 32 bits, so " + function
                                + (shift
                                        ? " shifts by " + Wording.number(number % Integer.SIZE) + " here."
                                        : " drops the higher bits of this.")
                                + " Calculate with *, / and %, which are exact up to 2^53.");
            }
        }
    }

    /** The value of a constant, or of a mask such as {@code 2^48 - 1}; else null. */
    private @Nullable Double constantOf(Expression expression, int depth) {
        if (depth < 2
                && expression.origin() instanceof Binary mask
                && (mask.is(Operator.POWER) || mask.is(Operator.MINUS))) {
            Double left = constantOf(mask.left(), depth + 1);
            Double right = constantOf(mask.right(), depth + 1);
            if (left == null || right == null) {
                return null;
            }
            return mask.is(Operator.POWER) ? Math.pow(left, right) : left - right;
        }
        return typeOf(expression).certain().number();
    }

    @Override
    void visitStatement(Statement statement) {
        if (statement instanceof Return exit
                && !exit.isInFunction()
                && exit.values().size() > 1
                && !typeOf(exit).isNever()) {
            error(
                    exit.values().get(1),
                    "Redis takes one value from a script, and drops the others. Return a table: {a, b}.");
        }
    }

    private static boolean isCutShort(Call unpack) {
        List<? extends LuaNode> list = unpack.parent().children();
        boolean listed = unpack.parent() instanceof TableConstructor || unpack.argumentIndex() >= 0;
        // unpack(t, 2, 2) asks for one value.
        List<Expression> arguments = unpack.arguments();
        boolean single = arguments.size() == 3
                && arguments.get(1).number() != null
                && Objects.equals(arguments.get(1).number(), arguments.get(2).number());
        return listed && list.get(list.size() - 1) != unpack && !single;
    }

    @Override
    void visitIndex(Index index) {
        Type tables = typeOf(index.table()).truthy();
        Value first = tables.isNever() ? null : tables.values().get(0);
        if (first == null || first.builtin() != null || index.isAssignedTo()) {
            return;
        }
        Type key = typeOf(index.key()).truthy();
        String name = index.key().string();
        if (key.isNever() || (name != null && MARKERS.contains(name))) {
            return;
        }
        if (tables.is(ValueKind.STRING)) {
            if (key.is(ValueKind.NUMBER)
                    || (name != null && !BuiltinNames.members("string").contains(name))) {
                error(
                        index,
                        Wording.describe(tables, Wording.nameOf(index.table(), "This")) + ", which has no "
                                + (name != null
                                        ? "fields, so this is nil. If it is JSON, use cjson.decode first."
                                        : "elements, so this is nil. Use the string itself."));
            }
            return;
        }
        Table table = first.table();
        if (table == null) {
            return;
        }
        if (key.all(value -> value.is(ValueKind.STRING) && value.digits().isNumber() && !value.isLiteral())
                && !table.numbered().isNever()
                && typeOf(index).is(ValueKind.NIL)) {
            error(
                    index,
                    "The index is a string, and t['1'] is not t[1], so this is nil. Convert the index with tonumber.");
        } else if (Input.of(index.table()) == null && typeOf(index).is(ValueKind.NIL)) {
            checkNil(index, first, table, key);
        } else if (countsFromZero(index) && tables.all(LostValueRule::isGivenArray)) {
            warning(index, "The loop starts at 0, and Lua counts from 1, so this is nil at first. Start at 1.");
        }
    }

    private void checkNil(Index index, Value container, Table table, Type key) {
        Double position = index.key().number();
        if (position != null && position < 1 && !table.numbered().isNever()) {
            error(
                    index,
                    "This is always nil, since Lua counts from 1. The "
                            + (position == 0 ? "first element is [1]." : "last element of t is t[#t]."));
        } else if (container.origin() instanceof Origin.Replied reply) {
            if (table.reply() instanceof ReplyType.Status) {
                error(index, reply.command() + " replies with the table {ok = ...}, so this is nil. Read .ok.");
            } else if (key.is(ValueKind.STRING)) {
                report(
                        !isReplaced(index),
                        index,
                        reply.command() + " replies with an array, which has no named fields, so this is nil. "
                                + (table.reply() instanceof ReplyType.Pairs
                                        ? "Names and values alternate in it: loop over them, or ask for the one that you need."
                                        : "Read it by position: reply[1]."));
            } else if (position != null) {
                report(
                        !Flow.isTested(List.of(index)),
                        index,
                        "This reply of " + reply.command() + " has "
                                + Wording.count(table.elements().size(), "element") + ", so this is nil.");
            }
        }
    }

    /**
     * Whether the value only goes into a variable that is assigned again before it is read, so that the script may
     * still work.
     */
    private static boolean isReplaced(Expression value) {
        Expression target = value.target();
        Variable variable = target == null ? null : target.variable();
        for (Expression use : variable == null ? List.<Expression>of() : variable.uses()) {
            if (use.start() > value.end()) {
                return use.isAssignedTo() && value.block().contains(use);
            }
        }
        return false;
    }

    private static boolean isGivenArray(Value value) {
        Table table = value.table();
        return table != null && !table.isModified() && (table.site() == null || table.reply() != null);
    }

    /** Whether the key is the counter of {@code for i = 0, n}, and nothing in the loop can skip the lookup. */
    private static boolean countsFromZero(Index index) {
        Variable counter = index.key().variable();
        NumericFor loop = counter == null ? null : counter.countedBy();
        return loop != null && Double.valueOf(0).equals(loop.first().number()) && index.block() == loop.body();
    }
}
