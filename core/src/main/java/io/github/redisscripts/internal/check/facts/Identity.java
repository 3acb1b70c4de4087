package io.github.redisscripts.internal.check.facts;

import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.Call;
import io.github.redisscripts.internal.lua.Expression.Index;
import io.github.redisscripts.internal.lua.Expression.Name;
import io.github.redisscripts.internal.lua.Expression.Operation;
import io.github.redisscripts.internal.lua.Input;
import io.github.redisscripts.internal.lua.LuaNode;
import io.github.redisscripts.internal.lua.Operator;
import io.github.redisscripts.internal.lua.Variable;
import io.github.redisscripts.internal.lua.values.Activation;
import io.github.redisscripts.internal.lua.values.Analysis;
import io.github.redisscripts.internal.lua.values.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells whether two expressions have the same value, as {@code KEYS.user .. ':cart'} does wherever it is written. */
public final class Identity {
    /**
     * Without a limit, a chain of locals that each concatenate the previous local with itself would take exponential
     * time.
     */
    private static final int MAX_STEPS = 64;

    private final boolean certain;
    private final List<Object> parts = new ArrayList<>();
    private int steps;

    private Identity(boolean certain) {
        this.certain = certain;
    }

    /** The results for two expressions are equal only if their values are equal within one iteration of any loop. */
    public static Object certain(Expression expression, Analysis types) {
        return new Identity(true).add(expression, types).parts;
    }

    /**
     * The results are also equal for two expressions that are written alike, although a variable or a function may have
     * changed in between.
     */
    public static Object likely(Expression expression, Analysis types) {
        return new Identity(false).add(expression, types).parts;
    }

    private Identity add(Expression written, Analysis types) {
        Value value = types.of(written).truthy().certain();
        Expression expression = written.origin();
        Variable variable = expression.variable();
        Activation call = callOf(variable == null ? expression : variable.declaration(), types);
        Expression passed = call == null || variable == null ? null : call.argumentFor(variable);
        if (++steps > MAX_STEPS) {
            parts.add(new Object());
        } else if (value.isConstant()) {
            parts.add(value.toString());
        } else if (value.origin() != null
                && (!certain || (value.origin() instanceof InputOrigin input && !input.isSpread()))) {
            parts.add(value.origin());
        } else if (call != null && passed != null) {
            add(passed, types.during(call.caller()));
        } else if (!addParts(expression, types.during(call))) {
            boolean changes = certain && variable != null && variable.isReassigned();
            Object source = variable != null ? variable : expression;
            parts.add(changes ? new Object() : Arrays.asList(source, call));
        }
        return this;
    }

    /** The call of the node's function, among the calls that lead to the current one; else null. */
    private static @Nullable Activation callOf(@Nullable Expression node, Analysis types) {
        Activation call = types.focus();
        while (node != null && call != null && call.function() != node.enclosingFunction()) {
            call = call.caller();
        }
        return call;
    }

    /** Adds the parts from which a value is built. Returns false if those parts do not determine the value. */
    private boolean addParts(Expression expression, Analysis types) {
        if (expression instanceof Name name && name.variable() == null) {
            parts.add(List.of(name.text()));
            return true;
        }
        if (expression instanceof Call call
                && call.arguments().size() == 1
                && (call.calls("tostring") || call.calls("tonumber"))) {
            add(call.arguments().get(0), types);
            return true;
        }
        boolean pure = expression instanceof Operation
                || expression.calls("string", "format")
                || expression.isMember("string", "format")
                || Input.ofEntry(expression) != null;
        if (!pure && (certain || !(expression instanceof Index || expression instanceof Call))) {
            return false;
        }
        // Joined strings are the same however they are grouped.
        if (!expression.is(Operator.CONCAT)) {
            parts.add(expression instanceof Operation operation ? operation.operator() : expression.getClass());
        }
        for (LuaNode part : expression.children()) {
            add((Expression) part, types);
        }
        return true;
    }
}
