package io.github.redisscripts.check.rules;

import io.github.redisscripts.lua.Kind;
import io.github.redisscripts.lua.Node;
import io.github.redisscripts.lua.Uses;
import io.github.redisscripts.lua.types.Origin;
import io.github.redisscripts.lua.types.Type;
import io.github.redisscripts.lua.types.Value;
import io.github.redisscripts.lua.types.ValueKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;

/**
 * Where and how a script looks at each value. A suspect test is no fault if another one makes up for it, as in
 * {@code v == 0 or v == '0'}. A value is known by its origin, or else by the variable that holds it.
 */
final class Guards {

    enum Look {
        /** As a condition, or compared with a boolean. */
        TRUTH,
        /** Compared with nil. */
        NIL,
        /** Compared with anything else, in a way that can go either way. */
        COMPARED,
        /** Compared by order, which counts as {@link #COMPARED} too. */
        ORDERED,
        /** Given to {@code type}. */
        TYPE,
        /** Tested for being empty: by its length, by an element, or against {@code ''}. */
        EMPTY,
        /** Its length is compared, which counts as {@link #EMPTY} too. */
        LENGTH,
        /** Its field {@code ok} or {@code err} is read. */
        STATUS,
        /** Given to {@code unpack}, which counts as {@link #USED} too. */
        UNPACKED,
        /** Computed with, stored, sent or returned. */
        USED
    }

    private static final List<Kind> EXPRESSIONS =
            List.of(Kind.NAME, Kind.INDEX, Kind.CALL, Kind.METHOD_CALL, Kind.BINARY, Kind.PARENTHESES);

    private final Subject subject;
    /** For each value, the offsets at which it meets each {@link Look}, or each constant that it may equal. */
    private final Map<Object, Map<Object, TreeSet<Integer>>> places = new HashMap<>();

    Guards(Subject subject) {
        this.subject = subject;
        for (Kind kind : EXPRESSIONS) {
            for (Node node : subject.script().all(kind)) {
                if (!subject.typeOf(node).isNever()) {
                    classify(node);
                }
            }
        }
    }

    /** Whether the script looks at an expression's value in one of these ways, anywhere. */
    boolean has(Node expression, Look... looks) {
        return hasWithin(subject.script().root(), expression, looks);
    }

    boolean hasWithin(Node region, Node expression, Look... looks) {
        for (Look look : looks) {
            if (find(region, expression, look)) {
                return true;
            }
        }
        return false;
    }

    /** Whether the script looks at it in this way in the same statement, outside that statement's blocks. */
    boolean hasBeside(Node expression, Look look) {
        return findBeside(expression.statement(), expression, look);
    }

    /** Whether it is compared with some spelling of a constant, anywhere. */
    boolean isComparedWith(Node expression, Value constant) {
        return find(subject.script().root(), expression, meaningOf(constant));
    }

    /**
     * Whether a test beside this one compares the value with a spelling of the constant that it can equal. Early exits
     * that follow one another count as one test.
     */
    boolean hasSynonym(Node expression, Value constant) {
        Node statement = expression.statement();
        Node block = statement.parent();
        for (int i = Math.max(0, statement.index() - 1); i <= statement.index() + 1 && i < block.size(); i++) {
            boolean joined = i == statement.index() || (isEarlyExit(statement) && isEarlyExit(block.child(i)));
            if (joined && findBeside(block.child(i), expression, meaningOf(constant))) {
                return true;
            }
        }
        return false;
    }

    private static boolean isEarlyExit(Node statement) {
        return statement.is(Kind.IF) && statement.child(1).endsByLeaving();
    }

    private boolean findBeside(Node statement, Node expression, Object look) {
        if (!find(statement, expression, look)) {
            return false;
        }
        for (int i = 0; i < statement.size(); i++) {
            if (!statement.child(i).is(Kind.BLOCK) && find(statement.child(i), expression, look)) {
                return true;
            }
        }
        return false;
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

    private boolean find(Node region, Node expression, Object look) {
        for (Object value : identitiesOf(expression)) {
            TreeSet<Integer> offsets = places.getOrDefault(value, Map.of()).get(look);
            Integer next = offsets == null ? null : offsets.ceiling(region.start());
            if (next != null && next < region.end()) {
                return true;
            }
        }
        return false;
    }

    private List<Object> identitiesOf(Node expression) {
        List<Object> identities = new ArrayList<>();
        for (Value value : subject.typeOf(expression).values()) {
            Origin origin = value.origin();
            if (origin != null && !origin.equals(Origin.ABSENT) && !identities.contains(origin.subject())) {
                identities.add(origin.subject());
            }
        }
        if (identities.isEmpty() && expression.variable() != null) {
            identities.add(expression.variable());
        }
        return identities;
    }

    private void add(Node node, Object look) {
        for (Object value : identitiesOf(node)) {
            places.computeIfAbsent(value, unused -> new HashMap<>())
                    .computeIfAbsent(look, unused -> new TreeSet<>())
                    .add(node.start());
        }
    }

    private void classify(Node node) {
        Node parent = node.parent();
        if (parent.isEquality()) {
            compared(node, subject.typeOf(parent.child(1 - node.index())));
        } else if (parent.isOrdering()) {
            tested(node, Look.COMPARED);
            add(node, Look.ORDERED);
        } else if (Uses.isCondition(node)) {
            tested(node, Look.TRUTH);
        } else if (parent.is(Kind.UNARY, "#")) {
            measured(node, parent);
        } else if (parent.is(Kind.INDEX) && node.index() == 0) {
            String field = parent.child(1).string();
            add(node, "ok".equals(field) || "err".equals(field) ? Look.STATUS : Look.USED);
        } else if (parent.is(Kind.CALL) || parent.is(Kind.METHOD_CALL)) {
            passed(node, parent);
        } else if (!handsOn(node)) {
            add(node, Look.USED);
        }
    }

    /** Whether the value only moves to a place where it is followed, or is dropped. */
    private static boolean handsOn(Node node) {
        Node parent = node.parent();
        Node target = node.target();
        return parent.isLogical()
                || parent.is(Kind.PARENTHESES)
                || parent.is(Kind.BLOCK)
                || (parent.is(Kind.RETURN) && parent.isInFunction())
                || (target != null && target.variable() != null);
    }

    private void compared(Node node, Type other) {
        Value constant = other.single();
        if (other.is(ValueKind.NIL)) {
            tested(node, Look.NIL);
        } else if (subject.typeOf(node).mayEqual(other)) {
            tested(node, other.is(ValueKind.FALSE) || other.is(ValueKind.TRUE) ? Look.TRUTH : Look.COMPARED);
            if (constant != null && constant.isConstant()) {
                add(node, meaningOf(constant));
            }
        }
        if (constant != null && "".equals(constant.string())) {
            add(node, Look.EMPTY);
        }
    }

    private void tested(Node node, Look look) {
        add(node, look);
        Type type = subject.typeOf(node);
        boolean element =
                type.first(value -> value.origin() instanceof Origin.Replied reply && reply.element() != 0) != null;
        // tonumber('') is nil, so a test of the number is a test for ''.
        boolean converted = look != Look.COMPARED && type.has(ValueKind.NUMBER) && type.has(ValueKind.NIL);
        if (element || converted) {
            add(node, Look.EMPTY);
        }
    }

    private void measured(Node node, Node length) {
        boolean compared = length.parent().isEquality() || length.parent().isOrdering() || length.target() != null;
        add(node, compared ? Look.EMPTY : Look.USED);
        if (compared) {
            add(node, Look.LENGTH);
        }
    }

    private void passed(Node node, Node call) {
        switch (subject.functionOf(call)) {
            case "type" -> tested(node, Look.TYPE);
            case "assert" -> tested(node, Look.TRUTH);
            case "next" -> add(node, Look.EMPTY);
            case "table.getn", "table.maxn", "string.len" -> measured(node, call);
            case "unpack" -> {
                add(node, Look.UNPACKED);
                add(node, Look.USED);
            }
            case "tonumber", "tostring" -> {}
            default -> {
                if (!call.child(0).origin().is(Kind.FUNCTION)) {
                    add(node, Look.USED);
                }
            }
        }
    }
}
