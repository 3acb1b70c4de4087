package io.github.redisscripts.internal.invoke;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.github.redisscripts.OutcomeUnknownException;
import io.github.redisscripts.Receipt;
import io.github.redisscripts.RedisScriptException;
import io.github.redisscripts.RequestIdReusedException;
import io.github.redisscripts.ScriptFailedException;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.UnexpectedReplyException;
import io.github.redisscripts.internal.codec.replies.ErrorInReply;
import io.github.redisscripts.internal.codec.replies.Replays;
import io.github.redisscripts.internal.definition.Definition;
import io.github.redisscripts.internal.execution.CallResult;
import io.github.redisscripts.internal.execution.Request;
import io.github.redisscripts.internal.lua.SourceLocation;
import io.github.redisscripts.internal.program.Program;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns how a call ended into its method's result, or an exception that names the user's method, file and line. */
final class MethodResults {

    /**
     * The position that Lua and Redis put before an error. It is removed, because its line number refers to the
     * assembled script.
     */
    private static final Pattern POSITION = Pattern.compile("^ERR Error compiling \\w+( \\(new function\\))?: "
            + "|(^ERR )?@?(user_script|user_function|enable_strict_lua): ?[0-9]+: ");

    private final Definition definition;
    private final Program program;

    /** Null unless the method has a request id. */
    private final @Nullable Replays replays;

    private final boolean mayBlock;

    MethodResults(Definition definition, Program program) {
        this.mayBlock = definition.decoder().type().callsApplication();
        this.definition = definition;
        this.program = program;
        this.replays = definition.contract().guarantee().callerId() != null
                ? new Replays(definition.decoder().type())
                : null;
    }

    /** Whether making the result runs code of the application that may block, as a converter that uses Redis does. */
    boolean mayBlock() {
        return mayBlock;
    }

    /** What a receipt keeps of the result type. */
    byte[] signature() {
        return replays != null ? replays.signature() : new byte[0];
    }

    /**
     * The script's reply; or, if the script returned an error that the method declares as a status, the reply that this
     * error stands for.
     */
    @Nullable Object replyIn(CallResult result) {
        CallResult first = result instanceof CallResult.Replayed replay ? replay.first() : result;
        if (first instanceof CallResult.Replied replied) {
            return replied.reply();
        }
        return first instanceof CallResult.Failed failed && failed.stack() == null
                ? definition.decoder().replyOfError(failed.error())
                : null;
    }

    /** @param reply what {@link #replyIn} gave */
    @Nullable Object valueOf(Request request, CallResult result, @Nullable Object reply) {
        boolean inReceipt = definition.contract().result().inReceipt();
        boolean needsKey = inReceipt || result instanceof CallResult.Replayed;
        return valueOf(needsKey ? receiptKeyOf(request) : "", inReceipt, result, reply);
    }

    /** @param inReceipt whether to put the value in a {@link Receipt} */
    @SuppressWarnings("NullAway") // A receipt's value is null only where its declared type allows it.
    @Nullable Object valueOf(String receiptKey, boolean inReceipt, CallResult result, @Nullable Object reply) {
        Object value = result instanceof CallResult.Replayed replay
                ? replay(replay, reply, receiptKey)
                : decode(result, reply, null, definition.subject());
        return inReceipt ? new Receipt<>(value, result instanceof CallResult.Replayed, receiptKey) : value;
    }

    private @Nullable Object decode(
            CallResult first, @Nullable Object reply, CallResult.@Nullable Replayed replay, String subject) {
        if (reply == null && !(first instanceof CallResult.Replied)) {
            throw exceptionOf(first, subject, replay != null);
        }
        boolean resp3 = first instanceof CallResult.Replied replied && replied.resp3();
        try {
            return replay == null
                    ? definition.decoder().decode(reply, resp3)
                    : requireNonNull(replays).decode(reply, resp3, replay.format(), replay.signature(), subject);
        } catch (ErrorInReply ex) {
            throw failure(
                    new CallResult.Failed(String.valueOf(ex.getMessage()), null),
                    subject + " returned an error within its reply: ",
                    ex.reply(),
                    replay != null);
        }
    }

    private @Nullable Object replay(CallResult.Replayed replay, @Nullable Object reply, String key) {
        String subject = definition.subject() + ", in a replay of its receipt " + key + ",";
        try {
            return decode(replay.first(), reply, replay, subject);
        } catch (RuntimeException ex) {
            // The message of an @OnStatus exception may come from the application, so the note goes beside it.
            ex.addSuppressed(new ReplayNote(key));
            throw ex;
        }
    }

    /** The exception for a call that ended without a reply. */
    private RedisScriptException exceptionOf(CallResult result, String subject, boolean replayed) {
        if (result instanceof CallResult.NotRun notRun) {
            if (replays != null && !notRun.hasNoReceipt()) {
                return new OutcomeUnknownException(
                        subject + " did not run now: " + notRun.reason()
                                + ". Its receipt could not be read, so an earlier"
                                + " call with this request id may have run. Call again with the same request id to find out.",
                        notRun.cause());
            }
            return new ScriptNotRunException(subject + " did not run: " + notRun.reason() + ".", notRun.cause());
        }
        if (result instanceof CallResult.Unknown unknown) {
            String remedy = definition.contract().guarantee().callerId() != null
                    ? "Call again with the same request id to find out."
                    : "Check its effect before calling again.";
            return new OutcomeUnknownException(
                    subject + " was sent, and may or may not have run: " + unknown.reason() + ". " + remedy,
                    unknown.cause());
        }
        if (result instanceof CallResult.IdReused reused && reused.inOtherTransaction()) {
            return new RequestIdReusedException(
                    subject + " did not run now, because its request id has already run for some calls"
                            + " of the transaction and not for others. Calls that share an id in a transaction count as one request,"
                            + " whatever their scopes. If they are separate requests, send them apart or give them different ids.");
        }
        if (result instanceof CallResult.IdReused) {
            return new RequestIdReusedException(
                    "A call with this request id has already run, with other parameters, so " + subject
                            + " did not run now. If this call repeats that one, a new id would run it a second time."
                            + " List what may differ in a repeat in @RequestId(ignore = ...).");
        }
        if (result instanceof CallResult.Unreadable unreadable) {
            return new UnexpectedReplyException(subject + " ran, but its reply " + unreadable.reason() + ".", null);
        }
        return failure((CallResult.Failed) result, subject + " failed: ", null, replayed);
    }

    private ScriptFailedException failure(
            CallResult.Failed failed, String opening, @Nullable Object reply, boolean replayed) {
        String error = withoutWrapping(failed.error());
        StringBuilder message = new StringBuilder(opening).append(error);
        String role = "at ";
        for (SourceLocation line : program.locate(failed.error(), failed.stack(), replayed)) {
            message.append("\n    " + role + line.file() + ":" + line.line() + ": "
                    + line.text().strip());
            role = "called from ";
        }
        if (error.contains("too many results to unpack")) {
            message.append(
                    "\n    Lua's unpack gives fewer than 8,000 values at a time. Send fewer, or call the command in "
                            + "chunks of 1,000: unpack(t, i, math.min(i + 999, #t)).");
        }
        message.append("\n    Writes that it made before the error remain: nothing rolls back.");
        return new ScriptFailedException(message.toString(), error, reply);
    }

    static String withoutWrapping(String error) {
        return POSITION.matcher(error).replaceAll("");
    }

    private static String receiptKeyOf(Request request) {
        return new String(requireNonNull(requireNonNull(request.claims()).key()), UTF_8);
    }

    private static final class ReplayNote extends RuntimeException {

        ReplayNote(String key) {
            super(
                    "This is the first outcome of the request, and the script did not run again. To let it run again, look it up and call StoredOutcome.forget(). Its key is "
                            + key,
                    null,
                    false,
                    false);
        }
    }
}
