package io.github.redisscripts.check.rules;

import io.github.redisscripts.check.RedisCall;
import io.github.redisscripts.lua.Kind;
import io.github.redisscripts.lua.Node;
import io.github.redisscripts.lua.Variable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** What keeps every other client waiting, since Redis runs nothing else during a script. */
final class BlocksServerRule implements Rule {

    @Override
    public String id() {
        return "blocks-server";
    }

    @Override
    public void check(Subject subject, Findings findings) {
        for (RedisCall call : subject.calls()) {
            if (call.name().equals("KEYS")) {
                findings.warning(
                        call.argument(0),
                        "KEYS walks the whole database while every other client waits."
                                + " Keep the names in a set, or SCAN from the application.");
            } else if (call.name().equals("FLUSHALL") || call.name().equals("FLUSHDB")) {
                findings.warning(
                        call.argument(0),
                        call.name() + " deletes every key, and other clients may wait for that."
                                + " UNLINK the keys that you mean.");
            }
        }
        for (Node loop : subject.script().all(Kind.WHILE)) {
            check(loop.child(0), loop.child(1), findings);
        }
        for (Node loop : subject.script().all(Kind.REPEAT)) {
            check(loop.child(1), loop.child(0), findings);
        }
    }

    private static void check(Node condition, Node body, Findings findings) {
        Node origin = condition.origin();
        boolean isFalse = origin.is(Kind.FALSE) || origin.is(Kind.NIL);
        boolean endsAtOnce = condition.isConstant() && isFalse == body.parent().is(Kind.WHILE);
        if (!endsAtOnce && isFixed(condition, body) && !mayLeave(body)) {
            findings.warning(
                    condition,
                    "Nothing in this loop changes its condition or leaves it, so the server would hang."
                            + " Add a break, or a bound.");
        }
    }

    private static boolean isFixed(Node condition, Node body) {
        Deque<Node> pending = new ArrayDeque<>(List.of(condition));
        while (!pending.isEmpty()) {
            Node node = pending.remove();
            Variable variable = node.variable();
            if (variable != null) {
                if (!variable.isFixedDuring(body)) {
                    return false;
                }
            } else if (node.is(Kind.BINARY) || node.is(Kind.PARENTHESES) || node.is(Kind.UNARY, "not")) {
                pending.addAll(node.children());
            } else if (!node.isConstant()) {
                return false;
            }
        }
        return true;
    }

    private static boolean mayLeave(Node body) {
        Deque<Node> pending = new ArrayDeque<>(List.of(body));
        while (!pending.isEmpty()) {
            Node node = pending.remove();
            // A function of the script's own may raise an error, too.
            boolean raises = node.calls("error")
                    || node.calls("assert")
                    || (node.is(Kind.CALL) && node.child(0).origin().is(Kind.FUNCTION));
            if (raises || node.is(Kind.RETURN) || (node.is(Kind.BREAK) && node.loop() == body.parent())) {
                return true;
            }
            if (!node.is(Kind.FUNCTION)) {
                pending.addAll(node.children());
            }
        }
        return false;
    }
}
