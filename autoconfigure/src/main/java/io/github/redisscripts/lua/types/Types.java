package io.github.redisscripts.lua.types;

import io.github.redisscripts.lua.LuaScript;
import io.github.redisscripts.lua.Node;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * The type of each expression of a script. A type contains every value that its expression can have in any run with
 * the given inputs. Where the inference cannot tell, that is {@link Type#UNKNOWN}.
 */
public final class Types {

    private final @Nullable Type @Nullable [] byNode;
    private final BitSet expanding;
    private final boolean mayWrite;
    private final boolean mayEndWithoutReturn;

    Types(@Nullable Type @Nullable [] byNode, BitSet expanding, boolean mayWrite, boolean mayEndWithoutReturn) {
        this.byNode = byNode;
        this.expanding = expanding;
        this.mayWrite = mayWrite;
        this.mayEndWithoutReturn = mayEndWithoutReturn;
    }

    public static Types infer(LuaScript script, Inputs inputs) {
        try {
            return new Inference(script, inputs).run();
        } catch (Undecidable ex) {
            return new Types(null, new BitSet(), true, false);
        }
    }

    /**
     * The type of an expression's first value, over all calls of the function that it stands in. It is
     * {@link Type#NEVER} if the expression never runs.
     */
    public Type of(Node expression) {
        if (byNode == null) {
            return constantOf(expression);
        }
        Type type = byNode[expression.id()];
        return type == null ? Type.NEVER : type;
    }

    /** As {@link #of}, but an expression that never runs is what its text says: a constant, or unknown. */
    public Type asWritten(Node expression) {
        Type type = of(expression);
        return type.isNever() ? constantOf(expression) : type;
    }

    /** Whether, at the end of a list, an expression may stand for several values or none. */
    public boolean mayExpand(Node expression) {
        return (byNode == null || of(expression).isNever()) ? expression.mayExpand() : expanding.get(expression.id());
    }

    private static Type constantOf(Node expression) {
        Double number = expression.number();
        if (number != null) {
            return Type.of(Value.number(number));
        }
        Node origin = expression.origin();
        return switch (origin.kind()) {
            case STRING -> Type.of(Value.bytes(origin.text()));
            case NIL -> Type.NIL;
            case TRUE -> Type.TRUE;
            case FALSE -> Type.FALSE;
            default -> Type.UNKNOWN;
        };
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
