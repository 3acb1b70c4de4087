package io.github.redisscripts.internal.lua;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/**
 * Lua code and the files that its lines came from.
 *
 * @param code one char for each byte, since Lua has no notion of an encoding; lines end in a line feed
 * @param segments in the order of the code, the first at offset 0
 */
record Source(String code, List<Segment> segments) {

    /** From {@code offset} on, the code is that of {@code file} from the start of {@code line} on. */
    record Segment(int offset, String file, int line) {}

    Source(String file, String code) {
        this(code, List.of(new Segment(0, file, 1)));
    }

    /** Marks the code from {@code start} to {@code end}, or to the end of the line if that comes first. */
    SourceLocation locate(int start, int end) {
        Segment segment = segmentAt(start);
        int line = segment.line();
        int lineStart = segment.offset();
        int lineEnd = endOfLine(lineStart);
        while (lineEnd < start) {
            line++;
            lineStart = lineEnd + 1;
            lineEnd = endOfLine(lineStart);
        }
        return new SourceLocation(
                segment.file(),
                line,
                Bytes.toText(code.substring(lineStart, lineEnd)),
                Bytes.toText(code.substring(lineStart, start)).length(),
                Bytes.toText(code.substring(start, Math.min(end, lineEnd))).length());
    }

    @Nullable SourceLocation locateLine(int line) {
        int start = 0;
        for (int i = 1; i < line && start < code.length(); i++) {
            start = endOfLine(start) + 1;
        }
        return line < 1 || start >= code.length() ? null : locate(start, start);
    }

    Segment segmentAt(int offset) {
        Segment segment = segments.get(0);
        for (Segment next : segments) {
            if (next.offset() <= offset) {
                segment = next;
            }
        }
        return segment;
    }

    /** Whether only white space stands before an offset on its line. */
    boolean startsLine(int offset) {
        return code.substring(code.lastIndexOf('\n', offset) + 1, offset).isBlank();
    }

    int endOfLine(int offset) {
        int end = code.indexOf('\n', offset);
        return end < 0 ? code.length() : end;
    }

    InvalidLuaException syntaxError(int start, int end, String message) {
        return new InvalidLuaException("syntax", locate(start, end), message);
    }

    /** The length of the {@code #!lua flags=...} line, which Redis reads and Lua never sees; 0 if there is none. */
    int shebangLength() {
        return code.startsWith("#!") ? endOfLine(0) : 0;
    }

    /**
     * The flags of the shebang, or null without one. Which flags exist depends on the server, so the server judges
     * them.
     */
    @Nullable List<String> flags() throws InvalidLuaException {
        int length = shebangLength();
        if (length == 0) {
            return null;
        }
        String[] words = StringUtils.tokenizeToStringArray(code.substring(0, length), " \t");
        if (!words[0].equals("#!lua")) {
            throw syntaxError(0, length, "Redis runs only #!lua. Write that, or remove the line.");
        }
        if (length == code.length()) {
            throw syntaxError(0, length, "No script follows the #!lua line. Add one.");
        }
        List<String> flags = new ArrayList<>();
        for (int i = 1; i < words.length; i++) {
            if (!words[i].startsWith("flags=")) {
                throw syntaxError(
                        0,
                        length,
                        "A script's #!lua line takes only flags=a,b. Remove " + Bytes.toText(words[i]) + ".");
            }
            flags.addAll(List.of(StringUtils.tokenizeToStringArray(words[i].substring("flags=".length()), ",")));
        }
        return List.copyOf(flags);
    }
}
