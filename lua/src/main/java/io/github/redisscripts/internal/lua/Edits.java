package io.github.redisscripts.internal.lua;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.springframework.util.Assert;
import org.springframework.util.StringUtils;

/**
 * Changes to a script's code that keep every line where it is, so that a line in Redis's error is a line of the files.
 * The Lua that is added must be one line.
 */
public final class Edits {

    /**
     * The order of edits at one offset: the wrapper of one expression closes before the wrapper of the next expression
     * opens.
     */
    private enum Phase {
        PRELUDE,
        CLOSE,
        OPEN,
        REPLACE
    }

    /** If two edits have the same phase and offset, the edit with the lower rank comes first. */
    private record Edit(int start, int end, Phase phase, int rank, String lua) {}

    private static final Comparator<Edit> ORDER =
            Comparator.comparingInt(Edit::start).thenComparing(Edit::phase).thenComparingInt(Edit::rank);

    private final Source source;
    private final List<Edit> edits = new ArrayList<>();

    Edits(Source source) {
        this.source = source;
    }

    /** The length of a first line that must stay first, without its break: {@code #!lua}, or Dragonfly's flags. */
    public static int headerLength(String code) {
        return code.startsWith("#!") || code.startsWith("--!df") ? Math.max(0, code.indexOf('\n')) : 0;
    }

    /** Adds statements that run before the script, after those added earlier. They must end with a semicolon. */
    public void prepend(String statements) {
        int header = headerLength(source.code());
        int start = header == 0 ? 0 : header + 1;
        edits.add(new Edit(start, start, Phase.PRELUDE, 0, oneLine(statements)));
    }

    /** Puts Lua before and after a node. When a node is wrapped twice, the first wrapper is the outer one. */
    public void wrap(LuaNode node, String before, String after) {
        int length = node.end() - node.start();
        edits.add(new Edit(node.start(), node.start(), Phase.OPEN, -length, oneLine(before)));
        edits.add(0, new Edit(node.end(), node.end(), Phase.CLOSE, length, oneLine(after)));
    }

    /**
     * Replaces the code between two offsets, in which no other edit may lie. Its line breaks are kept, before the last
     * character of the new code: Lua refuses a line break before the parenthesis of a call that may follow.
     */
    public void replace(int start, int end, String lua) {
        String breaks = "\n".repeat(StringUtils.countOccurrencesOf(source.code().substring(start, end), "\n"));
        int last = Math.max(0, oneLine(lua).length() - 1);
        edits.add(new Edit(start, end, Phase.REPLACE, 0, lua.substring(0, last) + breaks + lua.substring(last)));
    }

    /** The script with the edits made. */
    public byte[] apply() {
        String code = source.code();
        StringBuilder edited = new StringBuilder(code.length());
        int copied = 0;
        for (Edit edit : edits.stream().sorted(ORDER).toList()) {
            edited.append(code, copied, edit.start()).append(edit.lua());
            copied = edit.end();
        }
        return edited.append(code, copied, code.length()).toString().getBytes(ISO_8859_1);
    }

    private static String oneLine(String lua) {
        Assert.doesNotContain(lua, "\n", "An edit must not add a line");
        return lua;
    }
}
