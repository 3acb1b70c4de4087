package io.github.redisscripts.internal.lua;

import io.github.redisscripts.internal.lua.Expression.Name;
import io.github.redisscripts.internal.lua.Statement.Block;
import io.github.redisscripts.internal.lua.Statement.NumericFor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A local, a parameter or a loop variable. */
public final class Variable {

    final String name;
    final Body body;
    private final int slot;

    final List<Expression> uses = new ArrayList<>();

    @Nullable Name declaration;

    @Nullable Expression initializer;

    /** The origin of its initializer, if it is never reassigned. */
    @Nullable Expression origin;

    private boolean reassigned;
    private boolean captured;
    private boolean assignedByClosure;

    Variable(String name, Body body, int slot) {
        this.name = name;
        this.body = body;
        this.slot = slot;
    }

    /** A small number that no other variable has while this variable is in scope. */
    public int slot() {
        return slot;
    }

    /** Null for {@code self} and {@code arg}, which Lua declares by itself. */
    public @Nullable Name declaration() {
        return declaration;
    }

    /** Every mention after the declaration, assignments included. */
    public List<Expression> uses() {
        return Collections.unmodifiableList(uses);
    }

    public boolean isReassigned() {
        return reassigned;
    }

    /** Whether a nested function mentions this variable. */
    public boolean isCaptured() {
        return captured;
    }

    /** Whether a nested function assigns to this variable, so that any call may change it. */
    public boolean isAssignedByClosure() {
        return assignedByClosure;
    }

    /** Whether this variable is declared outside a block, and certainly keeps its value while that block runs. */
    public boolean isFixedDuring(Block block) {
        return declaration != null
                && !block.contains(declaration)
                && uses.stream()
                        .filter(Expression::isAssignedTo)
                        .noneMatch(use -> block.contains(use) || use.owner != block.owner);
    }

    /** The {@code local}, the loop or the function that declares this variable. */
    public @Nullable LuaNode declaredBy() {
        return declaration == null ? null : declaration.parent();
    }

    /** The counting loop whose counter this variable is, unless the script assigns to it. */
    public @Nullable NumericFor countedBy() {
        return !reassigned && declaredBy() instanceof NumericFor loop ? loop : null;
    }

    /**
     * Called once the whole script is parsed, in the order of declaration, so that an alias of an alias is one step.
     */
    void resolve() {
        for (Expression use : uses) {
            reassigned |= use.isAssignedTo();
            captured |= use.owner != body;
            assignedByClosure |= use.owner != body && use.isAssignedTo();
        }
        origin = reassigned || initializer == null ? null : initializer.origin();
    }
}
