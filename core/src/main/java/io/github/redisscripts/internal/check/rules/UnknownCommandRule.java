package io.github.redisscripts.internal.check.rules;

import io.github.redisscripts.internal.check.facts.Paths;
import io.github.redisscripts.internal.check.facts.RedisCall;
import io.github.redisscripts.internal.check.facts.Spelling;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.commands.Commands;
import io.github.redisscripts.internal.lua.commands.Invocation;
import io.github.redisscripts.internal.lua.commands.Mismatch;

/**
 * A command or an option that is probably misspelt. Never an error, since a server may have commands and options that
 * the command table lacks.
 */
final class UnknownCommandRule extends Rule {

    @Override
    void visitCommand(RedisCall call) {
        if (!takesWarnings()) {
            return;
        }
        String name = call.name();
        Invocation invocation = call.invocation();
        Mismatch mismatch = invocation == null ? null : invocation.mismatch();
        // Modules name their commands like JSON.SET.
        if (invocation == null && !name.isEmpty() && !name.contains(".")) {
            String suggestion = name.contains(" ")
                    ? " Pass each word as an argument of its own."
                    : Spelling.suggest(name, Commands.names(), " If your server has it, switch this rule off.");
            warning(call.argument(0), "Redis has no command " + name + "." + suggestion);
        } else if (invocation != null
                && mismatch != null
                && mismatch.kind() == Mismatch.Kind.UNKNOWN_OPTION
                && mismatch.position() < call.size()) {
            Expression option = call.argument(mismatch.position());
            if (option.origin().isParameter() && !Paths.alwaysRuns(option)) {
                // The function may reach this command only when it has other arguments.
                return;
            }
            String text = facts.types().asWritten(option).word().text();
            String form = " Its form is: " + invocation.command().usage();
            warning(
                    option,
                    text == null
                            ? name + " takes an option here, and this is not an option." + form
                            : name + " has no option '" + text + "' here."
                                    + Spelling.suggest(text, mismatch.options(), form));
        }
    }
}
