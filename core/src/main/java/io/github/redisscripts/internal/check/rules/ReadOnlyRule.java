package io.github.redisscripts.internal.check.rules;

import io.github.redisscripts.internal.check.facts.RedisCall;
import io.github.redisscripts.internal.lua.commands.Commands;
import io.github.redisscripts.internal.lua.commands.Invocation;
import java.util.List;

/** A write in a script that is declared to make none. */
final class ReadOnlyRule extends Rule {

    @Override
    void visitCommand(RedisCall call) {
        List<String> flags = facts.script().flags();
        boolean flagged = flags != null && flags.contains("no-writes");
        if (!facts.contract.readOnly() && !flagged) {
            return;
        }
        Invocation invocation = call.invocation();
        if (call.writes() || (invocation != null && invocation.command().mayReplicate())) {
            String twin = call.name() + "_RO";
            String cause = call.writes() ? " is a write command" : " counts as a write, since Redis replicates it";
            String declaration = flagged ? "the script is flagged no-writes" : "the method is readOnly";
            String remedy = Commands.find(twin) != null ? "Use " + twin : "Drop the write";
            String marker = flagged ? "the flag" : "readOnly";
            error(
                    call.argument(0),
                    call.name() + cause + ", and " + declaration + ". " + remedy + ", or remove " + marker + ".");
        }
    }
}
