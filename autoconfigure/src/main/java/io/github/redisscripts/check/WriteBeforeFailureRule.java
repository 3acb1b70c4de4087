package io.github.redisscripts.check;

import io.github.redisscripts.contract.StatusSpec;
import io.github.redisscripts.lua.Kind;
import io.github.redisscripts.lua.Node;
import io.github.redisscripts.lua.Uses;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A write that stays behind when the script goes on to report a failure, since Redis rolls nothing back. */
final class WriteBeforeFailureRule implements Rule {

    // Expiring and pruning are right whatever the outcome; a rate limiter does them before it refuses.
    private static final Set<String> HOUSEKEEPING = Set.of(
            "EXPIRE", "PEXPIRE", "EXPIREAT", "PEXPIREAT", "ZREMRANGEBYSCORE", "ZREMRANGEBYRANK", "LTRIM", "XTRIM");

    @Override
    public String id() {
        return "write-before-failure";
    }

    @Override
    public void check(Subject subject, Findings findings) {
        List<Returned> failures = new ArrayList<>();
        for (Returned returned : subject.returns()) {
            if (returned.status() instanceof StatusSpec.Raised) {
                failures.add(returned);
            }
        }
        List<RedisCall> writes = new ArrayList<>();
        for (RedisCall call : failures.isEmpty() ? List.<RedisCall>of() : subject.calls()) {
            if (call.writes() && !HOUSEKEEPING.contains(call.name())) {
                writes.add(call);
            }
        }
        for (Returned failure : failures) {
            Node exit = failure.result().exit();
            List<RedisCall> before = new ArrayList<>();
            for (RedisCall write : writes) {
                if (leadsTo(write.node(), exit)) {
                    before.add(write);
                }
            }
            if (failure.status() instanceof StatusSpec.Raised raised && !isDeliberate(before, exit)) {
                for (RedisCall write : before) {
                    if (isUntested(write)) {
                        findings.warning(
                                write.argument(0),
                                "This write stays when the script goes on to return " + failure.codeText() + " (line "
                                        + subject.script()
                                                .locate(failure.node())
                                                .line() + "), which raises "
                                        + raised.label() + ". Redis rolls nothing back: test first, and write last.");
                    }
                }
            }
        }
    }

    /** Whether control can pass from the write to the return, with no guess about how two conditions are related. */
    private static boolean leadsTo(Node write, Node exit) {
        boolean conditional = false;
        Node node = write;
        for (; !node.parent().contains(exit); node = node.parent()) {
            Node around = node.parent();
            if (around.is(Kind.FUNCTION) || (around.is(Kind.BLOCK) && leaves(around))) {
                return false;
            }
            conditional |= around.is(Kind.IF) && node.is(Kind.BLOCK);
        }
        boolean otherBranch = node.is(Kind.BLOCK) && node.parent().is(Kind.IF);
        boolean nextRound = node.loop() != null && !(node.is(Kind.BLOCK) && leaves(node)) && !leaves(node.parent());
        return (node.end() <= exit.start() && !conditional && !otherBranch) || nextRound;
    }

    private static boolean leaves(Node block) {
        Node last = block.is(Kind.BLOCK) && block.size() > 0 ? block.child(block.size() - 1) : block;
        return last.is(Kind.RETURN) || last.is(Kind.BREAK);
    }

    // A write in the very branch that fails is meant to stay: it undoes the others, or it records the refusal.
    private static boolean isDeliberate(List<RedisCall> writes, Node exit) {
        for (RedisCall write : writes) {
            if (exit.parent().parent().is(Kind.IF) && exit.parent().contains(write.node())) {
                return true;
            }
        }
        return false;
    }

    private static boolean isUntested(RedisCall write) {
        for (Node use : Uses.of(List.of(write.node()))) {
            if (!use.parent().is(Kind.BLOCK)
                    && !use.parent().is(Kind.RETURN)
                    && !use.parent().is(Kind.TABLE)) {
                return false;
            }
        }
        return true;
    }
}
