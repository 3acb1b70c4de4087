package io.github.redisscripts.internal.check.facts;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.Binary;
import io.github.redisscripts.internal.lua.Expression.FunctionLiteral;
import io.github.redisscripts.internal.lua.LuaNode;
import io.github.redisscripts.internal.lua.Statement;
import io.github.redisscripts.internal.lua.Statement.Block;
import io.github.redisscripts.internal.lua.Statement.Break;
import io.github.redisscripts.internal.lua.Statement.ConditionalLoop;
import io.github.redisscripts.internal.lua.Statement.If;
import io.github.redisscripts.internal.lua.Statement.Loop;
import io.github.redisscripts.internal.lua.Statement.Return;
import io.github.redisscripts.internal.lua.Statement.While;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;

/** When a part of a script runs, as far as the blocks around it show. */
public final class Paths {
    private Paths() {}

    /**
     * Whether the node only runs inside {@code pcall(function() ... end)}, which is how a script asks what a server
     * has.
     */
    public static boolean isProbed(Expression node) {
        for (FunctionLiteral function = node.enclosingFunction();
                function != null;
                function = function.enclosingFunction()) {
            if (function.parent().calls("pcall") || function.parent().calls("xpcall")) {
                return true;
            }
        }
        return false;
    }

    /** Whether it runs in each call of its function, or each run of the script: no condition can skip the node. */
    public static boolean alwaysRuns(LuaNode node) {
        for (LuaNode part = node; !part.isRoot() && !(part.parent() instanceof FunctionLiteral); part = part.parent()) {
            if (isChosen(part)
                    || (part.parent() instanceof Block
                            && ((Statement) part).preceding().stream().anyMatch(Paths::mayLeave))) {
                return false;
            }
        }
        return true;
    }

    /**
     * Whether one node may run after another. Each node is given as a path: the call sites that lead to the node, and
     * then the node.
     */
    public static boolean mayRunAfter(List<LuaNode> later, List<LuaNode> earlier) {
        for (int step = 0; step < Math.min(later.size(), earlier.size()); step++) {
            LuaNode one = later.get(step);
            LuaNode other = earlier.get(step);
            for (Loop loop = other.loop(); loop != null; loop = loop.loop()) {
                if (loop.body().contains(one) || (loop instanceof ConditionalLoop && loop.contains(one))) {
                    return true;
                }
            }
            if (one != other) {
                return other.isRoot() || one.id() > other.id();
            }
        }
        return true;
    }

    /** Whether a condition in the parent node decides if this node runs. */
    private static boolean isChosen(LuaNode part) {
        if (part.parent() instanceof If choice) {
            return part != choice.branches().get(0).condition();
        } else if (part.parent() instanceof While loop) {
            return part == loop.body();
        }
        return part.parent() instanceof Binary binary && binary.isLogical() && part == binary.right();
    }

    /**
     * Whether the node holds a {@code return}, a {@code break} out of it, or a call of {@code error} or {@code assert}.
     */
    public static boolean mayLeave(Statement statement) {
        return anyPart(
                statement,
                part -> part instanceof Return
                        || part.calls("error")
                        || part.calls("assert")
                        || (part instanceof Break && !statement.contains(requireNonNull(part.loop()))));
    }

    /** Whether a node or a part of it passes a test, outside the functions that it defines. */
    public static boolean anyPart(LuaNode node, Predicate<LuaNode> test) {
        Deque<LuaNode> pending = new ArrayDeque<>(List.of(node));
        while (!pending.isEmpty()) {
            LuaNode part = pending.remove();
            if (test.test(part)) {
                return true;
            }
            if (!(part instanceof FunctionLiteral)) {
                pending.addAll(part.children());
            }
        }
        return false;
    }
}
