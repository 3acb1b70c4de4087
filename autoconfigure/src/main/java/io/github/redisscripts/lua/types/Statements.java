package io.github.redisscripts.lua.types;

import io.github.redisscripts.lua.Kind;
import io.github.redisscripts.lua.Node;
import io.github.redisscripts.lua.Variable;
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

    Values function(Node function, Values passed) {
        Locals end = block(function.child(1), declare(function.child(0), passed, Locals.EMPTY));
        return end.isReached() ? returned.or(Values.NONE) : returned;
    }

    Locals block(Node block, Locals before) {
        return statements(block, before).inScopeOf(before);
    }

    private Locals statements(Node block, Locals before) {
        inference.descend();
        Locals state = before;
        for (int i = 0; i < block.size() && state.isReached(); i++) {
            inference.step();
            state = statement(block.child(i), state);
        }
        inference.ascend();
        return state;
    }

    private Locals statement(Node statement, Locals state) {
        return switch (statement.kind()) {
            case LOCAL -> declare(statement.child(0), expressions.list(statement.child(1), 0, state), state);
            case ASSIGNMENT -> assignment(statement, state);
            case IF -> conditional(statement, state);
            case WHILE, REPEAT, FOR -> loop(statement, state);
            case BLOCK -> block(statement, state);
            case RETURN -> {
                Values values = expressions.list(statement, 0, state);
                inference.record(statement, values.get(0));
                returned = statement.isInFunction() ? returned.or(values) : returned;
                yield Locals.UNREACHED;
            }
            case BREAK -> {
                broken = broken.or(state);
                yield Locals.UNREACHED;
            }
            default -> call(statement, state);
        };
    }

    private Locals call(Node call, Locals state) {
        if (expressions.evaluate(call, state).isNever()) {
            return Locals.UNREACHED;
        }
        return call.calls("assert") && call.size() > 1
                ? expressions.test(call.child(1), state).whenTrue()
                : state;
    }

    private Locals declare(Node declarations, Values values, Locals before) {
        Locals state = before;
        for (int i = 0; i < declarations.size(); i++) {
            state = assign(declarations.child(i), values.get(i), state);
        }
        return state;
    }

    private Locals assignment(Node assignment, Locals before) {
        Node targets = assignment.child(0);
        Values values = expressions.list(assignment.child(1), 0, before);
        Locals state = before;
        // Lua assigns from the right, which shows when one variable is named twice.
        for (int i = targets.size() - 1; i >= 0; i--) {
            Node target = targets.child(i);
            if (target.is(Kind.INDEX)) {
                Type table = expressions.evaluate(target.child(0), before);
                Operators.put(table, expressions.keyOf(target, before), values.get(i));
            } else {
                state = assign(target, values.get(i), state);
            }
        }
        return state;
    }

    private Locals assign(Node name, Type type, Locals state) {
        Variable variable = name.variable();
        if (variable == null && Libraries.isProvided(name.text())) {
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

    private Locals conditional(Node conditional, Locals before) {
        Locals after = Locals.UNREACHED;
        Locals remaining = before;
        int part = 0;
        for (; part + 1 < conditional.size() && remaining.isReached(); part += 2) {
            Branches branches = expressions.test(conditional.child(part), remaining);
            after = after.or(block(conditional.child(part + 1), branches.whenTrue()));
            remaining = branches.whenFalse();
        }
        return after.or(part == conditional.size() - 1 ? block(conditional.child(part), remaining) : remaining);
    }

    private Locals loop(Node loop, Locals before) {
        Values header = loop.is(Kind.FOR) ? expressions.list(loop.child(1), 0, before) : Values.NONE;
        Map<Integer, Type> carried = inference.carriedBy(loop);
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
    private Locals round(Node loop, Values header, Locals start) {
        if (loop.is(Kind.WHILE)) {
            Branches branches = expressions.test(loop.child(0), start);
            broken = branches.whenFalse();
            return block(loop.child(1), branches.whenTrue());
        }
        if (loop.is(Kind.REPEAT)) {
            Locals end = statements(loop.child(0), start);
            if (!end.isReached()) {
                return end;
            }
            Branches branches = expressions.test(loop.child(1), end);
            broken = broken.or(branches.whenTrue());
            return branches.whenFalse();
        }
        broken = start;
        Values variables = loop.text().equals("=") ? counter(header) : next(loop, header);
        return variables.isNever() ? Locals.UNREACHED : block(loop.child(2), declare(loop.child(0), variables, start));
    }

    private static Values counter(Values header) {
        boolean whole = Operators.digitsOf(header.get(0)) == Digits.WHOLE
                && (!header.mayHave(2) || Operators.digitsOf(header.get(2)) == Digits.WHOLE);
        return Values.of(whole ? Type.WHOLE : Type.NUMBER);
    }

    private Values next(Node loop, Values header) {
        // An iterator gets its own first result back, so that is treated as unknown.
        header.get(2).escape();
        Values results = inference.call(header.get(0), Values.of(header.get(1), Type.UNKNOWN), loop);
        results.get(0).escape();
        Type key = results.get(0).without(ValueKind.NIL);
        boolean walksTable = header.get(0).all(Library::walksTable);
        return walksTable
                ? Values.of(key, results.get(1).without(ValueKind.NIL))
                : results.from(1).after(key);
    }

    /** Notes what a round adds to the variables, and says whether it added anything. */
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
