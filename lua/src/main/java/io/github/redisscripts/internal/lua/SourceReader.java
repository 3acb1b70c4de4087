package io.github.redisscripts.internal.lua;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.redisscripts.internal.lua.Source.Segment;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.io.Resource;
import org.springframework.util.StringUtils;

/** Reads a file and all that it includes into one {@link Source}. */
final class SourceReader {

    private static final int MAX_BYTES = 1 << 20;
    private static final int MAX_DEPTH = 200;
    private static final String UTF_8_BOM = "\u00EF\u00BB\u00BF";
    // Valid Lua never starts with a UTF-16 byte order mark or a zero byte, so this only improves the message.
    private static final Pattern UTF_16 = Pattern.compile("(?s)\\xFF\\xFE|\\xFE\\xFF|.?\\x00");
    private static final Pattern INCLUDE =
            Pattern.compile("---[ \t]*@include[ \t]*(?:\"([^\"]+)\"|'([^']+)')[ \t;]*(?:--.*)?", Pattern.DOTALL);

    /** The files by the names that reports use, in the order in which they were included. */
    final Map<String, Resource> files = new LinkedHashMap<>();

    private final StringBuilder code = new StringBuilder();
    private final List<Segment> segments = new ArrayList<>();
    private final Set<String> inserted = new HashSet<>();
    // The names of the files whose includes are being followed, outermost first. The key is the URL.
    private final Map<String, String> open = new LinkedHashMap<>();
    private int size;

    SourceReader(Resource file, String name) throws InvalidLuaException {
        insert(file, name, null);
    }

    Source source() {
        return new Source(code.toString(), List.copyOf(segments));
    }

    private void insert(Resource file, String name, @Nullable SourceLocation directive) throws InvalidLuaException {
        Source source = new Source(name, read(file, name, directive));
        String text = source.code();
        files.put(name, file);
        segments.add(new Segment(code.length(), name, 1));
        int copied = 0;
        // An included file is always scanned by itself, so that a comment it leaves open cannot hide code of the
        // including file.
        if (directive != null || text.contains("@include")) {
            for (int start : Lexer.includeDirectives(source, directive == null ? source.shebangLength() : 0)) {
                int end = source.endOfLine(start);
                SourceLocation location = source.locate(start, end);
                code.append(text, copied, end).append('\n');
                copied = Math.min(end + 1, text.length());
                include(file, name, path(text.substring(start, end), location), location);
                if (copied < text.length()) {
                    segments.add(new Segment(code.length(), name, location.line() + 1));
                }
            }
        }
        code.append(text, copied, text.length());
        if (directive != null && code.charAt(code.length() - 1) != '\n') {
            code.append('\n');
        }
    }

    private static String path(String directive, SourceLocation location) throws InvalidLuaException {
        Matcher include = INCLUDE.matcher(Bytes.toText(directive));
        if (!include.matches()) {
            throw InvalidLuaException.file(location, "An include names one file in quotes: --- @include \"path\".");
        }
        String path = include.group(include.group(1) != null ? 1 : 2);
        return path.endsWith(".lua") ? path : path + ".lua";
    }

    private void include(Resource from, String fromName, String path, SourceLocation directive)
            throws InvalidLuaException {
        String name = StringUtils.cleanPath(StringUtils.applyRelativePath(fromName, path));
        Resource file;
        String identity;
        String fromIdentity;
        try {
            file = from.createRelative(path);
            identity = identity(file);
            fromIdentity = identity(from);
        } catch (IOException | IllegalArgumentException ex) {
            throw unreadable(name, directive, ex);
        }
        open.put(fromIdentity, fromName);
        if (open.containsKey(identity)) {
            throw InvalidLuaException.file(
                    directive,
                    "The includes are circular: " + String.join(" -> ", open.values()) + " -> " + name
                            + ". Move what they share into a file of its own.");
        }
        if (open.size() > MAX_DEPTH) {
            throw InvalidLuaException.file(directive, "Includes are nested over 200 deep. Flatten them.");
        }
        if (inserted.add(identity)) {
            insert(file, name, directive);
        }
        open.remove(fromIdentity);
    }

    private static String identity(Resource file) throws IOException {
        // Lua that is given as text has no URL.
        return file instanceof ByteArrayResource
                ? ""
                : StringUtils.cleanPath(file.getURL().toString());
    }

    private String read(Resource file, String name, @Nullable SourceLocation directive) throws InvalidLuaException {
        byte[] bytes;
        try (InputStream in = file.getInputStream()) {
            bytes = in.readNBytes(MAX_BYTES - size + 1);
        } catch (IOException | IllegalArgumentException ex) {
            throw unreadable(name, directive, ex);
        }
        size += bytes.length;
        if (size > MAX_BYTES) {
            throw InvalidLuaException.file(
                    directive,
                    (directive == null ? name : "With " + name + " the script")
                            + " is over 1 MiB. Pass data as arguments, or split the script.");
        }
        String text = new String(bytes, ISO_8859_1);
        if (UTF_16.matcher(text).lookingAt()) {
            throw InvalidLuaException.file(directive, name + " is UTF-16, which Redis cannot read. Save it as UTF-8.");
        }
        String withoutBom = text.startsWith(UTF_8_BOM) ? text.substring(UTF_8_BOM.length()) : text;
        // Lua reads each of CR LF, LF CR and CR as a line feed, in strings too, so the script means the same.
        return withoutBom.replaceAll("\r\n|\n\r|\r", "\n");
    }

    private static InvalidLuaException unreadable(String name, @Nullable SourceLocation directive, Exception cause) {
        String hint = directive == null ? "" : " The path of an include is relative to the file that it stands in.";
        boolean missing = cause instanceof FileNotFoundException || cause instanceof NoSuchFileException;
        String message = name + (missing ? " does not exist." + hint : " cannot be read: " + cause);
        InvalidLuaException invalid = InvalidLuaException.file(directive, message);
        invalid.initCause(cause);
        return invalid;
    }
}
