package io.github.redisscripts.lua.types;

import io.github.redisscripts.lua.Node;

/** A function that the script defines. */
final class Closure implements Reference {

    final Node node;
    private final Heap heap;

    boolean escaped;
    boolean running;
    /** How many calls of it were followed in this pass. */
    int calls;

    Closure(Node node, Heap heap) {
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
