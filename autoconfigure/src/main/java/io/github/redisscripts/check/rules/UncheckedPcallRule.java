package io.github.redisscripts.check.rules;

import io.github.redisscripts.check.RedisCall;
import io.github.redisscripts.lua.Kind;
import io.github.redisscripts.lua.Node;
import io.github.redisscripts.lua.Uses;
import java.util.List;

/** A {@code redis.pcall} whose result, and so whose error, nothing looks at. */
final class UncheckedPcallRule implements Rule {

    @Override
    public String id() {
        return "unchecked-pcall";
    }

    @Override
    public void check(Subject subject, Findings findings) {
        for (RedisCall call : subject.calls()) {
            Node node = call.node();
            if (call.mayFail() && isDropped(node)) {
                findings.warning(
                        node.child(0),
                        "redis.pcall returns an error in place of raising it, and nothing looks at this result."
                                + " Test its err field, use redis.call, or say that it may fail: local _ = ...");
            }
        }
    }

    private static boolean isDropped(Node call) {
        Node target = call.target();
        return call.parent().is(Kind.BLOCK)
                || (target != null
                        && !target.text().equals("_")
                        && Uses.of(List.of(call)).isEmpty());
    }
}
