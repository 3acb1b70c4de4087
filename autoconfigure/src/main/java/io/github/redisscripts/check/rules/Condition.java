package io.github.redisscripts.check.rules;

import io.github.redisscripts.lua.Kind;
import io.github.redisscripts.lua.LuaScript;
import io.github.redisscripts.lua.Node;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * An expression whose truth Lua tests, other than an {@code and}, an {@code or} or a {@code not}.
 *
 * @param negated whether it stands under a {@code not}
 * @param defaulted whether the test only picks a default, as in {@code local n = x or 0}
 */
record Condition(Node node, boolean negated, boolean defaulted) {

    static List<Condition> in(LuaScript script) {
        Deque<Condition> pending = new ArrayDeque<>();
        for (Kind kind : List.of(Kind.IF, Kind.WHILE, Kind.REPEAT)) {
            for (Node statement : script.all(kind)) {
                for (int i = 0; i < statement.size(); i++) {
                    if (!statement.child(i).is(Kind.BLOCK)) {
                        pending.add(new Condition(statement.child(i), false, false));
                    }
                }
            }
        }
        List<Condition> all = new ArrayList<>();
        Set<Node> seen = new HashSet<>();
        split(pending, seen, all);
        // The rest are tests inside values. Going backwards meets an operator before those inside it.
        List<Node> negations = script.all(Kind.UNARY);
        for (int i = negations.size() - 1; i >= 0; i--) {
            if (negations.get(i).is(Kind.UNARY, "not")) {
                pending.add(new Condition(negations.get(i), false, false));
                split(pending, seen, all);
            }
        }
        List<Node> operations = script.all(Kind.BINARY);
        for (int i = operations.size() - 1; i >= 0; i--) {
            Node operation = operations.get(i);
            if (operation.isLogical()) {
                pending.add(new Condition(
                        operation.child(0), false, operation.text().equals("or")));
                split(pending, seen, all);
            }
        }
        all.sort(Comparator.comparingInt(condition -> condition.node().start()));
        return all;
    }

    private static void split(Deque<Condition> pending, Set<Node> seen, List<Condition> all) {
        while (!pending.isEmpty()) {
            Condition next = pending.remove();
            Node node = next.node();
            if (node.isEquality() || node.isOrdering() || !seen.add(node)) {
                continue;
            }
            if (node.is(Kind.UNARY, "not")) {
                pending.add(new Condition(node.child(0), !next.negated(), false));
            } else if (node.is(Kind.PARENTHESES)) {
                pending.add(new Condition(node.child(0), next.negated(), next.defaulted()));
            } else if (node.isLogical()) {
                // In "a and b or c", a is tested and b is a value.
                pending.add(new Condition(
                        node.child(0),
                        next.negated(),
                        next.defaulted() && node.text().equals("or")));
                pending.add(new Condition(node.child(1), next.negated(), next.defaulted()));
            } else {
                all.add(next);
            }
        }
    }

    /** Whether it is the middle of {@code a and b or c}, where its truth is taken for granted. */
    boolean isChosenValue() {
        return defaulted && node.index() == 1 && node.parent().is(Kind.BINARY, "and");
    }

    /** Whether all that depends on it is one block that runs when it is true. */
    boolean onlyEntersBlock() {
        Node statement = node.statement();
        return !negated && statement.is(Kind.IF) && statement.size() == 2;
    }
}
