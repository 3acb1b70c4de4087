package io.github.redisscripts.program;

import org.jspecify.annotations.Nullable;

/**
 * Carries data out of a script that fails. A wrapper catches the error, adds a note to its text and raises it again, so
 * Redis still words it and counts it as an error. The note is removed before anyone sees the text.
 */
final class ErrorNotes {

    /** An error's text without a note, and that note, or null if it had none. */
    record Split(String error, @Nullable String note) {}

    // The note goes before a zero byte, where Redis cuts an error off.
    private static final String LUA = """
            local function addNote(problem)
              %s
              local function noted(text)
                local cut = string.find(text, '%%z') or #text + 1
                return string.sub(text, 1, cut - 1) .. '%s' .. note .. '}' .. string.sub(text, cut)
              end
              if type(problem) ~= 'table' then return noted(tostring(problem)) end
              if type(problem.err) == 'string' then problem.err = noted(problem.err) end
              return problem
            end
            local ran, reply = xpcall(script, addNote) if not ran then %s error(reply, 0) end
            """;

    private final String opening;

    ErrorNotes(String name) {
        this.opening = " {redis-scripts " + name + ":";
    }

    /**
     * Lua that calls {@code script} and leaves its result in {@code reply}.
     *
     * @param note statements that run where the error is raised, and declare the local {@code note}: a text with no
     *     brace
     * @param beforeRaising statements that see the noted error in {@code reply}, on the line that caught it
     */
    String run(String note, String beforeRaising) {
        return LUA.formatted(note, opening, beforeRaising);
    }

    Split split(String error) {
        int start = error.lastIndexOf(opening);
        int end = start < 0 ? -1 : error.indexOf('}', start);
        return end < 0
                ? new Split(error, null)
                : new Split(
                        error.substring(0, start) + error.substring(end + 1),
                        error.substring(start + opening.length(), end));
    }
}
