package io.github.redisscripts.check;

import io.github.redisscripts.lua.Kind;
import io.github.redisscripts.lua.Node;
import io.github.redisscripts.lua.Uses;
import java.util.List;
import java.util.Set;

/** A reply compared with something that it can never equal. */
final class ReplyComparisonRule implements Rule {

    // COMMAND does not say what a command replies.
    static final Set<String> REPLY_WITH_STATUS = Set.of(
            "SET", "SETEX", "PSETEX", "MSET", "HMSET", "TYPE", "RENAME", "LSET", "LTRIM", "PFMERGE", "XGROUP CREATE");
    private static final Set<String> EXPIRIES = Set.of("EX", "PX", "EXAT", "PXAT");
    private static final Set<String> REPLY_WITH_GAPS = Set.of("MGET", "HMGET", "ZMSCORE");

    @Override
    public String id() {
        return "reply-comparison";
    }

    @Override
    public void check(Subject subject, Findings findings) {
        for (Node comparison : subject.script().all(Kind.BINARY)) {
            for (int side = 0; side < 2; side++) {
                Node operand = comparison.child(side);
                Node other = Uses.comparedWith(operand);
                if (other != null && other.is(Kind.STRING)) {
                    checkStatus(operand, findings);
                } else if (other != null && other.is(Kind.NIL)) {
                    checkNil(operand, subject, findings);
                }
            }
        }
    }

    private static void checkStatus(Node operand, Findings findings) {
        RedisCall call = RedisCall.of(operand.origin());
        if (call == null || !repliesWithStatus(call)) {
            return;
        }
        for (Node use : Uses.of(List.of(call.node()))) {
            // The script allows for both forms.
            if (use.parent().is(Kind.INDEX) || use.parent().calls("type")) {
                return;
            }
        }
        findings.error(
                operand.parent(),
                call.name().equals("SET")
                        ? "SET replies with the table {ok = 'OK'}, or false if it did not set, and neither equals a"
                                + " string. Test the reply itself: if reply then."
                        : call.name()
                                + " replies with a table, which never equals a string. Compare its field: reply.ok.");
    }

    private static boolean repliesWithStatus(RedisCall call) {
        if (!call.name().equals("SET")) {
            return REPLY_WITH_STATUS.contains(call.name());
        }
        // With the option GET it replies with a string, and a computed option may be that.
        for (int i = 3; i < call.size(); i++) {
            if (call.word(i).equals("GET") || (call.word(i).isEmpty() && !EXPIRIES.contains(call.word(i - 1)))) {
                return false;
            }
        }
        return !call.isOpen();
    }

    private static void checkNil(Node operand, Subject subject, Findings findings) {
        Node reply = operand.origin();
        boolean element = reply.is(Kind.INDEX) && reply.child(1).number() != null;
        RedisCall call = RedisCall.of(element ? reply.child(0).origin() : reply);
        if (call == null || (element && !REPLY_WITH_GAPS.contains(call.name()))) {
            return;
        }
        List<Node> uses = Uses.of(List.of(call.node()));
        if (element) {
            uses = Uses.of(uses.stream()
                    .map(Node::parent)
                    .filter(node -> node.is(Kind.INDEX))
                    .toList());
        }
        for (Node use : uses) {
            Node other = Uses.comparedWith(use);
            // The script allows for false as well.
            if (Uses.isCondition(use) || (other != null && other.is(Kind.FALSE))) {
                return;
            }
        }
        // Under RESP3 a missing value is nil.
        if (subject.script().all(Kind.CALL).stream().noneMatch(node -> node.callsRedis("setresp"))) {
            findings.warning(
                    operand.parent(),
                    "A reply is never nil in Lua: a missing value is false. Test the reply itself: if not reply then.");
        }
    }
}
