package io.github.redisscripts.internal.program;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import io.github.redisscripts.internal.lua.Edits;
import io.github.redisscripts.internal.lua.LuaScript;
import io.github.redisscripts.internal.lua.SourceLocation;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;
import org.springframework.util.function.ThrowingSupplier;

/** What Redis runs for one method: a script, or the library that wraps it as a function. */
public final class Program {

    private static final Pattern POSITION = Pattern.compile("user_(script|function): ?([0-9]{1,9})");
    private static final int VERSION_LENGTH = 12;

    private final LuaScript script;
    private final byte[] source;
    private final String id;
    private final String version;

    /** The line of the error handler, whose position leads each stack. */
    private final int handlerLine;

    private final @Nullable String libraryPrefix;
    private final List<CoverageCounter> counters;

    /**
     * Wraps a script for sending.
     *
     * @param edits those that the method needs; more are added here
     * @param exactNumbers false to leave the script's numbers to plain Lua
     * @param receipt null for a method without receipts
     * @param function how to name it as a function; null to run it as a script
     * @param probed whether a test watches it
     */
    public Program(
            LuaScript script,
            Edits edits,
            boolean exactNumbers,
            @Nullable ReceiptWrapper receipt,
            @Nullable AsFunction function,
            boolean probed) {
        this.script = script;
        HelperNames helpers = HelperNames.avoiding(script);
        NumberPrelude numbers = new NumberPrelude(helpers);
        if (exactNumbers) {
            NumberText.rewrite(script, edits, numbers);
        }
        this.version = sha1(edits.apply()).substring(0, VERSION_LENGTH);
        ReplyWrapper reply = new ReplyWrapper(script, edits, helpers);
        this.counters = probed ? ProbeEdits.make(script, edits, helpers) : List.of();

        // The wrappers, from the inside out.
        Chunk chunk = Chunk.of(edits.apply());
        int lastLine = chunk.lines() + headerLines(function != null);
        chunk = probed ? ProbeWrapper.watch(chunk, script, helpers) : chunk;
        // The claim is a write, after which Redis 6.2 would make replicate_commands() return false.
        chunk = receipt != null
                ? reply.wrap(
                                chunk,
                                receipt.claim() + numbers.definitions(),
                                receipt.keep(chunk.code().contains("set_repl")),
                                version)
                        .withReplicateCommands()
                : reply.wrap(chunk, numbers.definitions(), "", version);
        chunk = chunk.startingWith(numbers.declaration());
        chunk = probed ? ProbeWrapper.report(chunk, lastLine, helpers) : chunk;

        FunctionLibrary library = function != null ? FunctionLibrary.of(chunk, script.flags(), function) : null;
        this.source = library != null ? library.source().getBytes(ISO_8859_1) : chunk.bytes();
        String sent = new String(source, ISO_8859_1);
        this.handlerLine =
                StringUtils.countOccurrencesOf(sent.substring(0, sent.lastIndexOf(ReplyWrapper.CALL_START)), "\n")
                        + 1
                        - headerLines(function != null);
        this.id = library != null ? library.name() : sha1(source);
        this.libraryPrefix = function != null ? FunctionLibrary.prefixOf(function.application()) : null;
    }

    static String sha1(byte[] bytes) {
        ThrowingSupplier<MessageDigest> sha1 = () -> MessageDigest.getInstance("SHA-1");
        return HexFormat.of().formatHex(sha1.get().digest(bytes));
    }

    /** The script's SHA, or the name of the function and of its library. */
    public String id() {
        return id;
    }

    public byte[] source() {
        return source;
    }

    /** Whether Redis knows in advance what the script may do: the script is a function, or has a {@code #!lua} line. */
    public boolean hasFlags() {
        return isFunction() || script.flags() != null;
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

    /**
     * The lines of the files that an error points at: the line of the error, and then the lines of the calls that led
     * there.
     *
     * @param stack null for an error that the script returned
     * @param replayed whether the error comes from a receipt, which another release may have written
     */
    public List<SourceLocation> locate(String error, @Nullable CallStack stack, boolean replayed) {
        if (stack != null && !stack.version().equals(version)) {
            return List.of();
        }
        int shift = shiftIn(stack);
        if (replayed && shift != 0) {
            return List.of();
        }
        List<SourceLocation> lines = Stream.ofNullable(stack)
                .flatMap(raised -> raised.positions().stream())
                .distinct()
                .flatMap(position -> linesIn(position, shift))
                .toList();
        // The text has a position of its own, which differs for error(text, 2), or for an error that is raised again.
        SourceLocation own = linesIn(error, shift).findFirst().orElse(null);
        if (own == null) {
            return lines;
        }
        Stream<SourceLocation> callers =
                lines.stream().dropWhile(line -> !line.equals(own)).skip(1);
        return Stream.concat(Stream.of(own), callers).toList();
    }

    /** How far off the server counts lines: Kvrocks drops a {@code #!lua} line, and Dragonfly adds one of its own. */
    private int shiftIn(@Nullable CallStack stack) {
        return Stream.ofNullable(stack)
                .flatMap(raised -> raised.positions().stream().limit(1))
                .flatMap(Program::numbersIn)
                .map(line -> line - handlerLine)
                .filter(shift -> Math.abs(shift) == 1)
                .findFirst()
                .orElse(0);
    }

    private Stream<SourceLocation> linesIn(String text, int shift) {
        return numbersIn(text).flatMap(line -> Stream.ofNullable(script.locate(line - shift)));
    }

    /** Takes the mode from the text, because a replayed error may have been raised in the other mode. */
    private static Stream<Integer> numbersIn(String text) {
        return POSITION.matcher(text)
                .results()
                .map(position -> Integer.parseInt(position.group(2))
                        - headerLines(position.group(1).equals("function")));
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
