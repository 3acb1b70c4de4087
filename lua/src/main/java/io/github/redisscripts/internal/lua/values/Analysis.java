package io.github.redisscripts.internal.lua.values;

import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.BooleanLiteral;
import io.github.redisscripts.internal.lua.Expression.NilLiteral;
import io.github.redisscripts.internal.lua.Expression.StringLiteral;
import io.github.redisscripts.internal.lua.LuaNode;
import io.github.redisscripts.internal.lua.LuaScript;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The type of each expression of a script. A type contains every value that its expression can have in any run with
 * the given inputs. Where the inference cannot tell, that is {@link Type#UNKNOWN}.
 */
public final class Analysis {

    /** Null if the inference gave up. */
    private final @Nullable Inference inferred;

    private final @Nullable Activation focus;

    private Analysis(@Nullable Inference inferred, @Nullable Activation focus) {
        this.inferred = inferred;
        this.focus = focus;
    }

    public static Analysis infer(LuaScript script, Inputs inputs) {
        try {
            return new Analysis(new Inference(script, inputs).run(), null);
        } catch (Undecidable ex) {
            return new Analysis(null, null);
        }
    }

    /**
     * The type of an expression's first value, over all calls of the function that it stands in. It is
     * {@link Type#NEVER} if the expression never runs.
     */
    public Type of(LuaNode expression) {
        if (inferred == null) {
            return expression instanceof Expression written ? constantOf(written) : Type.UNKNOWN;
        }
        return (focus != null && expression.enclosingFunction() == focus.function() ? focus.types : inferred.types)
                .getOrDefault(expression, Type.NEVER);
    }

    /** As {@link #of}, but an expression that never runs is what its text says: a constant, or unknown. */
    public Type asWritten(Expression expression) {
        Type type = of(expression);
        return type.isNever() ? constantOf(expression) : type;
    }

    /** Whether, at the end of a list, an expression may stand for several values or none. */
    public boolean mayExpand(Expression expression) {
        if (inferred == null || of(expression).isNever()) {
            return expression.mayExpand();
        }
        return (focus != null && focus.types.containsKey(expression) ? focus.expanding : inferred.expanding)
                .contains(expression);
    }

    static Type constantOf(Expression expression) {
        Double number = expression.number();
        if (number != null) {
            return Type.of(Value.number(number));
        }
        Expression origin = expression.origin();
        if (origin instanceof StringLiteral text) {
            return Type.of(Value.bytes(text.bytes()));
        }
        if (origin instanceof BooleanLiteral flag) {
            return flag.value() ? Type.TRUE : Type.FALSE;
        }
        return origin instanceof NilLiteral ? Type.NIL : Type.UNKNOWN;
    }

    /** False if the inference gave up, as it does for a script that can change what a name means. */
    boolean isComplete() {
        return inferred != null;
    }

    /** Whether every command that the script can run is known, and neither writes nor is replicated. */
    public boolean writesNothing() {
        return inferred != null && !inferred.heap.mayWrite;
    }

    /** Whether a path is seen that reaches the script's end with no {@code return}. */
    public boolean mayEndWithoutReturn() {
        return inferred != null && inferred.end.isReached();
    }

    /** The calls of the script's own functions that were followed. */
    public List<Activation> activations() {
        return inferred == null ? List.of() : inferred.followed;
    }

    /**
     * The same analysis, in which a function's expressions have their types in one call; or in all calls, if the
     * argument is null.
     */
    public Analysis during(@Nullable Activation call) {
        return new Analysis(inferred, call);
    }

    /** The call that {@link #during} chose, or null. */
    public @Nullable Activation focus() {
        return focus;
    }

    /** Whether some expression has a narrower type in this call than in all calls of its function together. */
    public boolean isNarrowerIn(Activation call) {
        return call.types.entrySet().stream().anyMatch(node -> !node.getValue().covers(of(node.getKey())));
    }
}
