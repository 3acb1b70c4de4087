package io.github.redisscripts.check.rules;

import io.github.redisscripts.check.RedisCall;
import io.github.redisscripts.check.Rule;
import io.github.redisscripts.check.replies.ReturnedCode;
import io.github.redisscripts.contract.StatusSpec;
import io.github.redisscripts.lua.Expression;
import io.github.redisscripts.lua.Expression.FunctionLiteral;
import io.github.redisscripts.lua.Expression.TableConstructor;
import io.github.redisscripts.lua.LuaNode;
import io.github.redisscripts.lua.Statement.Block;
import io.github.redisscripts.lua.Statement.CallStatement;
import io.github.redisscripts.lua.Statement.If;
import io.github.redisscripts.lua.Statement.Return;
import io.github.redisscripts.lua.values.Flow;
import java.util.ArrayList;
import java.util.List;

/** A write that stays behind when the script goes on to report a failure, since Redis rolls nothing back. */
public final class WriteBeforeFailureRule extends Rule {

    /** Each is held against each write, so a limit keeps the time linear. */
    private static final int MAX_FAILURES = 50;

    @Override
    public String id() {
        return "write-before-failure";
    }

    @Override
    protected void visitScript() {
        List<ReturnedCode> failures = new ArrayList<>();
        for (ReturnedCode returned : subject.codes()) {
            // A variable with several codes does not show which of them follows a write.
            boolean single = returned.returned().type().single() != null
                    && typeOf(returned.at()).single() != null;
            if (returned.status() instanceof StatusSpec.Raised && single && failures.size() < MAX_FAILURES) {
                failures.add(returned);
            }
        }
        List<RedisCall> writes = new ArrayList<>();
        for (RedisCall call : failures.isEmpty() ? List.<RedisCall>of() : subject.calls()) {
            if (call.writes() && !call.isHousekeeping()) {
                writes.add(call);
            }
        }
        for (ReturnedCode failure : failures) {
            Return exit = failure.returned().result().exit();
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
    private static boolean leadsTo(Expression write, Return exit) {
        boolean conditional = false;
        LuaNode node = write;
        for (; !node.parent().contains(exit); node = node.parent()) {
            LuaNode around = node.parent();
            if (around instanceof FunctionLiteral || leaves(around)) {
                return false;
            }
            conditional |= around instanceof If && node instanceof Block;
        }
        boolean otherBranch = node instanceof Block && node.parent() instanceof If;
        boolean nextRound =
                node.loop() != null && !leaves(node) && !leaves(node.parent()) && !(node.parent() instanceof Return);
        return (node.end() <= exit.start() && !conditional && !otherBranch) || nextRound;
    }

    // A write in the very branch that fails is meant to stay: it undoes the others, or it records the refusal.
    private static boolean isDeliberate(List<RedisCall> writes, Return exit) {
        for (RedisCall write : writes) {
            if (exit.parent().parent() instanceof If && exit.parent().contains(write.node())) {
                return true;
            }
        }
        return false;
    }

    private static boolean isUntested(RedisCall write) {
        for (Expression use : Flow.usesOf(List.of(write.node()))) {
            if (!(use.parent() instanceof CallStatement)
                    && !(use.parent() instanceof Return)
                    && !(use.parent() instanceof TableConstructor)) {
                return false;
            }
        }
        return true;
    }

    private static boolean leaves(LuaNode node) {
        return node instanceof Block block && block.endsByLeaving();
    }
}
