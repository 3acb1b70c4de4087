package io.github.redisscripts.internal.lua.values;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.Binary;
import io.github.redisscripts.internal.lua.Expression.FunctionCall;
import io.github.redisscripts.internal.lua.Expression.FunctionLiteral;
import io.github.redisscripts.internal.lua.Expression.Index;
import io.github.redisscripts.internal.lua.Expression.Parentheses;
import io.github.redisscripts.internal.lua.LuaNode;
import io.github.redisscripts.internal.lua.LuaScript;
import io.github.redisscripts.internal.lua.Operator;
import io.github.redisscripts.internal.lua.Statement.For;
import io.github.redisscripts.internal.lua.Statement.Return;
import io.github.redisscripts.internal.lua.Variable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where a script's values go, as far as its text shows: through parentheses, {@code and}, {@code or}, locals and local
 * functions. It needs no Java types and always has an answer, so it can decide what is sent and how a reply is read. An
 * {@link Analysis} cannot decide these things, because it gives up on complex scripts.
 */
public final class Flow {
    private Flow() {}

    /**
     * The expressions whose parents consume one of these values. An argument of {@code tonumber} is a use, and so are
     * the uses of its result.
     */
    public static List<Expression> usesOf(List<? extends Expression> values) {
        List<Expression> uses = new ArrayList<>();
        Set<Object> seen = new HashSet<>();
        Deque<Expression> pending = new ArrayDeque<>(values);
        while (!pending.isEmpty()) {
            Expression node = pending.remove();
            if (node.isAssignedTo() || !seen.add(node)) {
                continue;
            }
            Variable holder = holderOf(node);
            if (holder != null) {
                pending.addAll(seen.add(holder) ? holder.uses() : List.of());
                continue;
            }
            boolean handedOn = node.parent() instanceof Expression outer
                    && alternativesOf(outer).contains(node);
            if (!handedOn || node.isCondition()) {
                uses.add(node);
            }
            if (handedOn || node.isFirstArgumentOf("tonumber")) {
                pending.add((Expression) node.parent());
            }
        }
        return uses;
    }

    /** The operands whose value an expression may give. The left side of an {@code and} only gives nil or false. */
    static List<Expression> alternativesOf(Expression expression) {
        if (expression instanceof Binary binary && binary.isLogical()) {
            return binary.is(Operator.OR) ? binary.operands() : List.of(binary.right());
        }
        return expression instanceof Parentheses parentheses ? List.of(parentheses.inner()) : List.of();
    }

    /** The local or parameter that takes the value. */
    private static @Nullable Variable holderOf(Expression value) {
        Expression target = value.target();
        if (target != null) {
            return target.variable();
        }
        FunctionLiteral function = calleeOf(value.parent());
        int index = value.argumentIndex();
        return function != null && index >= 0 && index < function.parameters().size()
                ? function.parameters().get(index).variable()
                : null;
    }

    /** The function of the script's own that a node certainly calls, or null. */
    public static @Nullable FunctionLiteral calleeOf(LuaNode node) {
        return node instanceof FunctionCall call && call.function().origin() instanceof FunctionLiteral function
                ? function
                : null;
    }

    /**
     * Whether the script is prepared for one of these values to be nil: the script tests the value, or compares it with
     * a constant.
     */
    public static boolean isTested(List<? extends Expression> values) {
        return usesOf(values).stream().anyMatch(Flow::isTest);
    }

    public static boolean isTest(Expression use) {
        Expression other = use.comparedWith();
        return use.isCondition() || use.parent().calls("type") || (other != null && other.isConstant());
    }

    /** The places that take a field from one of these tables. */
    public static List<Expression> fieldsOf(List<Expression> tables, String name) {
        return usesOf(tables).stream()
                .map(Expression::indexedBy)
                .filter(index -> index != null && name.equals(index.key().string()))
                .map(Expression.class::cast)
                .toList();
    }

    /** The places that take an element from one of these arrays: by index, in a loop, or with a library function. */
    public static List<Expression> elementsOf(List<Expression> arrays) {
        List<Expression> elements = new ArrayList<>();
        for (Expression use : usesOf(arrays)) {
            Index index = use.indexedBy();
            if (index != null && index.key().string() == null) {
                elements.add(index);
            } else if (use.argumentIndex() == 0 && use.parent() instanceof FunctionCall call) {
                if (call.calls("unpack") || call.calls("table", "remove")) {
                    elements.add(call);
                } else if ((call.calls("ipairs") || call.calls("pairs"))
                        && call.parent() instanceof For loop
                        && loop.variables().size() > 1) {
                    elements.addAll(
                            requireNonNull(loop.variables().get(1).variable()).uses());
                }
            }
        }
        return elements;
    }

    /**
     * What each call passes, if this is a parameter that is never reassigned, of a local function that is only ever
     * called. Otherwise empty.
     */
    public static List<Expression> argumentsFor(Variable parameter) {
        if (parameter.isReassigned() || !(parameter.declaredBy() instanceof FunctionLiteral function)) {
            return List.of();
        }
        Expression target = function.target();
        Variable name = target == null ? null : target.variable();
        List<Expression> arguments = new ArrayList<>();
        for (Expression use : name == null ? List.<Expression>of() : name.uses()) {
            FunctionCall call = use.calledBy();
            Expression argument =
                    call == null ? null : call.argument(function.parameters().indexOf(parameter.declaration()));
            if (argument == null) {
                return List.of();
            }
            arguments.add(argument);
        }
        return arguments;
    }

    /** The expressions whose values the script may return. It looks into a local function whose result is returned. */
    public static List<ReturnSite> returnsOf(LuaScript script) {
        Map<@Nullable FunctionLiteral, List<Expression>> returned = new HashMap<>();
        for (Return exit : script.all(Return.class)) {
            if (exit.value() != null) {
                returned.computeIfAbsent(exit.enclosingFunction(), unused -> new ArrayList<>())
                        .add(exit.value());
            }
        }
        List<ReturnSite> sites = new ArrayList<>();
        Set<FunctionLiteral> followed = new HashSet<>();
        Deque<ReturnSite> pending = new ArrayDeque<>();
        for (Expression value : returned.getOrDefault(null, List.of())) {
            pending.add(new ReturnSite(value, (Return) value.parent(), false));
            while (!pending.isEmpty()) {
                ReturnSite next = pending.remove();
                FunctionLiteral function = calleeOf(next.written());
                List<Expression> sources = alternativesOf(next.written());
                if (function != null && followed.add(function)) {
                    sources = returned.getOrDefault(function, List.of());
                } else if (function == null && sources.isEmpty()) {
                    sites.add(next);
                }
                for (Expression source : sources) {
                    pending.add(new ReturnSite(source, next.exit(), next.onlyIfTrue() || source.isCondition()));
                }
            }
        }
        return sites;
    }
}
