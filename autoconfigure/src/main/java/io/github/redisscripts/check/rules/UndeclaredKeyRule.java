package io.github.redisscripts.check.rules;

import io.github.redisscripts.check.RedisCall;
import io.github.redisscripts.check.Target;
import io.github.redisscripts.lua.Access;
import io.github.redisscripts.lua.Input;
import io.github.redisscripts.lua.Kind;
import io.github.redisscripts.lua.Node;
import org.jspecify.annotations.Nullable;

/** A key that does not come from {@code KEYS}, which is all that a cluster or a proxy routes by. */
final class UndeclaredKeyRule implements Rule {

    @Override
    public String id() {
        return "undeclared-key";
    }

    @Override
    public void check(Subject subject, Findings findings) {
        if (subject.target() == Target.STANDALONE) {
            return;
        }
        boolean proxy = subject.target() == Target.PROXY;
        for (RedisCall call : subject.calls()) {
            for (Node key : call.keys()) {
                String source = undeclaredSource(key);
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

    /** Null where the key may be an entry of {@code KEYS}. */
    static @Nullable String undeclaredSource(Node key) {
        Node origin = key.origin();
        Access access = Access.of(origin);
        if (access != null && access.input() == Input.ARGV) {
            return "comes from ARGV";
        }
        if (origin.is(Kind.STRING)) {
            return "is a literal";
        }
        boolean formatted = origin.is(Kind.CALL) && origin.child(0).isMember("string", "format");
        return formatted || origin.is(Kind.BINARY, "..") ? "is built in the script" : null;
    }
}
