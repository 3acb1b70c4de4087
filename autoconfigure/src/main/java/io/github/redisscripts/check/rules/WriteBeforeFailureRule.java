package io.github.redisscripts.check.rules;

import io.github.redisscripts.check.RedisCall;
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

    /** Each is held against each write, so a limit keeps the time linear. */
    private static final int MAX_FAILURES = 50;

    @Override
    public String id() {
        return "write-before-failure";
    }

    @Override
    public void check(Subject subject, Findings findings) {
        List<ReturnedCode> failures = new ArrayList<>();
        for (ReturnedCode returned : subject.codes()) {
            // A variable with several codes does not show which of them follows a write.
            boolean single = returned.returned().type().single() != null
                    && subject.typeOf(returned.at()).single() != null;
            if (returned.status() instanceof StatusSpec.Raised && single && failures.size() < MAX_FAILURES) {
                failures.add(returned);
            }
        }
        List<RedisCall> writes = new ArrayList<>();
        for (RedisCall call : failures.isEmpty() ? List.<RedisCall>of() : subject.calls()) {
            if (call.writes() && !HOUSEKEEPING.contains(call.name())) {
                writes.add(call);
            }
        }
        for (ReturnedCode failure : failures) {
            Node exit = failure.returned().result().exit();
            List<RedisCall> before = new ArrayList<>();
            for (RedisCall write : writes) {
                if (leadsTo(write.node(), exit)) {
                    before.add(write);
                }
            }
            if (failure.status() instanceof StatusSpec.Raised raised && !isDeliberate(before, exit)) {
                for (RedisCall write : before) {
                    if (findings.takesWarnings() && isUntested(write)) {
                        findings.warning(
                                write.argument(0),
                                "This write stays when the script goes on to return " + failure.text() + " (line "
                                        + subject.script()
                                                .locate(failure.returned().node())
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
            if (around.is(Kind.FUNCTION) || around.endsByLeaving()) {
                return false;
            }
            conditional |= around.is(Kind.IF) && node.is(Kind.BLOCK);
        }
        boolean otherBranch = node.is(Kind.BLOCK) && node.parent().is(Kind.IF);
        boolean nextRound = node.loop() != null
                && !node.endsByLeaving()
                && !node.parent().endsByLeaving()
                && !node.parent().is(Kind.RETURN);
        return (node.end() <= exit.start() && !conditional && !otherBranch) || nextRound;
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
