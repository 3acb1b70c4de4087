package io.github.redisscripts.check.rules;

import io.github.redisscripts.check.Prose;
import io.github.redisscripts.lua.Input;
import io.github.redisscripts.lua.Kind;
import io.github.redisscripts.lua.Node;
import io.github.redisscripts.lua.Uses;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A position of {@code KEYS} or {@code ARGV} that the method never fills, read as if it did. */
final class ArityRule implements Rule {

    @Override
    public String id() {
        return "arity";
    }

    @Override
    public void check(Subject subject, Findings findings) {
        for (Entries entries : subject.keysAndArguments()) {
            if (!entries.mayChange()) {
                check(entries, findings);
            }
        }
    }

    private static void check(Entries entries, Findings findings) {
        int declared = entries.declared().size();
        // A script that counts its entries, or tests for one, is taken to know that the later ones may be missing.
        double optionalFrom = entries.spreads() || entries.isCounted() ? 1 : Double.POSITIVE_INFINITY;
        Map<Double, List<Node>> untested = new LinkedHashMap<>();
        for (Map.Entry<Double, List<Node>> places : entries.byPosition().entrySet()) {
            double position = places.getKey();
            if (position < 1 || position > declared) {
                List<Node> uses = Uses.of(places.getValue());
                if (!Uses.anyIsTested(uses)) {
                    untested.put(position, uses);
                } else if (position >= 1) {
                    optionalFrom = Math.min(optionalFrom, position);
                }
            }
        }
        for (Map.Entry<Double, List<Node>> uses : untested.entrySet()) {
            double position = uses.getKey();
            if (position < optionalFrom) {
                boolean needed = uses.getValue().stream().anyMatch(use -> use.isReachable() && needsValue(use));
                for (Node place : entries.byPosition().getOrDefault(position, List.of())) {
                    findings.add(needed, place, message(entries, position));
                }
            }
        }
    }

    // Where the nil is only stored or handed on, a test may follow that this rule cannot see.
    private static boolean needsValue(Node use) {
        Node parent = use.parent();
        while (parent.is(Kind.TABLE)) {
            parent = parent.parent();
        }
        if (parent.is(Kind.RETURN) || parent != use.parent()) {
            return parent.is(Kind.RETURN) && !parent.isInFunction();
        }
        Node other = Uses.comparedWith(use);
        if (other != null) {
            // No reply is nil, but anything else might be, or might stand for an option that is off.
            return other.callsCommand();
        }
        if (parent.is(Kind.CALL)) {
            Node function = parent.child(0).origin();
            return function.is(Kind.INDEX)
                    && function.child(0).origin().is(Kind.NAME)
                    && function.child(0).origin().variable() == null;
        }
        return parent.is(Kind.BINARY)
                || parent.is(Kind.UNARY)
                || parent.parent().is(Kind.FOR)
                || (use.index() == 0 && (parent.is(Kind.INDEX) || parent.is(Kind.METHOD_CALL)));
    }

    private static String message(Entries entries, double position) {
        String place = entries.input() + "[" + Prose.number(position) + "]";
        if (position < 1) {
            return place + " is nil, since Lua counts from 1. The first " + entries.noun() + " is " + entries.input()
                    + "[1].";
        }
        String remedy = entries.input() == Input.KEYS
                ? "Add a @Key, or correct the position."
                : "Add an @Arg, or give it a default: " + place + " or ...";
        return place + " is nil, since the method declares "
                + Prose.count(entries.declared().size(), entries.noun()) + ". " + remedy;
    }
}
