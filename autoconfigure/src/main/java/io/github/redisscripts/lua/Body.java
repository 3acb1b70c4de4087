package io.github.redisscripts.lua;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.springframework.util.LinkedMultiValueMap;
import org.springframework.util.MultiValueMap;

/** The code of one function, or of the script outside all functions. */
final class Body {

    final boolean outermost;
    boolean reachable;

    Body(boolean outermost) {
        this.outermost = outermost;
        this.reachable = outermost;
    }

    static Body of(Node function) {
        return function.child(1).body;
    }

    /** Marks each function whose name is mentioned in reachable code. A shared include holds many that are not. */
    static void markReachable(Tree tree) {
        MultiValueMap<Object, Body> named = new LinkedMultiValueMap<>();
        MultiValueMap<Body, Object> mentions = new LinkedMultiValueMap<>();
        for (Node function : tree.all(Kind.FUNCTION)) {
            Object name = nameOf(function);
            named.add(name, of(function));
            if (name == function) {
                mentions.add(function.body, name);
            }
        }
        if (named.isEmpty()) {
            return;
        }
        for (Kind kind : List.of(Kind.NAME, Kind.INDEX, Kind.METHOD_CALL)) {
            for (Node node : tree.all(kind)) {
                Object name = nameIn(node);
                if (named.containsKey(name) && !node.isAssignedTo()) {
                    mentions.add(node.body, name);
                }
            }
        }
        Deque<Body> pending = new ArrayDeque<>(List.of(tree.root().body));
        while (!pending.isEmpty()) {
            Body body = pending.remove();
            body.reachable = true;
            for (Object name : mentions.getOrDefault(body, List.of())) {
                pending.addAll(named.getOrDefault(name, List.of()));
                named.remove(name);
            }
        }
    }

    /** A variable, the text of a global or a field, or the function itself when it has no name. */
    private static Object nameOf(Node function) {
        Node target = function.target();
        if (target != null) {
            return target.is(Kind.INDEX) && !target.child(1).is(Kind.STRING) ? function : nameIn(target);
        }
        Node field = function.parent();
        return field.is(Kind.FIELD) && field.child(0).is(Kind.STRING)
                ? field.child(0).text()
                : function;
    }

    private static Object nameIn(Node node) {
        if (node.variable != null) {
            return node.variable;
        }
        return node.is(Kind.INDEX) ? node.child(1).origin().text() : node.text();
    }
}
