package io.github.redisscripts.lua;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A local, a parameter or a loop variable. */
public final class Variable {

    final String name;
    /** How many functions lie around its declaration. */
    final int depth;

    final Body body;
    private final int slot;

    final List<Node> uses = new ArrayList<>();

    @Nullable Node declaration;

    @Nullable Node initializer;

    private boolean reassigned;
    private boolean captured;
    private boolean assignedByClosure;
    private @Nullable Node origin;

    Variable(String name, int depth, Body body, int slot) {
        this.name = name;
        this.depth = depth;
        this.body = body;
        this.slot = slot;
    }

    /** A small number that no other variable has while this one is in scope. */
    public int slot() {
        return slot;
    }

    /** Null for {@code self} and {@code arg}, which Lua declares by itself. */
    public @Nullable Node declaration() {
        return declaration;
    }

    /** Every mention after the declaration, assignments included. */
    public List<Node> uses() {
        return Collections.unmodifiableList(uses);
    }

    public boolean isReassigned() {
        return reassigned;
    }

    /** Whether a function inside its own mentions it. */
    public boolean isCaptured() {
        return captured;
    }

    /** Whether a function inside its own assigns to it, so that any call may change it. */
    public boolean isAssignedByClosure() {
        return assignedByClosure;
    }

    /** Whether it is declared outside a block, and certainly keeps its value while that block runs. */
    public boolean isFixedDuring(Node block) {
        for (Node use : uses) {
            if (use.isAssignedTo() && (block.contains(use) || use.body != block.body)) {
                return false;
            }
        }
        return declaration != null && !block.contains(declaration);
    }

    /**
     * What each call passes, if this is a parameter that is never reassigned, of a local function that is only ever
     * called. Otherwise empty.
     */
    public List<Node> arguments() {
        if (reassigned || declaration == null || !declaration.parent().parent().is(Kind.FUNCTION)) {
            return List.of();
        }
        Node name = declaration.parent().parent().target();
        if (name == null || name.variable == null || name.variable.reassigned) {
            return List.of();
        }
        List<Node> arguments = new ArrayList<>();
        for (Node use : name.variable.uses) {
            Node call = use.parent();
            if (!call.is(Kind.CALL) || use.index() != 0 || call.size() <= declaration.index() + 1) {
                return List.of();
            }
            arguments.add(call.child(declaration.index() + 1));
        }
        return arguments;
    }

    @Nullable Node origin() {
        return origin;
    }

    /** Called once the whole script is parsed, in the order of declaration, so that an alias of an alias is one step. */
    void resolve() {
        for (Node use : uses) {
            reassigned |= use.isAssignedTo();
            captured |= use.body != body;
            assignedByClosure |= use.body != body && use.isAssignedTo();
        }
        origin = reassigned || initializer == null ? null : initializer.origin();
    }
}
