package io.github.redisscripts.check.rules;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.check.Sent;
import io.github.redisscripts.check.rules.Guards.Look;
import io.github.redisscripts.lua.Kind;
import io.github.redisscripts.lua.Node;
import io.github.redisscripts.lua.commands.ReplyType;
import io.github.redisscripts.lua.types.Origin;
import io.github.redisscripts.lua.types.Table;
import io.github.redisscripts.lua.types.Type;
import io.github.redisscripts.lua.types.Value;
import io.github.redisscripts.lua.types.ValueKind;
import java.util.Set;

/**
 * A condition that is true where its author expects false. Only nil and false are false in Lua: 0, {@code ''} and an
 * empty table are true. A test that is mere caution, beside one that does the work, passes.
 */
final class AlwaysTrueRule implements Rule {

    /** These add something whatever their reply, so a test of it may only ask whether they worked. */
    private static final Set<String> ALWAYS_SUCCEED = Set.of("HSET", "LPUSH", "RPUSH");

    @Override
    public String id() {
        return "always-true";
    }

    @Override
    public void check(Subject subject, Findings findings) {
        for (Condition condition : Condition.in(subject.script())) {
            Type type = subject.typeOf(condition.node());
            if (!type.isNever() && !condition.isChosenValue()) {
                check(condition, type, subject, findings);
            }
        }
        for (Mismatched sides : subject.mismatched()) {
            if (sides.takesArgumentForBoolean()) {
                findings.error(sides.operand(), ofBoolean(requireNonNull(sides.argument())));
            }
        }
        for (Node comparison : subject.sites().equalities) {
            for (int side = 0; side < 2; side++) {
                if (comparison.child(1 - side).is(Kind.NIL)) {
                    checkOptional(new Condition(comparison.child(side), false, false), subject, findings);
                }
            }
        }
    }

    private static void check(Condition condition, Type type, Subject subject, Findings findings) {
        checkOptional(condition, subject, findings);
        if (type.mayBeFalsy()) {
            return;
        }
        Origin origin = type.values().get(0).origin();
        if (origin instanceof Sent sent) {
            if (sent.javaClass() == Boolean.class && type.values().size() == 2 && isAllFrom(type, Sent.class)) {
                checkBoolean(condition, sent, subject, findings);
            }
        } else if (!type.isMerged() && type.first(value -> value.origin() instanceof Origin.Failed) != null) {
            checkFailure(condition, subject, findings);
        } else if (!condition.defaulted() && type.is(ValueKind.NUMBER)) {
            checkNumber(condition, type, subject, findings);
        } else if (!condition.defaulted() && type.all(AlwaysTrueRule::isArrayReply)) {
            checkArray(condition, (Origin.Replied) requireNonNull(origin), subject, findings);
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

    private static void checkOptional(Condition condition, Subject subject, Findings findings) {
        Node node = condition.node();
        Type type = subject.typeOf(node);
        if (!type.has(ValueKind.STRING) || type.isMerged()) {
            return;
        }
        Value empty = type.first(value -> value.origin() instanceof Sent && "".equals(value.string()));
        if (empty == null || !(empty.origin() instanceof Sent sent)) {
            return;
        }
        Guards guards = subject.guards();
        boolean testedElsewhere = guards.has(node, Look.EMPTY);
        boolean harmless = condition.defaulted()
                ? testedElsewhere || defaultChangesNothing(node, subject)
                : (testedElsewhere && (condition.negated() || node.parent().isEquality()))
                        || guards.hasWithin(node.statement(), node, Look.EMPTY)
                        || guards.hasBeside(node, Look.COMPARED);
        if (!harmless) {
            // Where only Optionals follow, it is nil when they are all empty, which may be all that callers do.
            findings.add(
                    !type.has(ValueKind.NIL)
                            && (!testedElsewhere || guards.hasWithin(node.statement(), node, Look.USED)),
                    node,
                    sent.label() + " is an Optional that is not the last argument, so an empty one arrives as '',"
                            + " which is true and is not nil. Compare it with ''.");
        }
    }

    /** Whether the default is {@code ''} too, or the script only compares the value, and never with the default. */
    private static boolean defaultChangesNothing(Node node, Subject subject) {
        Value fallback = node.parent().isLogical()
                ? subject.types().asWritten(node.parent().child(1)).single()
                : null;
        if (fallback == null || fallback.string() == null) {
            return false;
        }
        Guards guards = subject.guards();
        return "".equals(fallback.string())
                || (guards.has(node, Look.COMPARED)
                        && !guards.has(node, Look.USED, Look.ORDERED)
                        && !guards.isComparedWith(node, fallback));
    }

    private static void checkBoolean(Condition condition, Sent sent, Subject subject, Findings findings) {
        Node node = condition.node();
        boolean asksIfPresent = condition.negated() || condition.defaulted();
        Node region = asksIfPresent ? subject.script().root() : node.statement();
        if (!subject.guards().hasWithin(region, node, Look.COMPARED, Look.USED)) {
            findings.add(!(asksIfPresent && subject.arguments().isReadAsWhole()), node, ofBoolean(sent));
        }
    }

    private static String ofBoolean(Sent sent) {
        return sent.label() + " arrives as the string '1' or '0'. In Lua both are true, as is 0, and neither equals"
                + " true or false. Compare it with '1'.";
    }

    private static void checkFailure(Condition condition, Subject subject, Findings findings) {
        if (!subject.guards().has(condition.node(), Look.STATUS, Look.TYPE, Look.COMPARED, Look.EMPTY)) {
            findings.add(
                    !condition.defaulted(),
                    condition.node(),
                    "When the command fails, redis.pcall returns the table {err = ...}, which is true like every other"
                            + " reply of it. Test: type(reply) == 'table' and reply.err.");
        }
    }

    private static void checkNumber(Condition condition, Type type, Subject subject, Findings findings) {
        Node node = condition.node();
        Node origin = node.origin();
        boolean computed = origin.isArithmetic() || origin.is(Kind.UNARY, "#") || isAllFrom(type, Origin.Bits.class);
        if (!(computed && origin.number() == null) && !isAllFrom(type, Origin.Replied.class)) {
            return;
        }
        Guards guards = subject.guards();
        Node statement = node.statement();
        boolean cautious = guards.hasBeside(node, Look.COMPARED)
                || (condition.onlyEntersBlock() && guards.hasWithin(statement, node, Look.COMPARED))
                || (origin.is(Kind.UNARY, "#")
                        && condition.onlyEntersBlock()
                        && guards.hasWithin(statement.child(1), origin.child(0), Look.EMPTY));
        boolean needed = guards.has(node, Look.COMPARED, Look.USED);
        // Testing a parameter, or the result of tonumber, is a habit.
        if (cautious || (needed && (origin.calls("tonumber") || origin.isParameter()))) {
            return;
        }
        String command = type.values().get(0).origin() instanceof Origin.Replied reply ? reply.command() : "";
        boolean yesOrNo = type.all(Value::isConstant) || command.equals("EXISTS");
        if (!yesOrNo && condition.negated() && guards.has(node, Look.COMPARED)) {
            return;
        }
        boolean proven = yesOrNo
                ? !guards.has(node, Look.COMPARED)
                : !needed && !(ALWAYS_SUCCEED.contains(command) && condition.onlyEntersBlock());
        findings.add(
                proven,
                node,
                Wording.describe(type, Wording.nameOf(node, "This")) + ", and in Lua every number is true, even 0. "
                        + (command.endsWith("TTL") ? "A missing key gives -2." : "Compare it with 0."));
    }

    private static void checkArray(Condition condition, Origin.Replied reply, Subject subject, Findings findings) {
        Node node = condition.node();
        Guards guards = subject.guards();
        Node block = condition.onlyEntersBlock() ? node.statement().child(1) : null;
        boolean handlesEmpty = block != null
                && (guards.hasWithin(node.statement(), node, Look.EMPTY)
                        || (block.size() > 0 && block.children().stream().allMatch(inner -> inner.is(Kind.FOR))));
        if (handlesEmpty || (block == null && guards.has(node, Look.EMPTY))) {
            return;
        }
        // A block that only works through the array may do no harm when that is empty.
        boolean mayBeHarmless = block != null
                && !block.endsByLeaving()
                && guards.hasWithin(block, node, Look.USED)
                && !guards.hasWithin(block, node, Look.UNPACKED);
        boolean gaps = subject.typeOf(node)
                .all(value -> requireNonNull(value.table()).numbered().has(ValueKind.FALSE));
        findings.add(
                !mayBeHarmless,
                node,
                reply.command() + " replies with a table even when it finds nothing, and in Lua every table is true. "
                        + (gaps ? "Test an element: reply[1]." : "Test its length: #reply == 0."));
    }
}
