package io.github.redisscripts.internal.check.rules;

import io.github.redisscripts.internal.check.facts.RedisCall;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.FunctionCall;
import io.github.redisscripts.internal.lua.Expression.Name;
import io.github.redisscripts.internal.lua.Statement.CallStatement;
import io.github.redisscripts.internal.lua.values.Flow;
import java.util.List;

/** A {@code redis.pcall} whose result, and so whose error, nothing looks at. */
final class UncheckedPcallRule extends Rule {

    @Override
    void visitCommand(RedisCall call) {
        FunctionCall node = call.node();
        if (call.mayFail() && isDropped(node)) {
            warning(
                    node.function(),
                    "redis.pcall returns an error in place of raising it, and nothing looks at this result."
                            + " Test its err field, use redis.call, or say that it may fail: local _ = ...");
        }
    }

    private static boolean isDropped(Expression call) {
        Expression target = call.target();
        return call.parent() instanceof CallStatement
                || (target != null
                        && !(target instanceof Name name && name.text().equals("_"))
                        && Flow.usesOf(List.of(call)).isEmpty());
    }
}
