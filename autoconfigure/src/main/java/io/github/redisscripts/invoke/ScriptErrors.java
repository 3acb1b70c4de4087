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
import org.jspecify.annotations.Nullable;

/** Turns a failed call into an exception that names the user's method, file and line. */
final class ScriptErrors {

    /**
     * The text that Redis adds around an error. It is removed, because its line numbers are those of the assembled
     * script.
     */
    private static final Pattern WRAPPING = Pattern.compile(
            "^ERR Error (running script \\(call to \\w+\\)|compiling \\w+( \\(new function\\))?): "
                    + "|(^ERR )?@?(user_script|user_function|enable_strict_lua): ?[0-9]+: | ?script: \\w+, on @user_\\w+:[0-9]+\\.$");

    private final Definition definition;
    private final Program program;
    private final @Nullable String receiptPrefix;

    /** @param receiptPrefix null unless the method runs exactly once */
    ScriptErrors(Definition definition, Program program, @Nullable String receiptPrefix) {
        this.definition = definition;
        this.program = program;
        this.receiptPrefix = receiptPrefix;
    }

    /** The exception for a call that ended without a reply. */
    RedisScriptException of(CallResult result, String subject) {
        if (result instanceof CallResult.NotRun notRun) {
            boolean mayBeReceipt = receiptPrefix != null && notRun.reason().matches("(?s).*(NOPERM|its receipt).*");
            return new ScriptNotRunException(
                    subject + " did not run: " + notRun.reason() + "."
                            + (mayBeReceipt ? " Its receipts need the key pattern ~" + receiptPrefix + "*." : ""),
                    notRun.cause());
        }
        if (result instanceof CallResult.Unknown unknown) {
            String remedy = definition.contract().guarantee().callerId() != null
                    ? "Call again with the same request id to find out."
                    : "Check its effect before calling again.";
            return new OutcomeUnknownException(
                    subject + " was sent, and may or may not have run: " + unknown.reason() + ". " + remedy,
                    unknown.cause());
        }
        if (result instanceof CallResult.IdReused) {
            return new RequestIdReusedException(
                    "A call with this request id has already run, with other parameters, so " + subject
                            + " did not run now. If this call repeats that one, a new id would run it a second time."
                            + " List what may differ in a repeat in @RequestId(ignore = ...).");
        }
        if (result instanceof CallResult.ReplyNotKept) {
            return new UnexpectedReplyException(
                    subject
                            + " has already run for this request, and its receipt could not hold the reply. "
                            + "A receipt holds numbers, strings, booleans, and plain tables of them nested up to 15 deep.",
                    null);
        }
        return failure((CallResult.Failed) result, subject);
    }

    private ScriptFailedException failure(CallResult.Failed failed, String subject) {
        LocatedError error = program.locate(failed.error());
        StringBuilder message = new StringBuilder(subject)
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
