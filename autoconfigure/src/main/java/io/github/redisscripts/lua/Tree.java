package io.github.redisscripts.lua;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The nodes of a syntax tree by kind, so that nothing has to walk it. */
final class Tree {

    private final Map<Kind, List<Node>> byKind = new EnumMap<>(Kind.class);
    private final Map<String, List<Node>> globals = new LinkedHashMap<>();
    private int size;

    Node add(Node node) {
        node.id = size++;
        List<Node> nodes = byKind.get(node.kind());
        if (nodes == null) {
            nodes = new ArrayList<>();
            byKind.put(node.kind(), nodes);
        }
        nodes.add(node);
        return node;
    }

    void addGlobal(Node name) {
        globals.computeIfAbsent(name.text(), unused -> new ArrayList<>()).add(name);
    }

    Map<String, List<Node>> globals() {
        return Collections.unmodifiableMap(globals);
    }

    /** Called once the whole script is parsed. */
    void finish() {
        for (Map.Entry<Kind, List<Node>> nodes : byKind.entrySet()) {
            nodes.setValue(List.copyOf(nodes.getValue()));
        }
    }

    /** In the order in which they end. */
    List<Node> all(Kind kind) {
        return byKind.getOrDefault(kind, List.of());
    }

    Node root() {
        List<Node> blocks = all(Kind.BLOCK);
        return blocks.get(blocks.size() - 1);
    }
}
