package io.github.redisscripts.check.rules;

import io.github.redisscripts.check.RedisCall;
import io.github.redisscripts.check.Sent;
import io.github.redisscripts.check.rules.Guards.Look;
import io.github.redisscripts.contract.ArgumentShape;
import io.github.redisscripts.lua.Kind;
import io.github.redisscripts.lua.Node;
import io.github.redisscripts.lua.Variable;
import io.github.redisscripts.lua.types.Origin;
import io.github.redisscripts.lua.types.Type;
import io.github.redisscripts.lua.types.Value;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A reply or an optional argument that may be missing, used as a number or joined to a string with no test or default. */
final class MissingValueRule implements Rule {

    @Override
    public String id() {
        return "missing-value";
    }

    @Override
    public void check(Subject subject, Findings findings) {
        Set<Object> reported = new HashSet<>();
        Map<Object, RedisCall> firstOnKey = new HashMap<>();
        for (RedisCall call : subject.calls()) {
            for (Node key : call.keys()) {
                firstOnKey.putIfAbsent(identityOf(key, subject), call);
            }
            for (int position = 1; position < call.size(); position++) {
                if (call.operand(position).isNumber()) {
                    check(call.argument(position), subject, firstOnKey, reported, findings);
                }
            }
        }
        for (Kind kind : List.of(Kind.BINARY, Kind.UNARY)) {
            for (Node operation : subject.script().all(kind)) {
                for (int i = 0; i < operation.size() && needsValues(operation); i++) {
                    check(operation.child(i), subject, firstOnKey, reported, findings);
                }
            }
        }
    }

    private static boolean needsValues(Node operation) {
        return operation.isArithmetic() || operation.isOrdering() || operation.is(Kind.BINARY, "..");
    }

    private static void check(
            Node operand, Subject subject, Map<Object, RedisCall> firstOnKey, Set<Object> reported, Findings findings) {
        Type type = subject.typeOf(operand);
        Value missing = type.values().size() < 2 || type.isMerged() ? null : type.first(MissingValueRule::isMissing);
        Origin origin = missing == null ? null : missing.origin();
        if (missing == null || origin == null || reported.contains(origin.subject()) || isTested(operand, subject)) {
            return;
        }
        boolean joined = operand.parent().is(Kind.BINARY, "..");
        if (joined && !type.mayBeFalsy()) {
            return;
        }
        if (origin instanceof Sent sent) {
            findings.warning(
                    operand,
                    sent.label() + " is an Optional, and this fails when it is empty. Give it a default: "
                            + (joined ? "value or ''." : "tonumber(value) or 0."));
        } else if (origin instanceof Origin.Replied reply && !mayBeKnownToExist(reply, subject, firstOnKey)) {
            findings.warning(
                    operand,
                    reply.command() + " gives false for a value that is missing, and then this fails. Test the reply,"
                            + " or give it a default: " + (joined ? "reply or ''." : "tonumber(reply) or 0."));
        }
        reported.add(origin.subject());
    }

    private static boolean isMissing(Value value) {
        if (value.origin() instanceof Sent sent) {
            ArgumentShape.Value argument = sent.argument();
            return argument != null && argument.optional() && (value.isFalsy() || "".equals(value.string()));
        }
        return value.isFalsy() && value.origin() instanceof Origin.Replied;
    }

    static boolean isTested(Node operand, Subject subject) {
        return subject.guards().has(operand, Look.TRUTH, Look.NIL, Look.TYPE, Look.EMPTY);
    }

    /** An earlier command on the key, such as {@code EXISTS} or a write, may have made sure of the value. */
    private static boolean mayBeKnownToExist(Origin.Replied reply, Subject subject, Map<Object, RedisCall> firstOnKey) {
        RedisCall call = subject.callAt(reply.call());
        if (call == null || call.keys().isEmpty()) {
            return true;
        }
        RedisCall first = firstOnKey.get(identityOf(call.keys().get(0), subject));
        return first != null && !first.name().equals(call.name());
    }

    private static Object identityOf(Node key, Subject subject) {
        Value value = subject.typeOf(key).truthy().single();
        if (value != null && (value.origin() != null || value.isConstant())) {
            return value;
        }
        Variable variable = key.variable();
        return variable != null ? variable : key;
    }
}
