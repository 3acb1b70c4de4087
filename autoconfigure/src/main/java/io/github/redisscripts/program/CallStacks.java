package io.github.redisscripts.program;

import io.github.redisscripts.lua.Edits;
import io.github.redisscripts.lua.Expression.Call;
import io.github.redisscripts.lua.Expression.FunctionLiteral;
import io.github.redisscripts.lua.LuaScript;
import io.github.redisscripts.lua.Statement.Return;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Makes an error name the lines that led to it. Redis names only the innermost, which says little in a shared function.
 */
final class CallStacks {

    /**
     * An error as Redis words it without the wrapper.
     *
     * @param lines in Redis's numbering, innermost first; empty if the error has none
     */
    record Stack(String error, List<Integer> lines) {}

    private static final ErrorNotes NOTES = new ErrorNotes("lines");

    private static final Pattern LINES = Pattern.compile("( [0-9]{1,9})++");

    /** The line that Redis adds to an error: at its start in 6.2, and at its end from 7. */
    private static final Pattern RAISED_AT = Pattern.compile(
            "(^ERR Error running script \\(call to \\w+\\): @user_script:|, on @user_\\w+:(?=[0-9]+\\.$))[0-9]+");

    /**
     * After SCRIPT KILL, each new line of Lua raises the error again, even in Redis's own error handler. So the wrapper
     * does not raise this error again. It returns it from the line that caught it, with a position in the form that
     * Redis 7 gives.
     */
    private static final String RETURN_IF_KILLED = "local text = type(reply) == 'table' and reply.err or reply "
            + "local killed = type(text) == 'string' and string.match(text, '^E?R?R? ?(Script killed by user.*)') "
            + "if killed then return {err = 'ERR ' .. killed .. ' script: killed, on @user_%s:0.'} end";

    private static final int MAX_LEVEL = 50;

    private CallStacks() {}

    /** Whether an included file defines a function. Only then are errors caught, which costs time. */
    static boolean includesFunctions(LuaScript script) {
        return script.files().size() > 1
                && script.all(FunctionLiteral.class).stream()
                        .anyMatch(function -> !script.locate(function).file().equals(script.name()));
    }

    /** The calls in {@code return f()}, for which Lua drops the caller from the stack. */
    static Stream<Call> tailCalls(LuaScript script) {
        return script.all(Call.class).stream()
                .filter(call ->
                        call.parent() instanceof Return exit && exit.values().size() == 1);
    }

    /**
     * Puts parentheses around the script's top-level tail calls, to keep their lines on the stack. Tail calls inside
     * functions stay, since a script may use them as a loop.
     */
    static void keepOutermostLine(LuaScript script, Edits edits) {
        tailCalls(script).filter(call -> !call.isInFunction()).forEach(call -> edits.wrap(call, "(", ")"));
    }

    /**
     * Lua that runs {@code action} with {@code line} set to each of the script's lines on the stack. A script has no
     * debug library, but {@code error} tells the position of any level.
     *
     * @param lastLine the script's last, in Redis's numbering; the wrappers follow it
     */
    static String forEachLine(int lastLine, String action) {
        return "for level = 3, " + MAX_LEVEL + " do "
                + "local line = tonumber((string.match(select(2, pcall(error, '', level)), '^user_%a+:(%d+)'))) "
                + "if line and line <= " + lastLine + " then " + action + " end end";
    }

    /** Lua that calls {@code script}, leaves its result in {@code reply}, and notes the lines of an error. */
    static String catching(int lastLine, boolean function) {
        String note = "local note = '' " + forEachLine(lastLine, "note = note .. ' ' .. line");
        return NOTES.run(note, RETURN_IF_KILLED.formatted(function ? "function" : "script"));
    }

    static Stack read(String error) {
        ErrorNotes.Split split = NOTES.split(error);
        String note = split.note();
        if (note == null || !LINES.matcher(note).matches()) {
            return new Stack(split.error(), List.of());
        }
        List<Integer> lines =
                Stream.of(note.strip().split(" ")).map(Integer::valueOf).toList();
        // Redis has named the wrapper's line, where the error was raised again.
        return new Stack(RAISED_AT.matcher(split.error()).replaceFirst("$1" + lines.get(0)), lines);
    }
}
