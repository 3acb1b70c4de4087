package io.github.redisscripts.internal.lua;

import io.github.redisscripts.internal.lua.Expression.Name;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The variables in scope while a script is parsed, and the limits that Lua 5.1 sets each function. */
final class Scopes {

    private static final int MAX_LOCALS = 200;
    private static final int MAX_UPVALUES = 60;
    private static final int MAX_REGISTERS = 249;

    /** A function that is being parsed, or the script itself. */
    static final class Function {
        final Body body = new Body();
        final Set<Variable> upvalues = new HashSet<>();
        int firstLocal;
        int temporaries;
        boolean vararg;
    }

    /** Whether the script comes so near to a limit that the rewritten script may exceed the limit. */
    boolean nearLimits;

    final List<Variable> declared = new ArrayList<>();

    private final Source source;
    private final List<Variable> visible = new ArrayList<>();
    private final Deque<Function> functions = new ArrayDeque<>();

    Scopes(Source source) {
        this.source = source;
        enterFunction();
        function().vararg = true;
    }

    /** The innermost function. */
    Function function() {
        return functions.element();
    }

    void enterFunction() {
        functions.push(new Function());
        function().firstLocal = visible.size();
    }

    void leaveFunction() {
        leaveBlock(functions.pop().firstLocal);
    }

    /** Returns the mark that {@link #leaveBlock} takes. */
    int enterBlock() {
        return visible.size();
    }

    void leaveBlock(int mark) {
        visible.subList(mark, visible.size()).clear();
    }

    Variable declare(Name name) throws InvalidLuaException {
        name.local = declare(name.text(), name.start(), name.end());
        name.local.declaration = name;
        return name.local;
    }

    Variable declare(String name, int start, int end) throws InvalidLuaException {
        if (visible.size() - function().firstLocal == MAX_LOCALS) {
            throw source.syntaxError(
                    start, end, "Lua allows 200 local variables at a time. Keep some in a table, or in do ... end.");
        }
        Variable variable = new Variable(name, function().body, visible.size());
        visible.add(variable);
        declared.add(variable);
        nearLimits |= visible.size() > MAX_LOCALS / 2;
        return variable;
    }

    /** Null for a global. */
    @Nullable Variable find(Name name) throws InvalidLuaException {
        for (int i = visible.size() - 1; i >= 0; i--) {
            Variable variable = visible.get(i);
            if (variable.name.equals(name.text())) {
                capture(variable, name);
                variable.uses.add(name);
                return variable;
            }
        }
        return null;
    }

    private void capture(Variable variable, Expression name) throws InvalidLuaException {
        for (Function inner : functions) {
            if (inner.body == variable.body) {
                return;
            }
            nearLimits |= inner.upvalues.size() > MAX_UPVALUES / 2;
            if (inner.upvalues.add(variable) && inner.upvalues.size() > MAX_UPVALUES) {
                throw source.syntaxError(
                        name.start(),
                        name.end(),
                        "Lua lets a function use 60 locals from outside it. Keep some in a table, or pass them in.");
            }
        }
    }

    /**
     * Counts a value of a list, which Lua holds in a register until the list ends. Lua may need a few more registers
     * than are counted here, never fewer.
     */
    Expression hold(Expression value) throws InvalidLuaException {
        nearLimits |= function().temporaries > MAX_REGISTERS / 2;
        if (visible.size() - function().firstLocal + ++function().temporaries > MAX_REGISTERS) {
            throw source.syntaxError(
                    value.start(),
                    value.end(),
                    "Lua holds 249 locals and listed values at a time. Put the values in a table, and unpack it.");
        }
        return value;
    }

    void release(int values) {
        function().temporaries -= values;
    }
}
