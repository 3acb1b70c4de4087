package io.github.redisscripts.check.rules;

import io.github.redisscripts.check.RedisCall;
import io.github.redisscripts.check.Sent;
import io.github.redisscripts.lua.Kind;
import io.github.redisscripts.lua.Node;
import io.github.redisscripts.lua.types.Digits;
import io.github.redisscripts.lua.types.Type;
import io.github.redisscripts.lua.types.Value;
import io.github.redisscripts.lua.types.ValueKind;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** An operand that its operator or function cannot take, and a key that is used as two types. */
final class WrongTypeRule implements Rule {

    private static final Set<String> TAKE_TABLE =
            Set.of("ipairs", "pairs", "next", "unpack", "table.concat", "table.insert", "table.remove", "table.sort");
    private static final Set<String> CHANGE_TYPE = Set.of("TYPE", "DEL", "UNLINK", "RENAME", "RENAMENX", "GETDEL");

    @Override
    public String id() {
        return "wrong-type";
    }

    @Override
    public void check(Subject subject, Findings findings) {
        Sites sites = subject.sites();
        for (List<Node> operations : List.of(sites.calculations, sites.concatenations, sites.lengths)) {
            for (Node operation : operations) {
                for (int i = 0; i < operation.size(); i++) {
                    checkOperand(operation, operation.child(i), subject, findings);
                }
            }
        }
        for (Node index : sites.doubtfulLookups) {
            if (isOnly(subject.typeOf(index.child(0)), ValueKind.NUMBER, ValueKind.TRUE)) {
                report(index.child(0), "has no fields or elements", subject, findings);
            }
        }
        for (Node call : sites.calls) {
            if (call.is(Kind.CALL)) {
                checkCall(call, subject, findings);
            }
        }
        checkKeys(subject, findings);
    }

    private static void checkOperand(Node operation, Node operand, Subject subject, Findings findings) {
        Type type = subject.typeOf(operand);
        if (operation.isArithmetic() && isNoNumber(type)) {
            report(operand, "Lua cannot calculate with", subject, findings);
        } else if (operation.is(Kind.BINARY, "..") && isOnly(type, ValueKind.TABLE, ValueKind.TRUE)) {
            report(operand, "Lua cannot join to a string", subject, findings);
        } else if (operation.is(Kind.UNARY, "#") && isOnly(type, ValueKind.NUMBER, ValueKind.TRUE)) {
            report(operand, "has no length", subject, findings);
        }
    }

    private static void checkCall(Node call, Subject subject, Findings findings) {
        if (isOnly(subject.typeOf(call.child(0)), ValueKind.NUMBER, ValueKind.STRING)) {
            report(call.child(0), "cannot be called", subject, findings);
        }
        String function = call.size() > 1 ? subject.functionOf(call) : "";
        if (function.isEmpty()) {
            return;
        }
        Node first = call.child(1);
        Type type = subject.typeOf(first);
        if (TAKE_TABLE.contains(function) && isOnly(type, ValueKind.STRING, ValueKind.NUMBER)) {
            report(first, function + " cannot take: it needs a table", subject, findings);
        } else if (function.equals("tonumber")
                && isOnly(type, ValueKind.TABLE, ValueKind.TABLE)
                && !first.isParameter()) {
            report(first, "tonumber always turns into nil", subject, findings);
        } else if (function.startsWith("math.") && isNoNumber(type)) {
            report(first, function + " cannot take: it needs a number", subject, findings);
        }
    }

    /** Whether it is of one of two kinds whenever it is there. A table that may have a metatable does not count. */
    private static boolean isOnly(Type type, ValueKind one, ValueKind other) {
        return (type.has(one) || type.has(other))
                && type.truthy()
                        .all(value -> (value.is(one) || value.is(other))
                                && (!value.is(ValueKind.TABLE) || value.table() != null));
    }

    private static boolean isNoNumber(Type type) {
        return isOnly(type, ValueKind.TABLE, ValueKind.TRUE)
                || (type.has(ValueKind.STRING) && type.truthy().all(value -> value.digits() == Digits.NONE));
    }

    private static void report(Node operand, String fault, Subject subject, Findings findings) {
        Type type = subject.typeOf(operand);
        String remedy;
        if (type.has(ValueKind.TABLE)) {
            remedy = "Take one of its elements or fields.";
        } else if (operand.parent().is(Kind.BINARY, "+") && type.has(ValueKind.STRING)) {
            remedy = "To join strings, write a .. b.";
        } else if (type.has(ValueKind.TRUE)) {
            remedy = "Turn it into a number first: x and 1 or 0.";
        } else {
            remedy = "Check where the value comes from.";
        }
        boolean notNumeric = type.truthy().all(value -> value.digits() == Digits.NONE);
        findings.error(
                operand,
                Wording.describe(type, Wording.nameOf(operand, "This")) + (notNumeric ? " that is no number" : "")
                        + ", which " + fault + ". " + remedy);
    }

    /** Calls in different branches or functions may serve different kinds of key. */
    private static boolean runTogether(Node first, Node second) {
        return first.statement().parent().contains(second)
                || (second.statement().parent().contains(first)
                        && !first.statement().parent().endsByLeaving()
                        && !first.isInFunction());
    }

    private static void checkKeys(Subject subject, Findings findings) {
        Map<Sent, RedisCall> firstCalls = new HashMap<>();
        Map<Sent, String> firstTypes = new HashMap<>();
        Set<Sent> changing = new HashSet<>();
        for (RedisCall call : subject.calls()) {
            for (Node node : call.keys()) {
                Value key = subject.typeOf(node).single();
                String type = call.operand(node.index() - 1).keyType();
                if (key == null || !(key.origin() instanceof Sent sent) || sent.isSpread()) {
                    continue;
                }
                if (CHANGE_TYPE.contains(call.name()) || call.mayFail()) {
                    changing.add(sent);
                }
                String earlier = type == null ? null : firstTypes.putIfAbsent(sent, type);
                RedisCall first = type == null ? null : firstCalls.putIfAbsent(sent, call);
                if (first != null
                        && earlier != null
                        && !earlier.equals(type)
                        && runTogether(first.node(), call.node())
                        && changing.add(sent)) {
                    findings.warning(
                            node,
                            call.name() + " takes " + sent.label() + " for a " + type + ", and " + first.name()
                                    + " (line "
                                    + subject.script().locate(first.node()).line() + ") for a " + earlier
                                    + ". A key has one type, so one of them fails or destroys the value.");
                }
            }
        }
    }
}
