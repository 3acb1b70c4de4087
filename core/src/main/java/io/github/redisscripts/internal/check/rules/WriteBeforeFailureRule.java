package io.github.redisscripts.internal.check.rules;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.internal.check.facts.RedisCall;
import io.github.redisscripts.internal.check.facts.ReturnedCode;
import io.github.redisscripts.internal.contract.StatusSpec;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.FunctionLiteral;
import io.github.redisscripts.internal.lua.Expression.TableConstructor;
import io.github.redisscripts.internal.lua.LuaNode;
import io.github.redisscripts.internal.lua.Statement.Block;
import io.github.redisscripts.internal.lua.Statement.CallStatement;
import io.github.redisscripts.internal.lua.Statement.If;
import io.github.redisscripts.internal.lua.Statement.Return;
import io.github.redisscripts.internal.lua.values.Flow;
import java.util.List;

/** A write that stays behind when the script goes on to report a failure, since Redis rolls nothing back. */
final class WriteBeforeFailureRule extends Rule {

    /** Each failure is compared with each write, so a limit keeps the time linear. */
    private static final int MAX_FAILURES = 50;

    @Override
    void visitScript() {
        facts.returnedCodes().stream()
                // A variable with several codes does not show which of them follows a write.
                .filter(code -> code.returned().type().single() != null
                        && typeOf(code.at()).single() != null)
                .filter(code -> code.status() instanceof StatusSpec.Raised)
                .limit(MAX_FAILURES)
                .forEach(this::check);
    }

    private void check(ReturnedCode failure) {
        Return exit = failure.returned().result().exit();
        List<RedisCall> before = facts.commands().stream()
                .filter(call -> call.writes() && !call.isHousekeeping() && leadsTo(call.node(), exit))
                .toList();
        // A write in the branch that fails is meant to stay: it undoes the other writes, or it records the refusal.
        if (exit.parent().parent() instanceof If
                && before.stream().anyMatch(write -> exit.parent().contains(write.node()))) {
            return;
        }
        for (RedisCall write : before) {
            if (takesWarnings() && isUntested(write)) {
                int line = facts.script().locate(failure.returned().node()).line();
                warning(
                        write.argument(0),
                        "This write stays when the script goes on to return " + failure.text() + " (line " + line
                                + "), which raises "
                                + requireNonNull(failure.status()).label()
                                + ". Redis rolls nothing back: test first, and write last.");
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

    private static boolean isUntested(RedisCall write) {
        return Flow.usesOf(List.of(write.node())).stream()
                .map(LuaNode::parent)
                .allMatch(user ->
                        user instanceof CallStatement || user instanceof Return || user instanceof TableConstructor);
    }

    private static boolean leaves(LuaNode node) {
        return node instanceof Block block && block.endsByLeaving();
    }
}
