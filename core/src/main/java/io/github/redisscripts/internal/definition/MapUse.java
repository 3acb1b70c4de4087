package io.github.redisscripts.internal.definition;

import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.Binary;
import io.github.redisscripts.internal.lua.Expression.Call;
import io.github.redisscripts.internal.lua.Expression.Index;
import io.github.redisscripts.internal.lua.Expression.TableConstructor;
import io.github.redisscripts.internal.lua.Field;
import io.github.redisscripts.internal.lua.Input;
import io.github.redisscripts.internal.lua.LuaNode;
import io.github.redisscripts.internal.lua.LuaScript;
import io.github.redisscripts.internal.lua.Operator;
import io.github.redisscripts.internal.lua.SourceLocation;
import io.github.redisscripts.internal.lua.Statement.For;
import io.github.redisscripts.internal.lua.Statement.Return;
import io.github.redisscripts.internal.lua.Variable;
import io.github.redisscripts.internal.lua.values.Flow;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Decides from a script's text whether it takes a map as a table by its keys, or as a flat array of keys and values.
 */
final class MapUse {

    private static final String CHOICES =
            " For a table by its keys, which are strings, only look it up by key or walk it with pairs."
                    + " For keys and values in turn, only use unpack, # and positions. For one JSON text, declare it @Arg @Json.";

    private static final int MAX_STEPS = 50;

    private enum Kind {
        KEYED,
        FLAT,
        /** The use works with both forms, but has a different meaning in each form. */
        OPEN,
        /** The use has the same meaning in both forms. */
        NEUTRAL
    }

    private MapUse() {}

    /** @param reads the places that read the map */
    static boolean isKeyed(List<Expression> reads, LuaScript script, Consumer<String> problems) {
        Map<Kind, String> places = new EnumMap<>(Kind.class);
        for (Expression use : Flow.usesOf(reads)) {
            if (use.isReachable()) {
                places.computeIfAbsent(kindOf(use), kind -> placeOf(use, script));
            }
        }
        boolean keyed = places.containsKey(Kind.KEYED);
        if (keyed && places.containsKey(Kind.FLAT)) {
            problems.accept(places.get(Kind.KEYED) + " reads it by key, and " + places.get(Kind.FLAT) + " by position."
                    + CHOICES);
        } else if (!keyed && !places.containsKey(Kind.FLAT) && places.containsKey(Kind.OPEN)) {
            problems.accept(places.get(Kind.OPEN) + " could mean either form." + CHOICES);
        }
        return keyed;
    }

    private static String placeOf(Expression use, LuaScript script) {
        SourceLocation at = script.locate(use);
        return at.file() + ":" + at.line();
    }

    private static Kind kindOf(Expression use) {
        Index index = use.indexedBy();
        if (index != null) {
            return kindOfKey(index.key());
        }
        LuaNode parent = use.parent();
        if (parent.calls("next")) {
            Expression call = (Expression) parent;
            return call.isCondition() || call.comparedWith() != null ? Kind.NEUTRAL : Kind.KEYED;
        }
        if (parent.calls("pairs")) {
            return Kind.KEYED;
        }
        boolean ofArray = parent.is(Operator.LENGTH)
                || parent.calls("unpack")
                || parent.calls("ipairs")
                || Stream.of("concat", "getn", "insert", "maxn", "remove", "sort")
                        .anyMatch(name -> parent.calls("table", name));
        if (ofArray) {
            return Kind.FLAT;
        }
        return Flow.isTest(use) || isReturned(use) || parent instanceof TableConstructor ? Kind.NEUTRAL : Kind.OPEN;
    }

    /** Java reads a map from either form. A map that is an element of an array is usually part of the reply too. */
    private static boolean isReturned(Expression use) {
        LuaNode parent = use.parent();
        while (parent instanceof TableConstructor || parent instanceof Field) {
            parent = parent.parent();
        }
        return parent instanceof Return && !parent.isInFunction();
    }

    private static Kind kindOfKey(Expression key) {
        Expression origin = key.origin();
        Variable variable = origin.variable();
        if (origin.number() != null || origin.isArithmetic() || (variable != null && variable.countedBy() != null)) {
            return Kind.FLAT;
        }
        return isText(origin, new HashSet<>()) ? Kind.KEYED : Kind.OPEN;
    }

    /**
     * Whether the expression is text, or a part of the input or of a reply. The checks report a key that turns out to
     * be a number.
     */
    private static boolean isText(Expression expression, Set<Expression> seen) {
        Expression origin = expression.origin();
        if (seen.size() > MAX_STEPS || !seen.add(origin)) {
            return false;
        }
        if (origin instanceof Index index) {
            return isText(index.table(), seen);
        }
        if (origin instanceof Binary choice && choice.is(Operator.OR)) {
            return isText(choice.left(), seen);
        }
        Variable variable = origin.variable();
        if (variable != null
                && variable.declaredBy() instanceof For loop
                && loop.header().get(0) instanceof Call walk) {
            boolean position = walk.calls("ipairs") && loop.variables().get(0) == variable.declaration();
            return !position && walk.arguments().stream().anyMatch(table -> isText(table, seen));
        }
        if (variable != null) {
            return Flow.argumentsFor(variable).stream().anyMatch(argument -> isText(argument, seen));
        }
        return origin.string() != null
                || origin.is(Operator.CONCAT)
                || origin.calls("tostring")
                || origin.callsCommand()
                || Input.of(origin) != null;
    }
}
