package io.github.redisscripts.lua;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The nodes of a syntax tree by kind, so that nothing has to walk it. */
@SuppressWarnings("EnumOrdinal") // An EnumMap is too slow for every node, in a JVM that has just started.
final class Tree {

    private final Chain[] byKind = new Chain[Kind.values().length];
    private final Map<String, List<Node>> globals = new LinkedHashMap<>();
    private int size;

    Tree() {
        for (int i = 0; i < byKind.length; i++) {
            byKind[i] = new Chain();
        }
    }

    Node add(Node node) {
        Chain chain = byKind[node.kind().ordinal()];
        node.id = size++;
        node.previousOfKind = chain.last;
        chain.last = node;
        chain.length++;
        return node;
    }

    void addGlobal(Node name) {
        globals.computeIfAbsent(name.text(), unused -> new ArrayList<>()).add(name);
    }

    Map<String, List<Node>> globals() {
        return Collections.unmodifiableMap(globals);
    }

    /** In the order in which they end. The whole script must have been parsed. */
    List<Node> all(Kind kind) {
        return byKind[kind.ordinal()].list();
    }

    Node root() {
        return requireNonNull(byKind[Kind.BLOCK.ordinal()].last);
    }

    /** The nodes of one kind. They are listed on first use, since most are of kinds that no rule asks for. */
    private static final class Chain {

        @Nullable Node last;

        int length;
        private @Nullable List<Node> list;

        List<Node> list() {
            List<Node> known = list;
            if (known == null) {
                Node[] nodes = new Node[length];
                int position = length;
                for (Node node = last; node != null; node = node.previousOfKind) {
                    nodes[--position] = node;
                }
                known = List.of(nodes);
                list = known;
            }
            return known;
        }
    }
}
