package io.github.redisscripts.internal.check.rules;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.internal.check.facts.Condition;
import io.github.redisscripts.internal.check.facts.Guards;
import io.github.redisscripts.internal.check.facts.InputOrigin;
import io.github.redisscripts.internal.check.facts.NeverEqual;
import io.github.redisscripts.internal.check.facts.UseKind;
import io.github.redisscripts.internal.check.facts.Wording;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.Binary;
import io.github.redisscripts.internal.lua.Expression.NilLiteral;
import io.github.redisscripts.internal.lua.Expression.Unary;
import io.github.redisscripts.internal.lua.LuaNode;
import io.github.redisscripts.internal.lua.Operator;
import io.github.redisscripts.internal.lua.Statement.Block;
import io.github.redisscripts.internal.lua.Statement.For;
import io.github.redisscripts.internal.lua.commands.ReplyType;
import io.github.redisscripts.internal.lua.values.Origin;
import io.github.redisscripts.internal.lua.values.Table;
import io.github.redisscripts.internal.lua.values.Type;
import io.github.redisscripts.internal.lua.values.Value;
import io.github.redisscripts.internal.lua.values.ValueKind;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A condition that is true where its author expects false. Only nil and false are false in Lua: 0, {@code ''} and an
 * empty table are true. A redundant test beside a working one passes.
 */
final class AlwaysTrueRule extends Rule {

    /** These commands write whatever they reply, so a test of the reply may only be meant as "did it work?". */
    private static final Set<String> ALWAYS_SUCCEED = Set.of("HSET", "LPUSH", "RPUSH");

    @Override
    void visitNeverEqual(NeverEqual sides) {
        if (sides.takesArgumentForBoolean()) {
            error(sides.operand(), ofBoolean(requireNonNull(sides.argument())));
        }
    }

    @Override
    void visitEquality(Expression side, Expression other) {
        if (other instanceof NilLiteral) {
            checkOptional(new Condition(side, false, false));
        }
    }

    @Override
    void visitCondition(Condition condition) {
        if (condition.isChosenValue()) {
            return;
        }
        Type type = typeOf(condition.node());
        checkOptional(condition);
        if (type.mayBeFalsy()) {
            return;
        }
        Origin origin = type.values().get(0).origin();
        if (origin instanceof InputOrigin sent) {
            if (sent.javaClass() == Boolean.class && type.values().size() == 2 && isAllFrom(type, InputOrigin.class)) {
                checkBoolean(condition, sent);
            }
        } else if (!type.isMerged() && type.first(value -> value.origin() instanceof Origin.Failed) != null) {
            checkFailure(condition);
        } else if (!condition.defaulted() && type.is(ValueKind.NUMBER)) {
            checkNumber(condition, type);
        } else if (!condition.defaulted() && type.all(AlwaysTrueRule::isArrayReply)) {
            checkArray(condition, (Origin.Replied) requireNonNull(origin));
        }
    }

    private static boolean isAllFrom(Type type, Class<? extends Origin> source) {
        return type.all(value -> source.isInstance(value.origin()));
    }

    private static boolean isArrayReply(Value value) {
        Table table = value.table();
        return table != null
                && value.origin() instanceof Origin.Replied reply
                && reply.element() == 0
                && !(table.reply() instanceof ReplyType.Status);
    }

    private void checkOptional(Condition condition) {
        Expression node = condition.node();
        Type type = typeOf(node);

        Value empty = type.first(value -> value.origin() instanceof InputOrigin && "".equals(value.string()));
        if (empty == null || !(empty.origin() instanceof InputOrigin sent) || type.isMerged()) {
            return;
        }
        Guards guards = facts.guards();
        boolean testedElsewhere = guards.has(node, UseKind.EMPTY);
        boolean harmless = condition.defaulted()
                ? testedElsewhere || defaultChangesNothing(node)
                : (testedElsewhere && (condition.negated() || node.parent().isEquality()))
                        || guards.hasWithin(node.statement(), node, UseKind.EMPTY)
                        || guards.hasBeside(node, UseKind.COMPARED);
        if (!harmless) {
            // If only Optionals follow, the argument is nil when they are all empty. Callers may never pass anything
            // else.
            report(
                    !type.has(ValueKind.NIL)
                            && (!testedElsewhere || guards.hasWithin(node.statement(), node, UseKind.USED)),
                    node,
                    sent.label() + " is an Optional that is not the last argument, so an empty Optional arrives as '',"
                            + " which is true and is not nil. Compare it with ''.");
        }
    }

    /** Whether the default is {@code ''} too, or the script only compares the value, and never with the default. */
    private boolean defaultChangesNothing(Expression node) {
        Value fallback = node.parent() instanceof Binary choice && choice.isLogical()
                ? facts.types().asWritten(choice.right()).certain()
                : Value.UNKNOWN;
        if (fallback.string() == null) {
            return false;
        }
        Guards guards = facts.guards();
        return "".equals(fallback.string())
                || (guards.has(node, UseKind.COMPARED)
                        && !guards.has(node, UseKind.USED, UseKind.ORDERED)
                        && !guards.isComparedWith(node, fallback));
    }

    private void checkBoolean(Condition condition, InputOrigin sent) {
        Expression node = condition.node();
        boolean asksIfPresent = condition.negated() || condition.defaulted();
        LuaNode region = asksIfPresent ? facts.script().root() : node.statement();
        if (!facts.guards().hasWithin(region, node, UseKind.COMPARED, UseKind.USED)) {
            report(!(asksIfPresent && facts.arguments.isReadAsWhole()), node, ofBoolean(sent));
        }
    }

    private static String ofBoolean(InputOrigin sent) {
        return sent.label() + " arrives as the string '1' or '0'. In Lua both are true, as is 0, and neither equals"
                + " true or false. Compare it with '1'.";
    }

    private void checkFailure(Condition condition) {
        if (!facts.guards().has(condition.node(), UseKind.STATUS, UseKind.TYPE, UseKind.COMPARED, UseKind.EMPTY)) {
            report(
                    !condition.defaulted(),
                    condition.node(),
                    "When the command fails, redis.pcall returns the table {err = ...}, which is true like every other"
                            + " reply of it. Test: type(reply) == 'table' and reply.err.");
        }
    }

    private void checkNumber(Condition condition, Type type) {
        Expression node = condition.node();
        Expression origin = node.origin();
        boolean computed = origin.isArithmetic() || origin.is(Operator.LENGTH) || isAllFrom(type, Origin.Bits.class);
        if (!(computed && origin.number() == null) && !isAllFrom(type, Origin.Replied.class)) {
            return;
        }
        Guards guards = facts.guards();
        Block block = condition.onlyBlock();
        Expression measured = origin instanceof Unary length && length.is(Operator.LENGTH) ? length.operand() : null;
        boolean cautious = guards.hasBeside(node, UseKind.COMPARED)
                || (block != null && guards.hasWithin(node.statement(), node, UseKind.COMPARED))
                || (measured != null && block != null && guards.hasWithin(block, measured, UseKind.EMPTY));
        boolean needed = guards.has(node, UseKind.COMPARED, UseKind.USED);
        // Scripts often test a parameter or the result of tonumber only to guard against nil.
        if (cautious || (needed && (origin.calls("tonumber") || origin.isParameter()))) {
            return;
        }
        String command = type.values().get(0).origin() instanceof Origin.Replied reply ? reply.command() : "";
        boolean yesOrNo = type.all(Value::isConstant) || command.equals("EXISTS");
        if (!yesOrNo && condition.negated() && guards.has(node, UseKind.COMPARED)) {
            return;
        }
        boolean proven = yesOrNo
                ? !guards.has(node, UseKind.COMPARED)
                : !needed && !(ALWAYS_SUCCEED.contains(command) && block != null);
        boolean mayBeHarmless = measured != null && onlyWalks(block, measured);
        report(
                proven && !mayBeHarmless,
                node,
                Wording.describe(type, Wording.nameOf(node, "This")) + ", and in Lua every number is true, even 0. "
                        + (command.endsWith("TTL") ? "A missing key gives -2." : "Compare it with 0."));
    }

    private void checkArray(Condition condition, Origin.Replied reply) {
        Expression node = condition.node();
        Guards guards = facts.guards();
        Block block = condition.onlyBlock();
        boolean handlesEmpty = block != null
                && (guards.hasWithin(node.statement(), node, UseKind.EMPTY)
                        || (!block.statements().isEmpty()
                                && block.statements().stream().allMatch(inner -> inner instanceof For)));
        if (handlesEmpty || (block == null && guards.has(node, UseKind.EMPTY))) {
            return;
        }
        boolean mayBeHarmless = block != null && !block.endsByLeaving() && onlyWalks(block, node);
        boolean gaps = typeOf(node)
                .all(value -> requireNonNull(value.table()).numbered().has(ValueKind.FALSE));
        report(
                !mayBeHarmless,
                node,
                reply.command() + " replies with a table even when it finds nothing, and in Lua every table is true. "
                        + (gaps ? "Test an element: reply[1]." : "Test its length: #reply == 0."));
    }

    /** A block that only works through an array may do no harm when the array is empty. */
    private boolean onlyWalks(@Nullable Block block, Expression array) {
        return block != null
                && facts.guards().hasWithin(block, array, UseKind.USED)
                && !facts.guards().hasWithin(block, array, UseKind.UNPACKED);
    }
}
