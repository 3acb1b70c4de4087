package io.github.redisscripts.lua;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Where a value may end up: in the script's reply, or anywhere else. Beyond what {@link Uses} follows, it follows the
 * value into tables and out of local functions.
 */
public final class Destinations {

    /** Stands for a computed position in a {@link Place#path}. */
    public static final int ANY_POSITION = 0;

    /** A table that is stored in itself would give paths without end. */
    private static final int MAX_DEPTH = 4;

    /**
     * An expression that is the value, or a table that holds it.
     *
     * @param path the positions, from 1, that lead from the expression to the value
     */
    public record Place(Node expression, List<Integer> path) {}

    /** A variable whose table holds the value. */
    private record Holder(Variable variable, List<Integer> path) {}

    private final List<Place> returned = new ArrayList<>();
    private boolean usedElsewhere;

    private final Deque<Place> pending = new ArrayDeque<>();
    private final Set<Object> seen = new HashSet<>();

    /** Where the contents of each table go, for all values of one script; null while one such table is followed. */
    private final @Nullable Map<Holder, Destinations> tables;

    private Destinations(@Nullable Map<Holder, Destinations> tables) {
        this.tables = tables;
    }

    /** Finds the destinations of expressions of one script. A table that gets many of them is followed once. */
    public static Function<Node, Destinations> finder() {
        Map<Holder, Destinations> tables = new HashMap<>();
        return value -> {
            Destinations destinations = new Destinations(tables);
            destinations.follow(List.of(value), List.of());
            return destinations.complete();
        };
    }

    /** The expressions after the script's own {@code return}s that may give the value. */
    public List<Place> returned() {
        return returned;
    }

    /** Whether the script may also store, compare or otherwise use the value. */
    public boolean isUsedElsewhere() {
        return usedElsewhere;
    }

    private Destinations complete() {
        while (!pending.isEmpty()) {
            visit(pending.remove());
        }
        return this;
    }

    private void follow(List<Node> expressions, List<Integer> path) {
        for (Node use : path.size() > MAX_DEPTH ? List.<Node>of() : Uses.of(expressions)) {
            Place place = new Place(use, path);
            if (seen.add(place)) {
                pending.add(place);
            }
        }
    }

    private void visit(Place place) {
        Node use = place.expression();
        Node parent = use.parent();
        List<Integer> path = place.path();
        Node target = use.target();
        if (parent.is(Kind.RETURN)) {
            leaveFunction(place);
        } else if (parent.is(Kind.TABLE)) {
            follow(List.of(parent), inside(use.index() + 1, path));
        } else if (parent.is(Kind.FIELD) && use.index() == 1) {
            follow(List.of(parent.parent()), inside(positionOf(parent.child(0)), path));
        } else if (target != null && target.is(Kind.INDEX)) {
            store(target.child(0), inside(positionOf(target.child(1)), path));
        } else if (parent.is(Kind.CALL) && parent.child(0).isMember("table", "insert")) {
            if (use.index() > 1) {
                store(parent.child(1), inside(ANY_POSITION, path));
            }
        } else if (parent.is(Kind.INDEX) && use.index() == 0 && !path.isEmpty()) {
            int position = positionOf(parent.child(1));
            if (position == ANY_POSITION || path.get(0) == ANY_POSITION || position == path.get(0)) {
                follow(List.of(parent), path.subList(1, path.size()));
            }
        } else if (!path.isEmpty() && parent.calls("unpack")) {
            follow(List.of(parent), path.subList(1, path.size()));
        } else if (!Uses.isCondition(use) && (path.isEmpty() || !parent.is(Kind.UNARY, "#"))) {
            usedElsewhere = true;
        }
    }

    private void leaveFunction(Place place) {
        Node function = functionAround(place.expression());
        if (function == null) {
            returned.add(place);
            return;
        }
        for (Node use : Uses.of(List.of(function))) {
            if (use.parent().is(Kind.CALL) && use.index() == 0) {
                follow(List.of(use.parent()), place.path());
            } else {
                usedElsewhere = true;
            }
        }
    }

    private void store(Node table, List<Integer> path) {
        Variable variable = table.variable();
        if (path.size() > MAX_DEPTH || (variable == null && !table.is(Kind.INDEX))) {
            usedElsewhere = true;
        } else if (variable == null) {
            store(table.child(0), inside(positionOf(table.child(1)), path));
        } else if (tables != null) {
            Destinations contents = tables.computeIfAbsent(new Holder(variable, path), holder -> {
                Destinations first = new Destinations(null);
                first.store(table, path);
                return first.complete();
            });
            returned.addAll(contents.returned);
            usedElsewhere |= contents.usedElsewhere;
        } else if (seen.add(new Holder(variable, path))) {
            follow(variable.uses, path);
            // A function may fill its caller's table.
            variable.arguments().forEach(argument -> store(argument, path));
        }
    }

    private static @Nullable Node functionAround(Node node) {
        Node around = node;
        while (node.isInFunction() && !around.isRoot()) {
            around = around.parent();
            if (around.is(Kind.FUNCTION)) {
                return around;
            }
        }
        return null;
    }

    private static int positionOf(Node key) {
        Double number = key.number();
        return number != null && number >= 1 ? number.intValue() : ANY_POSITION;
    }

    private static List<Integer> inside(int position, List<Integer> path) {
        List<Integer> longer = new ArrayList<>(path);
        longer.add(0, position);
        return longer;
    }
}
