package io.github.redisscripts.internal.check.facts;

import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.Binary;
import io.github.redisscripts.internal.lua.Expression.Call;
import io.github.redisscripts.internal.lua.Expression.Index;
import io.github.redisscripts.internal.lua.Expression.Parentheses;
import io.github.redisscripts.internal.lua.Expression.Unary;
import io.github.redisscripts.internal.lua.LuaNode;
import io.github.redisscripts.internal.lua.Operator;
import io.github.redisscripts.internal.lua.Statement;
import io.github.redisscripts.internal.lua.Statement.Block;
import io.github.redisscripts.internal.lua.Statement.CallStatement;
import io.github.redisscripts.internal.lua.Statement.If;
import io.github.redisscripts.internal.lua.Statement.Return;
import io.github.redisscripts.internal.lua.values.Activation;
import io.github.redisscripts.internal.lua.values.Flow;
import io.github.redisscripts.internal.lua.values.Origin;
import io.github.redisscripts.internal.lua.values.Type;
import io.github.redisscripts.internal.lua.values.Value;
import io.github.redisscripts.internal.lua.values.ValueKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where and how a script looks at each value. A suspect test is not a fault if another test covers the case, as in
 * {@code v == 0 or v == '0'}. A value is identified by its origin, or else by the variable that holds it.
 */
public final class Guards {

    private final ScriptFacts facts;

    /** In one call of a function, the guards of the whole script, which stand for the code outside that function. */
    private final @Nullable Guards outer;

    /** For each value, the offsets at which it meets each {@link UseKind}, or each constant that it may equal. */
    private final Map<Object, Map<Object, TreeSet<Integer>>> places = new HashMap<>();

    Guards(ScriptFacts facts, @Nullable Guards outer) {
        this.facts = facts;
        this.outer = outer;
        facts.expressions().forEach(this::classify);
    }

    /** Whether the script looks at an expression's value in one of these ways, anywhere. */
    public boolean has(Expression expression, UseKind... kinds) {
        return hasWithin(facts.script().root(), expression, kinds);
    }

    public boolean hasWithin(LuaNode region, Expression expression, UseKind... kinds) {
        return Stream.of(kinds).anyMatch(kind -> find(region, expression, kind));
    }

    /** Whether the script looks at the value in this way in the same statement, outside that statement's blocks. */
    public boolean hasBeside(Expression expression, UseKind kind) {
        return findBeside(expression.statement(), expression, kind);
    }

    /** Whether the value is compared with some spelling of a constant, anywhere. */
    public boolean isComparedWith(Expression expression, Value constant) {
        return find(facts.script().root(), expression, meaningOf(constant));
    }

    /**
     * Whether a test beside this one compares the value with a spelling of the constant that it can equal. Early exits
     * that follow one another count as one test.
     */
    boolean hasSynonym(Expression expression, Value constant) {
        Statement statement = expression.statement();
        Object meaning = meaningOf(constant);
        List<Statement> before = statement.preceding();
        List<Statement> after = statement.following();
        List<Statement> neighbours = new ArrayList<>(before.subList(Math.max(0, before.size() - 1), before.size()));
        neighbours.addAll(after.subList(0, Math.min(1, after.size())));
        return findBeside(statement, expression, meaning)
                || (isEarlyExit(statement)
                        && neighbours.stream()
                                .anyMatch(other -> isEarlyExit(other) && findBeside(other, expression, meaning)));
    }

    private static boolean isEarlyExit(Statement statement) {
        return statement instanceof If choice && choice.then().endsByLeaving();
    }

    private boolean findBeside(Statement statement, Expression expression, Object kind) {
        return find(statement, expression, kind)
                && statement.children().stream()
                        .anyMatch(part -> !(part instanceof Block) && find(part, expression, kind));
    }

    private static String meaningOf(Value constant) {
        String text = constant.string();
        String meaning = (text != null ? text : constant.toString()).toUpperCase(Locale.ROOT);
        return switch (meaning) {
            case "TRUE", "YES" -> "1";
            case "FALSE", "NO" -> "0";
            default -> meaning;
        };
    }

    private boolean find(LuaNode region, Expression expression, Object kind) {
        Activation call = facts.types().focus();
        for (Object value : identitiesOf(expression)) {
            if (isAt(value, kind, region.start(), region.end())) {
                return true;
            }
            if (outer != null
                    && call != null
                    && (outer.isAt(value, kind, region.start(), call.function().start())
                            || outer.isAt(value, kind, call.function().end(), region.end()))) {
                return true;
            }
        }
        return false;
    }

    private boolean isAt(Object value, Object kind, int from, int to) {
        TreeSet<Integer> offsets = places.getOrDefault(value, Map.of()).get(kind);
        Integer next = offsets == null ? null : offsets.ceiling(from);
        return next != null && next < to;
    }

    private List<Object> identitiesOf(Expression expression) {
        List<Object> identities = new ArrayList<>();
        for (Value value : facts.typeOf(expression).values()) {
            Origin origin = value.origin();
            if (origin != null && !origin.equals(Origin.ABSENT) && !identities.contains(origin.group())) {
                identities.add(origin.group());
            }
        }
        if (identities.isEmpty() && expression.variable() != null) {
            identities.add(expression.variable());
        }
        return identities;
    }

    private void add(Expression node, Object kind) {
        for (Object value : identitiesOf(node)) {
            places.computeIfAbsent(value, unused -> new HashMap<>())
                    .computeIfAbsent(kind, unused -> new TreeSet<>())
                    .add(node.start());
        }
    }

    private void classify(Expression node) {
        LuaNode parent = node.parent();
        if (parent instanceof Binary binary && binary.isEquality()) {
            compared(node, facts.typeOf(binary.other(node)));
        } else if (parent.isOrdering()) {
            tested(node, UseKind.COMPARED);
            add(node, UseKind.ORDERED);
        } else if (node.isCondition()) {
            tested(node, UseKind.TRUTH);
        } else if (parent.is(Operator.LENGTH)) {
            measured(node, (Unary) parent);
        } else if (parent instanceof Index index && index.table() == node) {
            String field = index.key().string();
            add(node, "ok".equals(field) || "err".equals(field) ? UseKind.STATUS : UseKind.USED);
        } else if (parent instanceof Call call) {
            passed(node, call);
        } else if (!handsOn(node)) {
            add(node, UseKind.USED);
        }
    }

    /** Whether the value is only dropped, or passed to a variable or a caller whose uses are classified too. */
    private static boolean handsOn(Expression node) {
        LuaNode parent = node.parent();
        Expression target = node.target();
        return parent.isLogical()
                || parent instanceof Parentheses
                || parent instanceof CallStatement
                || (parent instanceof Return && parent.isInFunction())
                || (target != null && target.variable() != null);
    }

    private void compared(Expression node, Type other) {
        Value constant = other.certain();
        if (other.is(ValueKind.NIL)) {
            tested(node, UseKind.NIL);
        } else if (facts.typeOf(node).mayEqual(other)) {
            tested(node, other.is(ValueKind.FALSE) || other.is(ValueKind.TRUE) ? UseKind.TRUTH : UseKind.COMPARED);
            if (constant.isConstant()) {
                add(node, meaningOf(constant));
                add(node, constant.from(null));
            }
        }
        if ("".equals(constant.string())) {
            add(node, UseKind.EMPTY);
        }
    }

    private void tested(Expression node, UseKind kind) {
        add(node, kind);
        Type type = facts.typeOf(node);
        boolean element =
                type.first(value -> value.origin() instanceof Origin.Replied reply && reply.element() != 0) != null;
        // tonumber('') is nil, so a test of the number is a test for ''.
        boolean converted = kind != UseKind.COMPARED && type.has(ValueKind.NUMBER) && type.has(ValueKind.NIL);
        if (element || converted) {
            add(node, UseKind.EMPTY);
        }
    }

    private void measured(Expression node, Expression length) {
        boolean compared = length.parent().isEquality() || length.parent().isOrdering() || length.target() != null;
        add(node, compared ? UseKind.EMPTY : UseKind.USED);
        if (compared) {
            add(node, UseKind.LENGTH);
        }
    }

    private void passed(Expression node, Call call) {
        switch (facts.functionOf(call)) {
            case "type" -> tested(node, UseKind.TYPE);
            case "assert" -> tested(node, UseKind.TRUTH);
            case "next" -> add(node, UseKind.EMPTY);
            case "table.getn", "table.maxn", "string.len" -> measured(node, call);
            case "unpack" -> {
                add(node, UseKind.UNPACKED);
                add(node, UseKind.USED);
            }
            case "tonumber", "tostring" -> {}
            default -> {
                if (Flow.calleeOf(call) == null) {
                    add(node, UseKind.USED);
                }
            }
        }
    }

    /** Whether the value is compared with exactly this string, anywhere. */
    public boolean isComparedWithText(Expression expression, String text) {
        return find(facts.script().root(), expression, Value.string(text));
    }

    /** Whether the script is prepared for the value to be missing. An absent last argument also shows in #ARGV. */
    public boolean isTested(Expression value) {
        Type type = facts.typeOf(value);
        boolean leftOut = type.first(any -> any.is(ValueKind.NIL) && any.origin() instanceof InputOrigin) != null;
        return (leftOut && facts.arguments.isCounted())
                || has(value, UseKind.TRUTH, UseKind.NIL, UseKind.TYPE, UseKind.EMPTY);
    }
}
