package io.github.redisscripts.program;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.lua.LuaScript;
import io.github.redisscripts.lua.SourceLocation;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.ThrowingSupplier;

/** What Redis runs for one method: a script, or the library that wraps it as a function. */
public final class Program {

    private static final Pattern POSITION = Pattern.compile("@?user_(script|function):([0-9]{1,9})");

    private static final int VERSION_LENGTH = 12;
    private static final Pattern VERSION = Pattern.compile(" script: ([0-9a-f]{" + VERSION_LENGTH + "}), on ");

    private final LuaScript script;
    private final byte[] source;
    private final String id;
    private final String version;
    private final @Nullable String libraryPrefix;

    /**
     * Wraps a script for sending.
     *
     * @param rewritten the script's bytes after the rewriting of names, with every line in its place
     * @param receipt null for a method without receipts
     * @param function how to name it as a function; null to run it as a script
     */
    public Program(
            LuaScript script, byte[] rewritten, @Nullable ReceiptWrapper receipt, @Nullable AsFunction function) {
        this.script = script;
        this.version = sha1(rewritten).substring(0, VERSION_LENGTH);
        // The receipt's wrapper passes a returned error on inside its own reply, which marks it as well.
        Chunk chunk = receipt != null
                ? receipt.wrap(Chunk.of(rewritten), version)
                : ErrorMarks.markReturned(Chunk.of(rewritten), script);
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

    /** The file and line that an error of Redis's points at, or null if it points at none of them. */
    public @Nullable SourceLocation locate(String error) {
        Matcher position = POSITION.matcher(error);
        Matcher raisedBy = VERSION.matcher(error);
        // An error from a receipt may have been raised by another version of the script.
        if (!position.find() || (raisedBy.find() && !raisedBy.group(1).equals(version))) {
            return null;
        }
        int header = position.group(1).equals("function") ? FunctionLibrary.HEADER_LINES : 0;
        return script.locate(Integer.parseInt(position.group(2)) - header);
    }

    /**
     * How to register a script as a function.
     *
     * @param label goes into the function's name, for people to read
     */
    public record AsFunction(String application, String label, boolean readOnly) {}
}
