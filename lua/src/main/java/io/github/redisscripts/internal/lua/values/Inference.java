package io.github.redisscripts.internal.lua.values;

import io.github.redisscripts.internal.lua.Input;
import io.github.redisscripts.internal.lua.LuaNode;
import io.github.redisscripts.internal.lua.LuaScript;
import io.github.redisscripts.internal.lua.Statement.Loop;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Runs a script on types in place of values. It follows both sides of each branch, repeats a loop until its variables
 * stop growing, and enters a local function at each call. It repeats the whole script until the {@link Heap} stops
 * growing.
 */
final class Inference {

    /** The limit on work that keeps the time linear. Real scripts need a small part of it. */
    private static final int STEPS_PER_NODE = 200;
    /** Later calls of one function share one evaluation, with unknown arguments. */
    private static final int MAX_CALLS = 48;
    /** The rules visit each call again, so only this many calls are analyzed separately. */
    private static final int MAX_ACTIVATIONS = 1_000;

    /** Keeps a long chain of calls within Java's stack. */
    private static final int MAX_DEPTH = 120;

    final Heap heap = new Heap();
    final BuiltinTypes builtins;
    final Inputs inputs;
    final Type keys;
    final Type arguments;

    final Map<LuaNode, Type> types = new HashMap<>();
    /** The expressions that may give several values or none. */
    final Set<LuaNode> expanding = new HashSet<>();
    /** What the variables of each loop may hold, by slot, when it starts another round. */
    final Map<Loop, Map<Integer, Type>> carried = new HashMap<>();

    Locals end = Locals.UNREACHED;
    List<Activation> followed = List.of();
    int depth;

    private final LuaScript script;
    private final Map<List<Object>, Activation> activations = new LinkedHashMap<>();
    private @Nullable Activation current;
    private long steps;

    Inference(LuaScript script, Inputs inputs) {
        this.script = script;
        this.inputs = inputs;
        this.steps = (long) STEPS_PER_NODE * (script.all(LuaNode.class).size() + 100);
        this.builtins = new BuiltinTypes(this);
        this.keys = Type.of(inputs.table(Input.KEYS, heap));
        this.arguments = Type.of(inputs.table(Input.ARGV, heap));
    }

    Inference run() {
        heap.metatables = script.globals().containsKey("setmetatable");
        do {
            heap.startPass();
            end = new Statements(this, Values.UNKNOWN).block(script.root(), Locals.EMPTY);
            heap.finishEscapes();
            for (int i = 0; i < heap.escapedClosures.size(); i++) {
                enter(heap.escapedClosures.get(i), Values.UNKNOWN).escape();
                heap.finishEscapes();
            }
        } while (heap.stale);
        followed = activations.values().stream()
                .filter(Activation::isComplete)
                .limit(MAX_ACTIVATIONS)
                .toList();
        return this;
    }

    /** Adds to what is known of a node, and returns the type given. */
    Type record(LuaNode node, Type type) {
        step();
        types.merge(node, type, Type::or);
        if (current != null) {
            current.types.merge(node, type, Type::or);
        }
        return type;
    }

    /** As {@link #record(LuaNode, Type)}, for an expression that may give several values or none. Returns the first. */
    Type record(LuaNode node, Values values) {
        if (values.count() != 1 || values.isOpen()) {
            expanding.add(node);
            if (current != null) {
                current.expanding.add(node);
            }
        }
        return record(node, values.get(0));
    }

    void step() {
        if (--steps < 0) {
            throw new Undecidable();
        }
    }

    Values call(Type callee, Values passed, LuaNode site) {
        Values results = Values.NEVER;
        for (Value function : callee.values()) {
            // A call of nil fails. That matters only if nothing else can be called here.
            if (!function.isFalsy() || callee.truthy().isNever()) {
                results = results.or(call(function, passed, site));
            }
        }
        return results;
    }

    private Values call(Value function, Values passed, LuaNode site) {
        if (depth < MAX_DEPTH && function.identity() instanceof Builtin builtin && function.is(ValueKind.FUNCTION)) {
            depth++;
            Values results = builtins.call(builtin.name(), passed, site);
            depth--;
            return results;
        }
        if (depth < MAX_DEPTH
                && function.identity() instanceof Closure closure
                && !closure.running
                && closure.calls++ < MAX_CALLS) {
            Activation caller = current;
            current = activations.computeIfAbsent(
                    Arrays.asList(caller, site, closure), unused -> new Activation(caller, site, closure));
            Values results = enter(closure, passed);
            current = caller;
            return results;
        }
        function.escape();
        passed.escape();
        return Values.UNKNOWN;
    }

    private Values enter(Closure closure, Values passed) {
        Values named = passed;
        if (closure.node.takesSelf()) {
            // The hidden parameter self is not followed.
            passed.get(0).escape();
            named = passed.from(1);
        }
        closure.running = true;
        Values results =
                new Statements(this, named.from(closure.node.parameters().size())).function(closure.node, named);
        closure.running = false;
        return results;
    }
}
