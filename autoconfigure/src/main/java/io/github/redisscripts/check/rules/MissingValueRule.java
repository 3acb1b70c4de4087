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
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A reply or an optional argument that may be missing, used as a number or joined to a string with no test. */
final class MissingValueRule implements Rule {

    @Override
    public String id() {
        return "missing-value";
    }

    @Override
    public void check(Subject subject, Findings findings) {
        List<Node> suspects = new ArrayList<>();
        subject.calls().forEach(call -> {
            for (int position = 1; position < call.size(); position++) {
                if (call.operand(position).isNumber() && missingIn(call.argument(position), subject) != null) {
                    suspects.add(call.argument(position));
                }
            }
        });
        Sites sites = subject.sites();
        for (List<Node> operations : List.of(sites.calculations, sites.orderings, sites.concatenations)) {
            for (Node operation : operations) {
                for (int i = 0; i < operation.size(); i++) {
                    if (missingIn(operation.child(i), subject) != null) {
                        suspects.add(operation.child(i));
                    }
                }
            }
        }
        if (!suspects.isEmpty()) {
            report(suspects, subject, findings);
        }
    }

    /** The origin of the value that an operand may lack, or null. */
    private static @Nullable Origin missingIn(Node operand, Subject subject) {
        Type type = subject.typeOf(operand);
        if (type.single() != null || type.isMerged() || (isJoined(operand) && !type.mayBeFalsy())) {
            return null;
        }
        Value missing = type.first(MissingValueRule::isMissing);
        return missing == null ? null : missing.origin();
    }

    private static boolean isJoined(Node operand) {
        return operand.parent().is(Kind.BINARY, "..");
    }

    private static void report(List<Node> suspects, Subject subject, Findings findings) {
        Map<Object, RedisCall> firstOnKey = new HashMap<>();
        for (RedisCall call : subject.calls()) {
            for (Node key : call.keys()) {
                firstOnKey.putIfAbsent(identityOf(key, subject), call);
            }
        }
        Set<Object> seen = new HashSet<>();
        suspects.sort(Comparator.comparingInt(Node::start));
        for (Node operand : suspects) {
            Origin origin = missingIn(operand, subject);
            if (origin == null || !seen.add(origin.subject()) || isTested(operand, subject)) {
                continue;
            }
            if (origin instanceof Sent sent) {
                findings.warning(
                        operand,
                        sent.label() + " is an Optional, and this fails when it is empty. Give it a default: "
                                + (isJoined(operand) ? "value or ''." : "tonumber(value) or 0."));
            } else if (origin instanceof Origin.Replied reply && !mayBeKnownToExist(reply, subject, firstOnKey)) {
                findings.warning(
                        operand,
                        reply.command() + " gives false for a value that is missing, and then this fails. Test the"
                                + " reply, or give it a default: "
                                + (isJoined(operand) ? "reply or ''." : "tonumber(reply) or 0."));
            }
        }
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
