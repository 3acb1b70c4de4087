package io.github.redisscripts.check.rules;

import io.github.redisscripts.check.Findings;
import io.github.redisscripts.check.InputOrigin;
import io.github.redisscripts.check.RedisCall;
import io.github.redisscripts.check.Rule;
import io.github.redisscripts.check.facts.Subject;
import io.github.redisscripts.check.facts.Wording;
import io.github.redisscripts.lua.Expression;
import io.github.redisscripts.lua.Expression.Call;
import io.github.redisscripts.lua.Expression.FunctionCall;
import io.github.redisscripts.lua.Expression.Index;
import io.github.redisscripts.lua.Expression.Operation;
import io.github.redisscripts.lua.Operator;
import io.github.redisscripts.lua.values.Digits;
import io.github.redisscripts.lua.values.Type;
import io.github.redisscripts.lua.values.Value;
import io.github.redisscripts.lua.values.ValueKind;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** An operand that its operator or function cannot take, and a key that is used as two types. */
public final class WrongTypeRule extends Rule {

    private static final Set<String> TAKE_TABLE =
            Set.of("ipairs", "pairs", "next", "unpack", "table.concat", "table.insert", "table.remove", "table.sort");
    private static final Set<String> CHANGE_TYPE = Set.of("TYPE", "DEL", "UNLINK", "RENAME", "RENAMENX", "GETDEL");

    public WrongTypeRule(Subject subject, Findings findings) {
        super(subject, findings);
    }

    @Override
    protected void visitOperation(Operation operation) {
        for (Expression operand : operation.operands()) {
            checkOperand(operation, operand);
        }
    }

    @Override
    protected void visitIndex(Index index) {
        if (isOnly(typeOf(index.table()), ValueKind.NUMBER, ValueKind.TRUE)) {
            report(index.table(), "has no fields or elements");
        }
    }

    private void checkOperand(Expression operation, Expression operand) {
        Type type = typeOf(operand);
        if (operation.isArithmetic() && isNoNumber(type)) {
            report(operand, "Lua cannot calculate with");
        } else if (operation.is(Operator.CONCAT) && isOnly(type, ValueKind.TABLE, ValueKind.TRUE)) {
            report(operand, "Lua cannot join to a string");
        } else if (operation.is(Operator.LENGTH) && isOnly(type, ValueKind.NUMBER, ValueKind.TRUE)) {
            report(operand, "has no length");
        }
    }

    @Override
    protected void visitCall(Call any) {
        if (!(any instanceof FunctionCall call)) {
            return;
        }
        if (isOnly(typeOf(call.function()), ValueKind.NUMBER, ValueKind.STRING)) {
            report(call.function(), "cannot be called");
        }
        String function = call.arguments().isEmpty() ? "" : subject.functionOf(call);
        if (function.isEmpty()) {
            return;
        }
        Expression first = call.arguments().get(0);
        Type type = typeOf(first);
        if (TAKE_TABLE.contains(function) && isOnly(type, ValueKind.STRING, ValueKind.NUMBER)) {
            report(first, function + " cannot take: it needs a table");
        } else if (function.equals("tonumber")
                && isOnly(type, ValueKind.TABLE, ValueKind.TABLE)
                && !first.isParameter()) {
            report(first, "tonumber always turns into nil");
        } else if (function.startsWith("math.") && isNoNumber(type)) {
            report(first, function + " cannot take: it needs a number");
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

    private void report(Expression operand, String fault) {
        Type type = typeOf(operand);
        String remedy;
        if (type.has(ValueKind.TABLE)) {
            remedy = "Take one of its elements or fields.";
        } else if (operand.parent().is(Operator.PLUS) && type.has(ValueKind.STRING)) {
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
    private static boolean runTogether(Expression first, Expression second) {
        return first.block().contains(second)
                || (second.block().contains(first) && !first.block().endsByLeaving() && !first.isInFunction());
    }

    @Override
    protected void visitScript() {
        Map<InputOrigin, RedisCall> firstCalls = new HashMap<>();
        Map<InputOrigin, String> firstTypes = new HashMap<>();
        Set<InputOrigin> changing = new HashSet<>();
        for (RedisCall call : subject.calls()) {
            for (Expression node : call.keys()) {
                Value key = typeOf(node).single();
                String type = call.operand(node.argumentIndex()).keyType();
                if (key == null || !(key.origin() instanceof InputOrigin sent) || sent.isSpread()) {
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
