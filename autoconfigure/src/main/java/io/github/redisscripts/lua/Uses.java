package io.github.redisscripts.lua;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Follows a value forward, to the places that may do something with it. */
public final class Uses {

    private Uses() {}

    /**
     * The expressions whose parents consume one of these values. It looks through parentheses, {@code and}, {@code or},
     * locals and the parameters of local functions. An argument of {@code tonumber} is a use, and so are the uses of
     * its result.
     */
    public static List<Node> of(List<Node> values) {
        List<Node> uses = new ArrayList<>();
        Set<Object> seen = new HashSet<>();
        Deque<Node> pending = new ArrayDeque<>(values);
        while (!pending.isEmpty()) {
            Node node = pending.remove();
            if (node.isAssignedTo() || !seen.add(node)) {
                continue;
            }
            Node parent = node.parent();
            Variable holder = holderOf(node);
            if (holder != null) {
                if (seen.add(holder)) {
                    pending.addAll(holder.uses);
                }
            } else if (parent.is(Kind.PARENTHESES) || (parent.isLogical() && node.index() == 1)) {
                pending.add(parent);
            } else {
                uses.add(node);
                if (parent.is(Kind.BINARY, "or") || isConverted(node)) {
                    pending.add(parent);
                }
            }
        }
        return uses;
    }

    /** The uses of all of a function's parameters. */
    public static List<Node> ofParameters(Node function) {
        List<Node> mentions = new ArrayList<>();
        for (Node parameter : function.child(0).children()) {
            mentions.addAll(parameter.variable == null ? List.of() : parameter.variable.uses);
        }
        return of(mentions);
    }

    /** Whether it is the argument of {@code tonumber}. */
    public static boolean isConverted(Node use) {
        return use.index() == 1 && use.parent().calls("tonumber");
    }

    /** Whether Lua asks if it is true. */
    public static boolean isCondition(Node use) {
        Node parent = use.parent();
        return parent.is(Kind.IF)
                || parent.is(Kind.WHILE)
                || parent.is(Kind.REPEAT)
                || parent.is(Kind.UNARY, "not")
                || (parent.isLogical() && use.index() == 0);
    }

    /** The origin of what it is compared with by {@code ==} or {@code ~=}, or null. */
    public static @Nullable Node comparedWith(Node use) {
        Node parent = use.parent();
        return parent.isEquality() ? parent.child(1 - use.index()).origin() : null;
    }

    /** Whether the script is prepared for one of these to be nil: it tests it, or compares it with a constant. */
    public static boolean anyIsTested(List<Node> uses) {
        for (Node use : uses) {
            Node other = comparedWith(use);
            if (isCondition(use) || use.parent().calls("type") || (other != null && other.isConstant())) {
                return true;
            }
        }
        return false;
    }

    private static @Nullable Variable holderOf(Node value) {
        Node target = value.target();
        if (target != null) {
            return target.variable;
        }
        Node call = value.parent();
        if (!call.is(Kind.CALL) || value.index() == 0 || !call.child(0).origin().is(Kind.FUNCTION)) {
            return null;
        }
        Node parameters = call.child(0).origin().child(0);
        return value.index() <= parameters.size() ? parameters.child(value.index() - 1).variable : null;
    }
}
