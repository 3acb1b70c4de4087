package io.github.redisscripts.internal.lua.values;

import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.Call;
import io.github.redisscripts.internal.lua.Expression.FunctionLiteral;
import io.github.redisscripts.internal.lua.Expression.Index;
import io.github.redisscripts.internal.lua.Expression.Name;
import io.github.redisscripts.internal.lua.Statement;
import io.github.redisscripts.internal.lua.Statement.Assignment;
import io.github.redisscripts.internal.lua.Statement.Block;
import io.github.redisscripts.internal.lua.Statement.Branch;
import io.github.redisscripts.internal.lua.Statement.CallStatement;
import io.github.redisscripts.internal.lua.Statement.For;
import io.github.redisscripts.internal.lua.Statement.If;
import io.github.redisscripts.internal.lua.Statement.Local;
import io.github.redisscripts.internal.lua.Statement.Loop;
import io.github.redisscripts.internal.lua.Statement.NumericFor;
import io.github.redisscripts.internal.lua.Statement.Repeat;
import io.github.redisscripts.internal.lua.Statement.Return;
import io.github.redisscripts.internal.lua.Statement.While;
import io.github.redisscripts.internal.lua.Variable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Follows the statements of one call of a function, or of the script itself. */
final class Statements {

    private final Inference inference;
    private final Heap heap;
    private final Expressions expressions;

    private Values returned = Values.NEVER;
    /** The states at the breaks of the innermost loop. */
    private Locals broken = Locals.UNREACHED;

    Statements(Inference inference, Values varargs) {
        this.inference = inference;
        this.heap = inference.heap;
        this.expressions = new Expressions(inference, varargs);
    }

    Values function(FunctionLiteral function, Values passed) {
        Locals end = block(function.body(), declare(function.parameters(), passed, Locals.EMPTY));
        return end.isReached() ? returned.or(Values.NONE) : returned;
    }

    Locals block(Block block, Locals before) {
        return statements(block, before).inScopeOf(before);
    }

    private Locals statements(Block block, Locals before) {
        inference.depth++;
        Locals state = before;
        for (int i = 0; i < block.statements().size() && state.isReached(); i++) {
            inference.step();
            state = statement(block.statements().get(i), state);
        }
        inference.depth--;
        return state;
    }

    private Locals statement(Statement statement, Locals state) {
        if (statement instanceof Local local) {
            return declare(local.targets(), expressions.list(local.values(), state), state);
        } else if (statement instanceof CallStatement call) {
            return call(call.call(), state);
        } else if (statement instanceof Assignment assignment) {
            return assignment(assignment, state);
        } else if (statement instanceof If conditional) {
            return conditional(conditional, state);
        } else if (statement instanceof Loop loop) {
            return loop(loop, state);
        } else if (statement instanceof Block block) {
            return block(block, state);
        } else if (statement instanceof Return exit) {
            Values values = expressions.list(exit.values(), state);
            inference.record(exit, values.get(0));
            returned = exit.isInFunction() ? returned.or(values) : returned;
        } else {
            broken = broken.or(state);
        }
        return Locals.UNREACHED;
    }

    private Locals call(Call call, Locals state) {
        if (expressions.evaluate(call, state).isNever()) {
            return Locals.UNREACHED;
        }
        return call.calls("assert") && !call.arguments().isEmpty()
                ? expressions.conditions.test(call.arguments().get(0), state).whenTrue()
                : state;
    }

    private Locals declare(List<? extends Expression> declarations, Values values, Locals before) {
        Locals state = before;
        for (int i = 0; i < declarations.size(); i++) {
            state = assign((Name) declarations.get(i), values.get(i), state);
        }
        return state;
    }

    private Locals assignment(Assignment assignment, Locals before) {
        Values values = expressions.list(assignment.values(), before);
        Locals state = before;
        // Lua assigns from the right, which shows when one variable is named twice.
        for (int i = assignment.targets().size() - 1; i >= 0; i--) {
            Expression target = assignment.targets().get(i);
            if (target instanceof Index index) {
                Type table = expressions.evaluate(index.table(), before);
                Operators.put(table, expressions.keyOf(index, before), values.get(i));
            } else {
                state = assign((Name) target, values.get(i), state);
            }
        }
        return state;
    }

    private Locals assign(Name name, Type type, Locals state) {
        Variable variable = name.variable();
        if (variable == null && BuiltinNames.globals().contains(name.text())) {
            throw new Undecidable();
        }
        if (variable == null || variable.declaration() == null) {
            type.escape();
            return state;
        }
        if (variable.isCaptured()) {
            heap.write(variable, type);
        }
        return variable.isAssignedByClosure() ? state : state.with(Locals.slotOf(variable), type);
    }

    private Locals conditional(If conditional, Locals before) {
        Locals after = Locals.UNREACHED;
        Locals remaining = before;
        for (Branch branch : conditional.branches()) {
            if (remaining.isReached()) {
                Branches branches = expressions.conditions.test(branch.condition(), remaining);
                after = after.or(block(branch.body(), branches.whenTrue()));
                remaining = branches.whenFalse();
            }
        }
        Block otherwise = conditional.otherwise();
        return after.or(otherwise == null ? remaining : block(otherwise, remaining));
    }

    private Locals loop(Loop loop, Locals before) {
        Values header = loop instanceof For counting ? expressions.list(counting.header(), before) : Values.NONE;
        Map<Integer, Type> carried = inference.carried.computeIfAbsent(loop, unused -> new HashMap<>());
        Locals outer = broken;
        Locals start;
        Locals end;
        do {
            start = before;
            for (Map.Entry<Integer, Type> variable : carried.entrySet()) {
                Type first = before.get(variable.getKey());
                start = first == null ? start : start.with(variable.getKey(), first.or(variable.getValue()));
            }
            broken = Locals.UNREACHED;
            end = round(loop, header, start);
        } while (carry(start, end, carried));
        Locals after = broken.inScopeOf(before);
        broken = outer;
        return after;
    }

    /** Returns the state in which the next round starts, and adds the state in which the loop ends to the breaks. */
    private Locals round(Loop loop, Values header, Locals start) {
        if (loop instanceof While guarded) {
            Branches branches = expressions.conditions.test(guarded.condition(), start);
            broken = branches.whenFalse();
            return block(loop.body(), branches.whenTrue());
        }
        if (loop instanceof Repeat repeat) {
            Locals end = statements(loop.body(), start);
            if (!end.isReached()) {
                return end;
            }
            Branches branches = expressions.conditions.test(repeat.condition(), end);
            broken = broken.or(branches.whenTrue());
            return branches.whenFalse();
        }
        broken = start;
        Values variables = loop instanceof NumericFor ? counter(header) : next(loop, header);
        return variables.isNever()
                ? Locals.UNREACHED
                : block(loop.body(), declare(((For) loop).variables(), variables, start));
    }

    private static Values counter(Values header) {
        boolean whole = Operators.digitsOf(header.get(0)) == Digits.WHOLE
                && (!header.mayHave(2) || Operators.digitsOf(header.get(2)) == Digits.WHOLE);
        return Values.of(whole ? Type.WHOLE : Type.NUMBER);
    }

    private Values next(Loop loop, Values header) {
        // Lua passes an iterator's first result back to the iterator, so that result is treated as unknown.
        header.get(2).escape();
        Values results = inference.call(header.get(0), Values.of(header.get(1), Type.UNKNOWN), loop);
        results.get(0).escape();
        Type key = results.get(0).without(ValueKind.NIL);
        return header.get(0).all(BuiltinTypes::walksTable)
                ? Values.of(key, results.get(1).without(ValueKind.NIL))
                : results.from(1).after(key);
    }

    /** Records the types that an iteration adds to the variables, and returns whether any were added. */
    private static boolean carry(Locals start, Locals end, Map<Integer, Type> carried) {
        boolean grew = false;
        for (int slot = 0; slot < start.size(); slot++) {
            Type first = start.get(slot);
            Type last = end.get(slot);
            if (first != null && last != null && !first.covers(last)) {
                carried.merge(slot, last, Type::or);
                grew = true;
            }
        }
        return grew;
    }
}
