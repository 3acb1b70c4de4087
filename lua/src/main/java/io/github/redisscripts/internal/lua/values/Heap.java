package io.github.redisscripts.internal.lua.values;

import io.github.redisscripts.internal.lua.Bytes;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.FunctionLiteral;
import io.github.redisscripts.internal.lua.LuaNode;
import io.github.redisscripts.internal.lua.Variable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The facts that hold for a whole run of a script: its tables, its functions, and the variables that functions share.
 * Facts are only added. If a fact changes after it was read, the pass is stale, and the inference runs another pass.
 */
public final class Heap {

    int pass;
    boolean stale;
    boolean mayWrite;
    /** Whether an operator may call a function of the script. */
    boolean metatables;

    final List<Closure> escapedClosures = new ArrayList<>();
    /** Tables may nest deeper than Java's stack allows, so the contents of escaped tables wait in a queue. */
    final Deque<Type> escaping = new ArrayDeque<>();

    private final Map<Object, Table> tables = new HashMap<>();
    private final Map<Expression, Closure> closures = new HashMap<>();
    private final Map<Variable, Type> shared = new HashMap<>();
    private final Set<Variable> sharedAndRead = new HashSet<>();

    Heap() {}

    /** A new input table with these elements, any number of {@code rest} after them, and these fields. */
    public Value input(List<Type> elements, Type rest, Map<String, Type> fields) {
        Table table = new Table(this, null, Value.ABSENT);
        for (int i = 0; i < elements.size(); i++) {
            table.startWith(i, elements.get(i));
        }
        table.startWithRest(rest);
        fields.forEach((name, type) -> table.startWith(Bytes.of(name), type));
        return Value.of(ValueKind.TABLE, table);
    }

    /** A new input table with any number of these keys, which are strings. */
    public Value inputMap(Type keys, Type values) {
        Table table = new Table(this, null, Value.ABSENT);
        table.startWithEntries(keys, values);
        return Value.of(ValueKind.TABLE, table);
    }

    Table constructedAt(Expression constructor) {
        return tables.computeIfAbsent(constructor, unused -> new Table(this, constructor, Value.NIL));
    }

    /** One of the tables that a call makes. The role tells them apart. */
    Table returnedBy(LuaNode call, Object role) {
        return tables.computeIfAbsent(List.of(call, role), unused -> new Table(this, call, Value.ABSENT));
    }

    /** A table such as {@code {ok = 'OK'}} that a call makes. */
    Value wrapper(LuaNode call, String field, Type content) {
        Table table = returnedBy(call, field);
        table.startWith(field, content);
        return Value.of(ValueKind.TABLE, table);
    }

    Type closure(FunctionLiteral function) {
        Closure closure = closures.computeIfAbsent(function, unused -> new Closure(function, this));
        return Type.of(Value.of(ValueKind.FUNCTION, closure));
    }

    Type builtin(String name) {
        ValueKind kind = BuiltinNames.isLibrary(name) ? ValueKind.TABLE : ValueKind.FUNCTION;
        return Type.of(Value.of(kind, new Builtin(name, this)));
    }

    /** Every value that a variable ever holds. */
    Type read(Variable variable) {
        sharedAndRead.add(variable);
        Type type = shared.getOrDefault(variable, Type.NEVER);
        return variable.isReassigned() ? type.merged() : type;
    }

    void write(Variable variable, Type type) {
        Type old = shared.getOrDefault(variable, Type.NEVER);
        if (!old.covers(type)) {
            shared.put(variable, old.or(type));
            stale |= sharedAndRead.contains(variable);
        }
    }

    void finishEscapes() {
        while (!escaping.isEmpty()) {
            escaping.remove().escape();
        }
    }

    void startPass() {
        pass++;
        stale = false;
        sharedAndRead.clear();
        closures.values().forEach(closure -> closure.calls = 0);
    }
}
