package io.github.redisscripts.check.facts;

import io.github.redisscripts.lua.Expression;
import io.github.redisscripts.lua.Expression.FunctionLiteral;

/** When a part of a script runs, as far as the blocks around it show. */
public final class Paths {
    private Paths() {}

    /** Whether it only runs inside {@code pcall(function() ... end)}, which is how a script asks what a server has. */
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
}
