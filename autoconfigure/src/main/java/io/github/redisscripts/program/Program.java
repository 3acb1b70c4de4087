package io.github.redisscripts.program;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.lua.Edits;
import io.github.redisscripts.lua.LuaScript;
import io.github.redisscripts.lua.SourceLocation;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.ThrowingSupplier;

/** What Redis runs for one method: a script, or the library that wraps it as a function. */
public final class Program {

    private static final Pattern POSITION = Pattern.compile("@?user_(script|function):([0-9]{1,9})");

    /** Redis 6.2 puts the line that raised the error before the message's own, which differs for error(text, 2). */
    private static final Pattern TWO_POSITIONS = Pattern.compile("(@user_script:[0-9]+): (user_script:[0-9]+)");

    private static final int VERSION_LENGTH = 12;
    private static final Pattern VERSION = Pattern.compile(" script: ([0-9a-f]{" + VERSION_LENGTH + "}), on ");

    private final LuaScript script;
    private final byte[] source;
    private final String id;
    private final String version;
    private final @Nullable String libraryPrefix;
    private final boolean namesCallers;
    private final List<CoverageCounter> counters;

    /**
     * Wraps a script for sending.
     *
     * @param edits those that the method needs; more are added here
     * @param receipt null for a method without receipts
     * @param function how to name it as a function; null to run it as a script
     * @param probed whether a test watches it
     */
    public Program(
            LuaScript script,
            Edits edits,
            ReplyWrapper reply,
            @Nullable ReceiptWrapper receipt,
            @Nullable AsFunction function,
            boolean probed) {
        this.script = script;
        String writers = reply.exactNumbers() ? NumberText.rewrite(script, edits) : "";
        this.version = sha1(edits.apply()).substring(0, VERSION_LENGTH);
        this.namesCallers = CallStacks.includesFunctions(script);
        if (namesCallers) {
            CallStacks.keepOutermostLine(script, edits);
        }
        this.counters = probed ? ProbeEdits.make(script, edits) : List.of();

        // The wrappers, from the inside out.
        Chunk chunk = Chunk.of(edits.apply());
        int lastLine = chunk.lines() + headerLines(function != null);
        chunk = probed ? ProbeWrapper.watch(chunk, script) : chunk;
        // A probe needs the stack too, since a failing command raises its error in the probe's code.
        String catching = probed || namesCallers ? CallStacks.catching(lastLine, function != null) : null;
        // The receipt's wrapper passes a returned error on inside its own reply, which marks it as well.
        chunk = reply.wrap(chunk, script, writers, catching, receipt == null);
        chunk = receipt != null ? receipt.wrap(chunk, version) : chunk;
        chunk = probed ? ProbeWrapper.report(chunk, lastLine) : chunk;

        FunctionLibrary library = function != null ? new FunctionLibrary(chunk, script.flags(), function) : null;
        this.source = library != null ? library.source() : chunk.bytes();
        this.id = library != null ? library.name() : sha1(source);
        this.libraryPrefix = function != null ? FunctionLibrary.prefixOf(function.application()) : null;
    }

    static String sha1(byte[] bytes) {
        return HexFormat.of()
                .formatHex(ThrowingSupplier.of(() -> MessageDigest.getInstance("SHA-1"))
                        .get()
                        .digest(bytes));
    }

    /** The script's SHA, or the name of the function and of its library. */
    public String id() {
        return id;
    }

    public byte[] source() {
        return source;
    }

    public boolean isFunction() {
        return libraryPrefix != null;
    }

    /** What the names of all the application's libraries start with. */
    public String libraryPrefix() {
        return requireNonNull(libraryPrefix);
    }

    public LuaScript script() {
        return script;
    }

    /** In the order of their numbers; none unless it is probed. */
    public List<CoverageCounter> counters() {
        return counters;
    }

    /** Where a line in Redis's numbering came from, or null if it is none of the files'. */
    public @Nullable SourceLocation locate(int line) {
        return script.locate(line - headerLines(isFunction()));
    }

    /** Finds the lines that an error of Redis's points at. */
    public LocatedError locate(String error) {
        CallStacks.Stack stack = CallStacks.read(error);
        Matcher raisedBy = VERSION.matcher(stack.error());
        // An error from a receipt may have been raised by another version of the script.
        MatchResult position = raisedBy.find() && !raisedBy.group(1).equals(version) ? null : positionIn(stack.error());
        if (position == null) {
            return new LocatedError(stack.error(), null, List.of());
        }
        int header = headerLines(position);
        int line = Integer.parseInt(position.group(2));
        List<SourceLocation> callers = stack.lines().stream()
                .dropWhile(inner -> inner != line)
                .distinct()
                .skip(1)
                .flatMap(caller -> Stream.ofNullable(script.locate(caller - header)))
                .toList();
        return new LocatedError(stack.error(), script.locate(line - header), namesCallers ? callers : List.of());
    }

    /** The first position that is a line of the files, and not of a wrapper. The message's own comes before Redis's. */
    private @Nullable MatchResult positionIn(String error) {
        return POSITION.matcher(TWO_POSITIONS.matcher(error).replaceFirst("$2: $1"))
                .results()
                .filter(position -> script.locate(Integer.parseInt(position.group(2)) - headerLines(position)) != null)
                .findFirst()
                .orElse(null);
    }

    /** Takes the mode from the error's text, because a replayed error may have been raised in the other mode. */
    private static int headerLines(MatchResult position) {
        return headerLines(position.group(1).equals("function"));
    }

    private static int headerLines(boolean function) {
        return function ? FunctionLibrary.HEADER_LINES : 0;
    }

    /**
     * How to register a script as a function.
     *
     * @param label goes into the function's name, for people to read
     */
    public record AsFunction(String application, String label, boolean readOnly) {}
}
