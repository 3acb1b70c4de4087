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

    final List<Node> uses = new ArrayList<>();

    @Nullable Node initializer;

    private boolean reassigned;
    private @Nullable Node origin;

    Variable(String name, int depth) {
        this.name = name;
        this.depth = depth;
    }

    /** Every mention after the declaration, assignments included. */
    public List<Node> uses() {
        return Collections.unmodifiableList(uses);
    }

    public boolean isReassigned() {
        return reassigned;
    }

    @Nullable Node origin() {
        return origin;
    }

    /** Called once the whole script is parsed, in the order of declaration, so that an alias of an alias is one step. */
    void resolve() {
        for (Node use : uses) {
            reassigned |= use.isAssignedTo();
        }
        origin = reassigned || initializer == null ? null : initializer.origin();
    }
}
