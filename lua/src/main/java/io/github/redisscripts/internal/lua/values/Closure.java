package io.github.redisscripts.internal.lua.values;

import io.github.redisscripts.internal.lua.Expression.FunctionLiteral;

/** A function that the script defines. */
final class Closure implements Reference {

    final FunctionLiteral node;
    private final Heap heap;

    boolean escaped;
    boolean running;
    /** How many calls of this function were followed in this pass. */
    int calls;

    Closure(FunctionLiteral node, Heap heap) {
        this.node = node;
        this.heap = heap;
    }

    @Override
    public void escape() {
        if (!escaped) {
            escaped = true;
            heap.escapedClosures.add(this);
        }
    }
}
