package io.github.redisscripts.check.rules;

import io.github.redisscripts.check.RedisCall;
import io.github.redisscripts.check.Rule;
import io.github.redisscripts.check.Target;
import io.github.redisscripts.check.facts.KeySource;
import io.github.redisscripts.lua.Expression;

/** A key that does not come from {@code KEYS}, which is all that a cluster or a proxy routes by. */
public final class UndeclaredKeyRule extends Rule {

    @Override
    public String id() {
        return "undeclared-key";
    }

    @Override
    protected void visitCommand(RedisCall call) {
        if (subject.target() == Target.STANDALONE) {
            return;
        }
        boolean proxy = subject.target() == Target.PROXY;
        for (Expression key : call.keys()) {
            String source = KeySource.ifUndeclared(key);
            if (source != null) {
                findings.add(
                        proxy,
                        key.origin(),
                        "This key of " + call.name() + " " + source + ", so "
                                + (proxy ? "a proxy refuses the script" : "it may lie on another node")
                                + ". Declare it with @Key.");
            }
        }
    }
}
