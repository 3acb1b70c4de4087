package io.github.redisscripts.internal.lua;

import io.github.redisscripts.internal.lua.Expression.FunctionLiteral;
import io.github.redisscripts.internal.lua.Expression.Index;
import io.github.redisscripts.internal.lua.Expression.MethodCall;
import io.github.redisscripts.internal.lua.Expression.Name;
import io.github.redisscripts.internal.lua.Expression.StringLiteral;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.util.LinkedMultiValueMap;
import org.springframework.util.MultiValueMap;

/** The code of one function, or of the script outside all functions. */
final class Body {

    /** Null for the script itself. */
    @Nullable FunctionLiteral function;

    boolean reachable;

    /** Marks each function that reachable code mentions by name. A shared include often has many unused functions. */
    static void markReachable(LuaScript script) {
        MultiValueMap<Object, Body> named = new LinkedMultiValueMap<>();
        MultiValueMap<Body, Object> mentions = new LinkedMultiValueMap<>();
        for (FunctionLiteral function : script.all(FunctionLiteral.class)) {
            Object name = nameOf(function);
            named.add(name, function.body().owner);
            if (name == function) {
                mentions.add(function.owner, name);
            }
        }
        for (Expression node : script.all(Expression.class)) {
            Object name = nameIn(node);
            if (named.containsKey(name) && !node.isAssignedTo() && !(node instanceof Name own && own.isDeclaration())) {
                mentions.add(node.owner, name);
            }
        }
        Deque<Body> pending = new ArrayDeque<>(List.of(script.root().owner));
        while (!pending.isEmpty()) {
            Body body = pending.remove();
            body.reachable = true;
            for (Object name : mentions.getOrDefault(body, List.of())) {
                pending.addAll(named.getOrDefault(name, List.of()));
                named.remove(name);
            }
        }
    }

    /**
     * The name by which code refers to a function: a variable, the text of a global or a field, or the function itself
     * when it has no name.
     */
    private static Object nameOf(FunctionLiteral function) {
        Expression target = function.target();
        if (target != null) {
            return target instanceof Index index && index.spelledKey() == null ? function : nameIn(target);
        }
        return function.parent() instanceof Field field && field.key() instanceof StringLiteral key
                ? key.bytes()
                : function;
    }

    private static Object nameIn(Expression node) {
        if (node instanceof Name name) {
            return Objects.requireNonNullElse(name.variable(), name.text());
        }
        if (node instanceof Index index && index.key().origin() instanceof StringLiteral key) {
            return key.bytes();
        }
        return node instanceof MethodCall call ? call.method() : "";
    }
}
