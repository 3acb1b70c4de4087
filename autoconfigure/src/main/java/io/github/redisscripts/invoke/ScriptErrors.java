package io.github.redisscripts.invoke;

import io.github.redisscripts.OutcomeUnknownException;
import io.github.redisscripts.RedisScriptException;
import io.github.redisscripts.ScriptFailedException;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.definition.Definition;
import io.github.redisscripts.lua.SourceLocation;
import io.github.redisscripts.redis.ErrorReply;
import io.github.redisscripts.redis.Program;
import io.github.redisscripts.redis.Undelivered;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Words what Redis and the connection report in terms of the user's method, file and line. */
final class ScriptErrors {

    private static final Pattern POSITION = Pattern.compile("@?user_(?:script|function):([0-9]{1,9})");

    /** What Redis wraps an error in; its line numbers are those of the assembled script. */
    private static final Pattern WRAPPING = Pattern.compile(
            "^ERR Error (running script \\(call to \\w+\\)|compiling \\w+( \\(new function\\))?): "
                    + "|(^ERR )?@?(user_script|user_function|enable_strict_lua): ?[0-9]+: | ?script: \\w+, on @user_\\w+:[0-9]+\\.$");

    private ScriptErrors() {}

    /** Whether the script was stopped by the error, rather than returning it. */
    static boolean wasRaised(ErrorReply error) {
        return POSITION.matcher(error.text()).find();
    }

    static RedisScriptException of(Undelivered undelivered, Definition definition) {
        String reason = undelivered.reason();
        return undelivered.mayHaveRun()
                ? new OutcomeUnknownException(
                        definition.subject() + " was sent, and may or may not have run: " + reason
                                + ". Check its effect before calling again.",
                        undelivered.cause())
                : new ScriptNotRunException(
                        definition.subject() + " did not run: " + reason + ".", undelivered.cause());
    }

    static ScriptFailedException of(ErrorReply error, Definition definition, Program program) {
        StringBuilder message = new StringBuilder(definition.subject())
                .append(error.nested() ? " returned an error within its reply: " : " failed: ")
                .append(withoutWrapping(error.text()));
        SourceLocation location = locate(error.text(), definition, program);
        if (location != null) {
            message.append("\n    at ")
                    .append(location.file())
                    .append(':')
                    .append(location.line())
                    .append(": ")
                    .append(location.text().strip());
        }
        if (error.text().contains("too many results to unpack")) {
            message.append("\n    Lua's unpack takes at most 7,999 values. Send fewer, or unpack them in chunks.");
        }
        message.append("\n    Writes that it made before the error remain: nothing rolls back.");
        return new ScriptFailedException(message.toString(), error.text());
    }

    static @Nullable SourceLocation locate(String error, Definition definition, Program program) {
        Matcher position = POSITION.matcher(error);
        return position.find()
                ? definition.script().locate(program.scriptLine(Integer.parseInt(position.group(1))))
                : null;
    }

    static String withoutWrapping(String error) {
        return WRAPPING.matcher(error).replaceAll("").strip();
    }
}
