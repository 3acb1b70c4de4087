package io.github.redisscripts.internal.lua.values;

import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.FunctionCall;
import io.github.redisscripts.internal.lua.Expression.FunctionLiteral;
import io.github.redisscripts.internal.lua.LuaNode;
import io.github.redisscripts.internal.lua.Variable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One call of one of the script's functions, told apart from its other calls by the call sites that lead to it. */
public final class Activation {
    private final @Nullable Activation caller;
    private final LuaNode site;
    private final Closure closure;

    /** The types of the function's nodes in this call. */
    final Map<LuaNode, Type> types = new LinkedHashMap<>();

    final Set<LuaNode> expanding = new HashSet<>();

    Activation(@Nullable Activation caller, LuaNode site, Closure closure) {
        this.caller = caller;
        this.site = site;
        this.closure = closure;
    }

    /** The call from which this call was made; null in the script itself, and in a function that unknown code calls. */
    public @Nullable Activation caller() {
        return caller;
    }

    public LuaNode site() {
        return site;
    }

    public FunctionLiteral function() {
        return closure.node;
    }

    /** False if this function or a caller has escaped, since the analysis may then have missed calls from the site. */
    boolean isComplete() {
        return !closure.escaped && (caller == null || caller.isComplete());
    }

    /** The sites that lead to this call, outermost first. */
    public List<LuaNode> sites() {
        List<LuaNode> sites = caller == null ? new ArrayList<>() : caller.sites();
        sites.add(site);
        return sites;
    }

    /** The expressions of the function that run in this call. */
    public List<Expression> expressions() {
        return types.keySet().stream()
                .filter(Expression.class::isInstance)
                .map(Expression.class::cast)
                .toList();
    }

    /** The argument that the call site writes for a parameter, or null. Also null if the parameter is reassigned. */
    public @Nullable Expression argumentFor(Variable parameter) {
        int index = closure.node.parameters().indexOf(parameter.declaration());
        boolean direct = !closure.node.takesSelf() && !site.calls("pcall");
        return index >= 0 && direct && !parameter.isReassigned() && site instanceof FunctionCall call
                ? call.argument(index)
                : null;
    }
}
