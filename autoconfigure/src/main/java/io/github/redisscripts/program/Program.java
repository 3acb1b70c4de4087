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

    private final LuaScript script;
    private final byte[] source;
    private final String id;
    private final @Nullable String libraryPrefix;

    private Program(LuaScript script, byte[] source, String id, @Nullable String libraryPrefix) {
        this.script = script;
        this.source = source;
        this.id = id;
        this.libraryPrefix = libraryPrefix;
    }

    /**
     * @param rewritten the script's bytes after the rewriting of names, with every line in its place
     * @param function how to name it as a function; null to run it as a script
     */
    public static Program of(LuaScript script, byte[] rewritten, @Nullable AsFunction function) {
        Chunk chunk = ErrorMarks.markReturned(Chunk.of(rewritten), script);
        if (function == null) {
            return new Program(script, chunk.bytes(), sha1(chunk.bytes()), null);
        }
        FunctionLibrary library = new FunctionLibrary(chunk, script.flags(), function);
        return new Program(script, library.source(), library.name(), FunctionLibrary.prefixOf(function.application()));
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
        if (!position.find()) {
            return null;
        }
        int header = position.group(1).equals("function") ? FunctionLibrary.HEADER_LINES : 0;
        return script.locate(Integer.parseInt(position.group(2)) - header);
    }

    /** @param label goes into the function's name, for people to read */
    public record AsFunction(String application, String label, boolean readOnly) {}
}
