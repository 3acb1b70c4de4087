package io.github.redisscripts.lua.types;

import io.github.redisscripts.lua.Kind;
import io.github.redisscripts.lua.Node;
import java.util.function.Predicate;

/** Works out what a condition shows: after {@code if v then}, for one, {@code v} is neither nil nor false. */
final class Conditions {

    private final Inference inference;
    private final Expressions expressions;

    Conditions(Inference inference, Expressions expressions) {
        this.inference = inference;
        this.expressions = expressions;
    }

    Branches test(Node condition, Locals state) {
        inference.descend();
        Node node = condition;
        while (node.isLogical()) {
            node = node.child(0);
        }
        Branches branches = operand(node, state);
        inference.record(node, branches.type());
        while (node != condition) {
            node = node.parent();
            branches = node.text().equals("and") ? and(branches, node.child(1)) : or(branches, node.child(1));
            inference.record(node, branches.type());
        }
        inference.ascend();
        return branches;
    }

    private Branches and(Branches left, Node second) {
        if (!left.whenTrue().isReached()) {
            return left;
        }
        Branches right = test(second, left.whenTrue());
        return new Branches(
                left.type().falsy().or(right.type()),
                right.whenTrue(),
                left.whenFalse().or(right.whenFalse()));
    }

    private Branches or(Branches left, Node second) {
        if (!left.whenFalse().isReached()) {
            return left;
        }
        Branches right = test(second, left.whenFalse());
        return new Branches(
                left.type().truthy().or(right.type()), left.whenTrue().or(right.whenTrue()), right.whenFalse());
    }

    private Branches operand(Node node, Locals state) {
        if (node.is(Kind.PARENTHESES)) {
            return test(node.child(0), state);
        }
        if (node.is(Kind.UNARY, "not")) {
            return test(node.child(0), state).negated();
        }
        if (node.isEquality()) {
            Branches equal = equality(node.child(0), node.child(1), state);
            return node.text().equals("==") ? equal : equal.negated();
        }
        Type type = expressions.evaluate(node, state);
        int slot = expressions.slotOf(node);
        return slot < 0
                ? Branches.of(type, state, state)
                : Branches.of(type, state.with(slot, type.truthy()), state.with(slot, type.falsy()));
    }

    private Branches equality(Node left, Node right, Locals state) {
        Type first = expressions.evaluate(left, state);
        Type second = expressions.evaluate(right, state);
        Type result = Operators.equality(first, second, inference.heap);
        Value constant = second.single();
        if (constant != null && constant.isConstant()) {
            return narrow(left, first, constant, result, state);
        }
        constant = first.single();
        return constant != null && constant.isConstant()
                ? narrow(right, second, constant, result, state)
                : Branches.of(result, state, state);
    }

    private Branches narrow(Node operand, Type type, Value constant, Type result, Locals state) {
        if (operand.calls("type") && operand.size() == 2 && constant.identity() instanceof String name) {
            return narrowByTypeName(operand.child(1), name, result, state);
        }
        int slot = expressions.slotOf(operand);
        if (slot < 0) {
            return Branches.of(result, state, state);
        }
        return Branches.of(
                result,
                state.with(slot, type.where(constant::mayEqual)),
                state.with(slot, type.where(value -> !value.mustEqual(constant))));
    }

    private Branches narrowByTypeName(Node operand, String name, Type result, Locals state) {
        int slot = expressions.slotOf(operand);
        if (slot < 0) {
            return Branches.of(result, state, state);
        }
        Type type = expressions.evaluate(operand, state);
        Predicate<Value> named = value -> value.kind().luaName().equals(name);
        return Branches.of(
                result,
                state.with(slot, type.where(named.or(value -> value.is(ValueKind.UNKNOWN)))),
                state.with(slot, type.where(named.negate())));
    }
}
