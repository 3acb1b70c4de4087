package io.github.redisscripts.internal.lua.values;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.Binary;
import io.github.redisscripts.internal.lua.Expression.Call;
import io.github.redisscripts.internal.lua.Expression.FunctionCall;
import io.github.redisscripts.internal.lua.Expression.FunctionLiteral;
import io.github.redisscripts.internal.lua.Expression.Index;
import io.github.redisscripts.internal.lua.Expression.MethodCall;
import io.github.redisscripts.internal.lua.Expression.Name;
import io.github.redisscripts.internal.lua.Expression.Operation;
import io.github.redisscripts.internal.lua.Expression.Parentheses;
import io.github.redisscripts.internal.lua.Expression.StringLiteral;
import io.github.redisscripts.internal.lua.Expression.TableConstructor;
import io.github.redisscripts.internal.lua.Expression.Unary;
import io.github.redisscripts.internal.lua.Expression.Vararg;
import io.github.redisscripts.internal.lua.Field;
import io.github.redisscripts.internal.lua.Input;
import io.github.redisscripts.internal.lua.LuaNode;
import io.github.redisscripts.internal.lua.NamedResult;
import io.github.redisscripts.internal.lua.Operator;
import io.github.redisscripts.internal.lua.Variable;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Gives each expression its type. A chain such as {@code a + b + c} or {@code a.b.c} may be of any length, so the left
 * side of each link is followed with a loop.
 */
final class Expressions {

    final Conditions conditions;
    private final Inference inference;
    private final Heap heap;
    private final Values varargs;

    Expressions(Inference inference, Values varargs) {
        this.inference = inference;
        this.heap = inference.heap;
        this.varargs = varargs;
        this.conditions = new Conditions(inference, this);
    }

    Type evaluate(Expression expression, Locals state) {
        return expand(expression, state).get(0);
    }

    /** The values of a list, of which the last may stand for any number. */
    Values list(List<Expression> list, Locals state) {
        if (list.isEmpty()) {
            return Values.NONE;
        }
        Type[] leading = new Type[list.size() - 1];
        for (int i = 0; i < leading.length; i++) {
            leading[i] = evaluate(list.get(i), state);
        }
        return expand(list.get(leading.length), state).after(leading);
    }

    private Values expand(Expression expression, Locals state) {
        inference.depth++;
        Expression node = expression;
        while (isLink(node) && inference.inputs.result(node) == null) {
            node = (Expression) node.children().get(0);
        }
        Values values = node instanceof Vararg ? varargs : Values.of(operand(node, state));
        Type type = inference.record(node, values);
        while (node != expression) {
            node = (Expression) node.parent();
            values = link(node, type, state);
            type = inference.record(node, values);
        }
        inference.depth--;
        return values;
    }

    /** Whether the expression continues a chain that is its first child, as {@code a.b.c} continues {@code a.b}. */
    private static boolean isLink(Expression node) {
        return node instanceof Index || node instanceof Call || (node instanceof Binary && !node.isLogical());
    }

    private Type operand(Expression node, Locals state) {
        if (node instanceof Name name) {
            return name(name, state);
        } else if (node instanceof FunctionLiteral function) {
            return heap.closure(function);
        } else if (node instanceof TableConstructor constructor) {
            return table(constructor, List.of(), constructor.items(), state);
        } else if (node instanceof Index || node instanceof Call) {
            return result(requireNonNull(inference.inputs.result(node)), state);
        } else if (node instanceof Parentheses parentheses) {
            return evaluate(parentheses.inner(), state);
        } else if (node instanceof Unary unary && !unary.is(Operator.NOT)) {
            return Operators.unary(unary, evaluate(unary.operand(), state), heap);
        }
        return node instanceof Operation ? conditions.test(node, state).type() : Analysis.constantOf(node);
    }

    private Values link(Expression node, Type left, Locals state) {
        if (node instanceof Index index) {
            return Values.of(index(index, left, state));
        } else if (node instanceof FunctionCall call) {
            return inference.call(left, list(call.arguments(), state), call);
        } else if (node instanceof MethodCall call) {
            Type method = Operators.get(left, Type.of(Value.bytes(call.method())), inference.builtins);
            return inference.call(method, list(call.arguments(), state).after(left.truthy()), call);
        }
        Binary binary = (Binary) node;
        return Values.of(Operators.binary(binary, left, evaluate(binary.right(), state), heap));
    }

    private Type name(Name name, Locals state) {
        Variable variable = name.variable();
        if (variable == null) {
            return switch (name.text()) {
                case "KEYS" -> inference.keys;
                case "ARGV" -> inference.arguments;
                default -> inference.builtins.global(name.text());
            };
        }
        if (variable.declaration() == null) {
            if (name.text().equals("arg")) {
                // The table holds a function's extra arguments, which were not treated as escaping.
                throw new Undecidable();
            }
            return Type.UNKNOWN;
        }
        Type local = variable.isAssignedByClosure() ? null : state.get(Locals.slotOf(variable));
        return local != null ? local : heap.read(variable);
    }

    private Type index(Index index, Type table, Locals state) {
        Value only = table.single();
        String library = only == null ? null : only.builtin();
        if (library != null && index.key() instanceof StringLiteral member) {
            return inference.builtins.member(library, member.bytes());
        }
        Type key = keyOf(index, state);
        Type narrowed = state.get(slotOf(index));
        return narrowed != null ? narrowed : Operators.get(table, key, inference.builtins);
    }

    /** The key of an index, with a name in {@code KEYS} or {@code ARGV} turned into its position. */
    Type keyOf(Index index, Locals state) {
        Integer position = positionOfName(index);
        return position == null ? evaluate(index.key(), state) : Type.of(Value.number(position));
    }

    private @Nullable Integer positionOfName(Index index) {
        boolean argument = index.table().isGlobal("ARGV");
        if (!argument && !index.table().isGlobal("KEYS")) {
            return null;
        }
        Input input = argument ? Input.ARGV : Input.KEYS;
        String name = index.spelledKey();
        return name != null ? inference.inputs.position(input, name) : null;
    }

    /** The slot in which a test of this expression is remembered, or -1 if its value may change unseen. */
    int slotOf(Expression expression) {
        Variable variable = expression.variable();
        if (variable != null) {
            return variable.isAssignedByClosure() || variable.declaration() == null ? -1 : Locals.slotOf(variable);
        }
        if (!(expression instanceof Index index) || !index.table().isGlobal("ARGV")) {
            return -1;
        }
        Integer named = positionOfName(index);
        double position =
                named != null ? named : Objects.requireNonNullElse(index.key().number(), 0.0);
        Table table = inference.arguments.values().get(0).table();
        boolean fixed = table != null && !table.isModified() && position == Math.rint(position);
        return fixed && position >= 1 && position <= Locals.ARGUMENT_SLOTS ? (int) position - 1 : -1;
    }

    private Type result(NamedResult result, Locals state) {
        List<Type> start = result.start().stream()
                .map(code -> Type.of(
                        code instanceof Long number ? Value.number(number.doubleValue()) : Value.string((String) code)))
                .toList();
        return result.marked() ? table(result.node(), start, result.items(), state) : start.get(0);
    }

    /** A new table that holds the types in {@code start}, and after them the items. */
    private Type table(Expression site, List<Type> start, List<LuaNode> items, Locals state) {
        Table table = heap.constructedAt(site);
        Type type = Type.of(Value.of(ValueKind.TABLE, table));
        int index = 0;
        for (Type element : start) {
            table.startWith(index++, element);
        }
        for (LuaNode item : items) {
            if (item instanceof Field field && field.key() instanceof StringLiteral name) {
                table.startWith(name.bytes(), evaluate(field.value(), state));
            } else if (item instanceof Field field) {
                Operators.put(type, evaluate(field.key(), state), evaluate(field.value(), state));
            } else {
                Values values = expand((Expression) item, state);
                table.startWith(index++, values.get(0));
                if (item == items.get(items.size() - 1)) {
                    table.startWithRest(values.from(1).any());
                }
            }
        }
        return type;
    }
}
