package io.github.redisscripts.internal.check.rules;

import io.github.redisscripts.internal.check.facts.CommandRun;
import io.github.redisscripts.internal.check.facts.Identity;
import io.github.redisscripts.internal.check.facts.InputOrigin;
import io.github.redisscripts.internal.check.facts.RedisCall;
import io.github.redisscripts.internal.contract.ArgumentShape;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.Call;
import io.github.redisscripts.internal.lua.Expression.Operation;
import io.github.redisscripts.internal.lua.LuaNode;
import io.github.redisscripts.internal.lua.Operator;
import io.github.redisscripts.internal.lua.Statement;
import io.github.redisscripts.internal.lua.Statement.NumericFor;
import io.github.redisscripts.internal.lua.values.Origin;
import io.github.redisscripts.internal.lua.values.Type;
import io.github.redisscripts.internal.lua.values.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A reply or an optional argument that may be missing, used as a number or joined to a string with no test. */
final class MissingValueRule extends Rule {

    private final List<Expression> suspects = new ArrayList<>();

    @Override
    void visitArgument(RedisCall call, int position) {
        if (call.operand(position).isNumber()) {
            needs(call.argument(position));
        }
    }

    @Override
    void visitOperand(Operation operation, Expression operand) {
        if (operation.isArithmetic() || operation.isOrdering() || operation.is(Operator.CONCAT)) {
            needs(operand);
        }
    }

    @Override
    void visitCall(Call call) {
        String function = facts.functionOf(call);
        if (function.startsWith("math.") || function.startsWith("bit.")) {
            call.arguments().forEach(this::needs);
        }
    }

    @Override
    void visitStatement(Statement statement) {
        if (statement instanceof NumericFor loop) {
            loop.header().forEach(this::needs);
        }
    }

    private void needs(Expression operand) {
        if (missingIn(operand) != null) {
            suspects.add(operand);
        }
    }

    /** The origin of the value that an operand may lack, or null. */
    private @Nullable Origin missingIn(Expression operand) {
        Type type = typeOf(operand);
        if (type.single() != null || type.isMerged() || (isJoined(operand) && !type.mayBeFalsy())) {
            return null;
        }
        Value missing = type.first(MissingValueRule::isMissing);
        return missing == null ? null : missing.origin();
    }

    private static boolean isJoined(Expression operand) {
        return operand.parent().is(Operator.CONCAT);
    }

    @Override
    void visitScript() {
        if (suspects.isEmpty()) {
            return;
        }
        Set<LuaNode> ensured = ensuredReads();
        Set<Object> seen = new HashSet<>();
        suspects.sort(Comparator.comparingInt(Expression::start));
        for (Expression operand : suspects) {
            Origin origin = missingIn(operand);
            if (origin == null || !seen.add(origin.group()) || facts.guards().isTested(operand)) {
                continue;
            }
            if (origin instanceof InputOrigin sent) {
                warning(
                        operand,
                        sent.label() + " is an Optional, and this fails when it is empty. Give it a default: "
                                + (isJoined(operand) ? "value or ''." : "tonumber(value) or 0."));
            } else if (origin instanceof Origin.Replied reply
                    && !ensured.contains(reply.call())
                    && facts.commandAt(reply.call()) != null) {
                warning(
                        operand,
                        reply.command() + " gives false for a value that is missing, and then this fails. Test the"
                                + " reply, or give it a default: "
                                + (isJoined(operand) ? "reply or ''." : "tonumber(reply) or 0."));
            }
        }
    }

    private static boolean isMissing(Value value) {
        if (value.origin() instanceof InputOrigin sent) {
            ArgumentShape.Value argument = sent.argument();
            return argument != null && argument.optional() && (value.isFalsy() || "".equals(value.string()));
        }
        return value.isFalsy() && value.origin() instanceof Origin.Replied;
    }

    /** The commands whose key an earlier command has tested or written, so that their value may be known to exist. */
    private Set<LuaNode> ensuredReads() {
        Map<Object, String> firstOnKey = new HashMap<>();
        Set<LuaNode> ensured = new HashSet<>();
        for (CommandRun run : CommandRun.in(facts)) {
            RedisCall call = run.call();
            boolean known = call.keys().isEmpty();
            for (Expression key : call.keys()) {
                String first = firstOnKey.putIfAbsent(Identity.likely(key, run.types()), call.name());
                known |= first != null && !first.equals(call.name());
            }
            if (known) {
                ensured.add(call.node());
            }
        }
        return ensured;
    }
}
