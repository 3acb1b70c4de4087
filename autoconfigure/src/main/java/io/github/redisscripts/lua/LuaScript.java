package io.github.redisscripts.lua;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.Resource;

/** A Lua file with its includes inserted, parsed, and with each name bound to its variable. Immutable. */
public final class LuaScript {

    private final String name;
    private final List<Resource> files;
    private final Source source;
    private final @Nullable List<String> flags;
    private final Tree tree;
    private final List<Result> results;

    private LuaScript(String name, SourceReader reader) throws InvalidLuaException {
        this.name = name;
        this.files = reader.files();
        this.source = reader.source();
        this.flags = Shebang.flags(source);
        this.tree = Parser.parse(source);
        this.results = Result.of(tree);
    }

    /** Reads a file that reports call {@code name}. The names of included files are derived from it. */
    public static LuaScript read(Resource file, String name) throws InvalidLuaException {
        return new LuaScript(name, new SourceReader(file, name));
    }

    public String name() {
        return name;
    }

    /** The file and all that it includes. */
    public List<Resource> files() {
        return files;
    }

    /** Starts a rewriting of the script. */
    public Edits edit() {
        return new Edits(source);
    }

    /** Where a line of the bytes sent came from, or null if they have no such line. */
    public @Nullable SourceLocation locate(int line) {
        return source.locateLine(line);
    }

    public SourceLocation locate(Node node) {
        return source.locate(node.start(), node.end());
    }

    /** The flags of the {@code #!lua} line, or null without that line. */
    public @Nullable List<String> flags() {
        return flags;
    }

    /** The nodes of one kind, in the order in which they end. */
    public List<Node> all(Kind kind) {
        return tree.all(kind);
    }

    /** The outermost block. It has the highest {@linkplain Node#id id}. */
    public Node root() {
        return tree.root();
    }

    /** The mentions of each global, in the order in which the names first appear. */
    public Map<String, List<Node>> globals() {
        return tree.globals();
    }

    public List<Result> results() {
        return results;
    }

    /** Whether the script returns an array that is spelled out. An error or a status is not one. */
    public boolean returnsLiteralTable() {
        return returns(Result.Shape.ARRAY);
    }

    /** Whether the script returns a number, a string, a status or {@code true} that is spelled out. */
    public boolean returnsLiteralScalar() {
        return returns(Result.Shape.SCALAR);
    }

    /** Whether the script returns a table that is spelled out, and has names only. */
    public boolean returnsLiteralFields() {
        return returns(Result.Shape.FIELDS);
    }

    /**
     * The Lua for a missing value in a reply's array, which a nil would end. After {@code redis.setresp(3)}, Redis sends
     * {@code false} as a value.
     */
    public String gap() {
        return source.code().contains("setresp") ? "cjson.null" : "false";
    }

    private boolean returns(Result.Shape shape) {
        for (Result result : results) {
            if (result.shape() == shape) {
                return true;
            }
        }
        return false;
    }
}
