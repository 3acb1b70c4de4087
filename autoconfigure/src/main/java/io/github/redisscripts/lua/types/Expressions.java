package io.github.redisscripts.lua.types;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.lua.Input;
import io.github.redisscripts.lua.Kind;
import io.github.redisscripts.lua.NamedResult;
import io.github.redisscripts.lua.Node;
import io.github.redisscripts.lua.Variable;
import org.jspecify.annotations.Nullable;

/**
 * Gives each expression its type. A chain such as {@code a + b + c} or {@code a.b.c} may be of any length, so the left
 * side of each link is followed with a loop.
 */
final class Expressions {

    private final Inference inference;
    private final Heap heap;
    private final Values varargs;
    private final Conditions conditions;

    Expressions(Inference inference, Values varargs) {
        this.inference = inference;
        this.heap = inference.heap;
        this.varargs = varargs;
        this.conditions = new Conditions(inference, this);
    }

    Branches test(Node condition, Locals state) {
        return conditions.test(condition, state);
    }

    Type evaluate(Node expression, Locals state) {
        Kind kind = expression.kind();
        boolean leaf = kind == Kind.NAME || kind == Kind.STRING || kind == Kind.NUMBER;
        return leaf
                ? inference.record(expression, operand(expression, state))
                : expand(expression, state).get(0);
    }

    /** The values of a node's children from one on, of which the last may stand for any number. */
    Values list(Node parent, int from, Locals state) {
        if (from == parent.size()) {
            return Values.NONE;
        }
        Type[] leading = new Type[parent.size() - 1 - from];
        for (int i = 0; i < leading.length; i++) {
            leading[i] = evaluate(parent.child(from + i), state);
        }
        return expand(parent.child(parent.size() - 1), state).after(leading);
    }

    private Values expand(Node expression, Locals state) {
        inference.descend();
        Node node = expression;
        while (isLink(node) && inference.inputs.result(node) == null) {
            node = node.child(0);
        }
        Values values = node.is(Kind.VARARG) ? varargs : Values.of(operand(node, state));
        Type type = inference.record(node, values);
        while (node != expression) {
            node = node.parent();
            values = link(node, type, state);
            type = inference.record(node, values);
        }
        inference.ascend();
        return values;
    }

    private static boolean isLink(Node node) {
        return switch (node.kind()) {
            case INDEX, CALL, METHOD_CALL -> true;
            case BINARY -> !node.isLogical();
            default -> false;
        };
    }

    private Type operand(Node node, Locals state) {
        return switch (node.kind()) {
            case NIL -> Type.NIL;
            case TRUE -> Type.TRUE;
            case FALSE -> Type.FALSE;
            case NUMBER -> Type.of(Value.number(requireNonNull(node.number())));
            case STRING -> Type.of(Value.bytes(node.text()));
            case NAME -> name(node, state);
            case FUNCTION -> heap.closure(node);
            case TABLE -> table(node, state);
            case INDEX, CALL -> result(requireNonNull(inference.inputs.result(node)), state);
            case PARENTHESES -> evaluate(node.child(0), state);
            case BINARY -> test(node, state).type();
            case UNARY ->
                node.text().equals("not")
                        ? test(node, state).type()
                        : Operators.unary(node, evaluate(node.child(0), state), heap);
            default -> throw new IllegalStateException("Not an expression: " + node.kind());
        };
    }

    private Values link(Node node, Type left, Locals state) {
        return switch (node.kind()) {
            case INDEX -> Values.of(index(node, left, state));
            case CALL -> inference.call(left, list(node, 1, state), node);
            case METHOD_CALL -> {
                Type method = Operators.get(left, Type.of(Value.bytes(node.text())), inference.library);
                yield inference.call(method, list(node, 1, state).after(left.truthy()), node);
            }
            default -> Values.of(Operators.binary(node, left, evaluate(node.child(1), state), heap));
        };
    }

    private Type name(Node name, Locals state) {
        Variable variable = name.variable();
        if (variable == null) {
            return switch (name.text()) {
                case "KEYS" -> inference.keys;
                case "ARGV" -> inference.arguments;
                default -> inference.library.global(name.text());
            };
        }
        if (variable.declaration() == null) {
            if (name.text().equals("arg")) {
                // It holds a function's further arguments, which were not treated as escaping.
                throw new Undecidable();
            }
            return Type.UNKNOWN;
        }
        Type local = variable.isAssignedByClosure() ? null : state.get(Locals.slotOf(variable));
        return local != null ? local : heap.read(variable);
    }

    private Type index(Node index, Type table, Locals state) {
        Value only = table.single();
        String library = only == null ? null : only.builtin();
        if (library != null && index.child(1).is(Kind.STRING)) {
            return inference.library.member(library, index.child(1).text());
        }
        Type key = keyOf(index, state);
        int slot = slotOf(index);
        Type narrowed = slot < 0 ? null : state.get(slot);
        return narrowed != null ? narrowed : Operators.get(table, key, inference.library);
    }

    /** The key of an index, with a name in {@code KEYS} or {@code ARGV} turned into its position. */
    Type keyOf(Node index, Locals state) {
        Integer position = positionOfName(index);
        return position == null ? evaluate(index.child(1), state) : Type.of(Value.number(position));
    }

    private @Nullable Integer positionOfName(Node index) {
        Node table = index.child(0);
        Input input = table.isGlobal("ARGV") ? Input.ARGV : table.isGlobal("KEYS") ? Input.KEYS : null;
        return input != null && index.child(1).is(Kind.STRING)
                ? inference.inputs.position(input, requireNonNull(index.child(1).string()))
                : null;
    }

    /** The slot in which a test of this expression is remembered, or -1 if its value may change unseen. */
    int slotOf(Node expression) {
        Variable variable = expression.variable();
        if (variable != null) {
            return variable.isAssignedByClosure() || variable.declaration() == null ? -1 : Locals.slotOf(variable);
        }
        if (!expression.is(Kind.INDEX) || !expression.child(0).isGlobal("ARGV")) {
            return -1;
        }
        Integer named = positionOfName(expression);
        Double number = expression.child(1).number();
        double position = named != null ? named : number != null ? number : 0;
        Table table = inference.arguments.values().get(0).table();
        boolean fixed = table != null && !table.isModified() && position == Math.rint(position);
        return fixed && position >= 1 && position <= Locals.ARGUMENT_SLOTS ? (int) position - 1 : -1;
    }

    private Type result(NamedResult result, Locals state) {
        if (!result.tuple()) {
            return element(result.elements().get(0), state);
        }
        Table table = heap.constructedAt(result.node());
        for (int i = 0; i < result.elements().size(); i++) {
            table.startWith(i, element(result.elements().get(i), state));
        }
        if (result.elements().get(result.elements().size() - 1) instanceof Node last
                && last.parent().is(Kind.TABLE)) {
            table.startWithRest(expand(last, state).from(1).any());
        }
        return Type.of(Value.of(ValueKind.TABLE, table));
    }

    private Type element(Object element, Locals state) {
        if (element instanceof Node value) {
            Type type = evaluate(value, state);
            Value nil = value.parent().is(Kind.FIELD) ? type.first(any -> any.is(ValueKind.NIL)) : null;
            return nil != null ? type.without(ValueKind.NIL).or(Value.FALSE.from(nil.origin())) : type;
        }
        return Type.of(
                element instanceof Long code
                        ? Value.number(code.doubleValue())
                        : element instanceof String text ? Value.string(text) : Value.FALSE);
    }

    private Type table(Node constructor, Locals state) {
        Table table = heap.constructedAt(constructor);
        Type type = Type.of(Value.of(ValueKind.TABLE, table));
        int index = 0;
        for (int i = 0; i < constructor.size(); i++) {
            Node item = constructor.child(i);
            if (item.is(Kind.FIELD) && item.child(0).is(Kind.STRING)) {
                table.startWith(item.child(0).text(), evaluate(item.child(1), state));
            } else if (item.is(Kind.FIELD)) {
                Operators.put(type, evaluate(item.child(0), state), evaluate(item.child(1), state));
            } else {
                Values values = expand(item, state);
                table.startWith(index++, values.get(0));
                if (i == constructor.size() - 1) {
                    table.startWithRest(values.from(1).any());
                }
            }
        }
        return type;
    }
}
