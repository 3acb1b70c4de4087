package io.github.redisscripts.lua.values;

import io.github.redisscripts.lua.Expression;
import io.github.redisscripts.lua.Expression.BooleanLiteral;
import io.github.redisscripts.lua.Expression.NilLiteral;
import io.github.redisscripts.lua.Expression.StringLiteral;
import io.github.redisscripts.lua.LuaNode;
import io.github.redisscripts.lua.LuaScript;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * The type of each expression of a script. A type contains every value that its expression can have in any run with
 * the given inputs. Where the inference cannot tell, that is {@link Type#UNKNOWN}.
 */
public final class Analysis {

    private final @Nullable Type @Nullable [] byNode;
    private final BitSet expanding;
    private final boolean mayWrite;
    private final boolean mayEndWithoutReturn;

    Analysis(@Nullable Type @Nullable [] byNode, BitSet expanding, boolean mayWrite, boolean mayEndWithoutReturn) {
        this.byNode = byNode;
        this.expanding = expanding;
        this.mayWrite = mayWrite;
        this.mayEndWithoutReturn = mayEndWithoutReturn;
    }

    public static Analysis infer(LuaScript script, Inputs inputs) {
        try {
            return new Inference(script, inputs).run();
        } catch (Undecidable ex) {
            return new Analysis(null, new BitSet(), true, false);
        }
    }

    /**
     * The type of an expression's first value, over all calls of the function that it stands in. It is
     * {@link Type#NEVER} if the expression never runs.
     */
    public Type of(LuaNode expression) {
        if (byNode == null) {
            return expression instanceof Expression written ? constantOf(written) : Type.UNKNOWN;
        }
        Type type = byNode[expression.id()];
        return type == null ? Type.NEVER : type;
    }

    /** As {@link #of}, but an expression that never runs is what its text says: a constant, or unknown. */
    public Type asWritten(Expression expression) {
        Type type = of(expression);
        return type.isNever() ? constantOf(expression) : type;
    }

    /** Whether, at the end of a list, an expression may stand for several values or none. */
    public boolean mayExpand(Expression expression) {
        return (byNode == null || of(expression).isNever()) ? expression.mayExpand() : expanding.get(expression.id());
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

    /** Whether every command that the script can run is known, and neither writes nor is replicated. */
    public boolean writesNothing() {
        return !mayWrite;
    }

    /** Whether a path is seen that reaches the script's end with no {@code return}. */
    public boolean mayEndWithoutReturn() {
        return mayEndWithoutReturn;
    }
}
