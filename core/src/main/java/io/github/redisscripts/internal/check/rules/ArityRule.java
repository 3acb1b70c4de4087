package io.github.redisscripts.internal.check.rules;

import io.github.redisscripts.internal.check.facts.InputUsage;
import io.github.redisscripts.internal.check.facts.Wording;
import io.github.redisscripts.internal.contract.SharedKeys;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.FunctionCall;
import io.github.redisscripts.internal.lua.Expression.Index;
import io.github.redisscripts.internal.lua.Expression.MethodCall;
import io.github.redisscripts.internal.lua.Expression.Name;
import io.github.redisscripts.internal.lua.Expression.Operation;
import io.github.redisscripts.internal.lua.Expression.TableConstructor;
import io.github.redisscripts.internal.lua.Input;
import io.github.redisscripts.internal.lua.LuaNode;
import io.github.redisscripts.internal.lua.Statement.For;
import io.github.redisscripts.internal.lua.Statement.Return;
import io.github.redisscripts.internal.lua.values.Flow;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A position of {@code KEYS} or {@code ARGV} that the method never fills, but that the script reads. */
final class ArityRule extends Rule {

    @Override
    void visitScript() {
        facts.keysAndArguments().stream()
                .filter(entries -> !entries.mayChange())
                .forEach(this::check);
    }

    private void check(InputUsage entries) {
        int declared = entries.declared.size();
        // A script that counts its entries, or tests for an entry, is assumed to know that later entries may be
        // missing.
        double optionalFrom = entries.spreads() || entries.isCounted() ? 1 : Double.POSITIVE_INFINITY;
        Map<Double, List<Expression>> untested = new LinkedHashMap<>();
        for (Map.Entry<Double, List<Expression>> places : entries.byPosition.entrySet()) {
            double position = places.getKey();
            if (position < 1 || position > declared) {
                if (!Flow.isTested(places.getValue())) {
                    untested.put(position, Flow.usesOf(places.getValue()));
                } else if (position >= 1) {
                    optionalFrom = Math.min(optionalFrom, position);
                }
            }
        }
        for (Map.Entry<Double, List<Expression>> uses : untested.entrySet()) {
            double position = uses.getKey();
            if (position < optionalFrom) {
                boolean needed = uses.getValue().stream().anyMatch(use -> use.isReachable() && needsValue(use));
                for (Expression place : entries.byPosition.getOrDefault(position, List.of())) {
                    report(needed, place, message(entries, position));
                }
            }
        }
    }

    // Where the nil is only stored or handed on, a test may follow that this rule cannot see.
    private static boolean needsValue(Expression use) {
        LuaNode parent = use.parent();
        while (parent instanceof TableConstructor) {
            parent = parent.parent();
        }
        if (parent instanceof Return || parent != use.parent()) {
            return parent instanceof Return && !parent.isInFunction();
        }
        Expression other = use.comparedWith();
        if (other != null) {
            // No reply is nil, but anything else might be, or might stand for an option that is off.
            return other.callsCommand();
        }
        if (parent instanceof FunctionCall call) {
            return call.function().origin() instanceof Index function
                    && function.table().origin() instanceof Name library
                    && library.variable() == null;
        }
        return parent instanceof Operation
                || parent instanceof For
                || use.indexedBy() != null
                || (parent instanceof MethodCall method && method.receiver() == use);
    }

    private String message(InputUsage entries, double position) {
        String place = entries.input + "[" + Wording.number(position) + "]";
        if (position < 1) {
            return place + " is nil, since Lua counts from 1. The first " + entries.noun() + " is " + entries.input
                    + "[1].";
        }
        String remedy = entries.input == Input.KEYS
                ? "Add a @Key, or correct the position." + SharedKeys.howToReadByPosition(facts.contract.method())
                : "Add an @Arg, or give it a default: " + place + " or ...";
        return place + " is nil, since the method declares " + Wording.count(entries.declared.size(), entries.noun())
                + ". " + remedy;
    }
}
