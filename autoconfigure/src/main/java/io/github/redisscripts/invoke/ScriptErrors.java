package io.github.redisscripts.invoke;

import io.github.redisscripts.OutcomeUnknownException;
import io.github.redisscripts.RedisScriptException;
import io.github.redisscripts.RequestIdReusedException;
import io.github.redisscripts.ScriptFailedException;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.UnexpectedReplyException;
import io.github.redisscripts.definition.Definition;
import io.github.redisscripts.execution.CallResult;
import io.github.redisscripts.lua.SourceLocation;
import io.github.redisscripts.program.LocatedError;
import io.github.redisscripts.program.Program;
import java.util.regex.Pattern;

/** Turns a failed call into an exception that names the user's method, file and line. */
final class ScriptErrors {

    /**
     * The text that Redis adds around an error. It is removed, because its line numbers are those of the assembled
     * script.
     */
    private static final Pattern WRAPPING = Pattern.compile(
            "^ERR Error (running script \\(call to \\w+\\)|compiling \\w+( \\(new function\\))?): "
                    + "|(^ERR )?@?(user_script|user_function|enable_strict_lua): ?[0-9]+: | ?script: \\w+, on @user_\\w+:[0-9]+\\.$");

    private ScriptErrors() {}

    /** The exception for a call that ended without a reply. */
    static RedisScriptException of(CallResult result, Definition definition, Program program) {
        if (result instanceof CallResult.NotRun notRun) {
            return new ScriptNotRunException(
                    definition.subject() + " did not run: " + notRun.reason() + ".", notRun.cause());
        }
        if (result instanceof CallResult.Unknown unknown) {
            String remedy = definition.contract().guarantee().callerId() != null
                    ? "Call again with the same request id to find out."
                    : "Check its effect before calling again.";
            return new OutcomeUnknownException(
                    definition.subject() + " was sent, and may or may not have run: " + unknown.reason() + ". "
                            + remedy,
                    unknown.cause());
        }
        if (result instanceof CallResult.IdReused) {
            return new RequestIdReusedException(
                    definition.subject()
                            + " did not run: its request id has been used with other keys or arguments. Give each request an id of its own.");
        }
        if (result instanceof CallResult.ReplyNotKept) {
            return new UnexpectedReplyException(
                    definition.subject()
                            + " has already run for this request, and its receipt could not hold the reply. "
                            + "A receipt holds numbers, strings, booleans, and plain tables of them nested up to 15 deep.",
                    null);
        }
        return failure((CallResult.Failed) result, definition, program);
    }

    private static ScriptFailedException failure(CallResult.Failed failed, Definition definition, Program program) {
        LocatedError error = program.locate(failed.error());
        StringBuilder message = new StringBuilder(definition.subject())
                .append(
                        failed.how() == CallResult.Failed.How.NESTED
                                ? " returned an error within its reply: "
                                : " failed: ")
                .append(withoutWrapping(error.text()));
        if (error.location() != null) {
            message.append("\n    at ").append(quote(error.location()));
        }
        error.callers().forEach(caller -> message.append("\n    called from ").append(quote(caller)));
        if (error.text().contains("too many results to unpack")) {
            message.append(
                    "\n    Lua's unpack gives fewer than 8,000 values at a time. Send fewer, or call the command in "
                            + "chunks of 1,000: unpack(t, i, math.min(i + 999, #t)).");
        }
        message.append("\n    Writes that it made before the error remain: nothing rolls back.");
        return new ScriptFailedException(message.toString(), error.text());
    }

    private static String quote(SourceLocation location) {
        return location.file() + ":" + location.line() + ": " + location.text().strip();
    }

    static String withoutWrapping(String error) {
        return WRAPPING.matcher(error).replaceAll("").strip();
    }
}
