package io.github.redisscripts.internal.lua;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import io.github.redisscripts.internal.lua.Expression.Index;
import io.github.redisscripts.internal.lua.Statement.Block;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.Resource;

/** A Lua file with its includes inserted, parsed, and with each name bound to its variable. Immutable. */
public final class LuaScript {

    private static final Pattern COMMENT = Pattern.compile("\\s*+--");

    private static final Pattern NEAR_INCLUDE = Pattern.compile("(?m)^[ \t]*+(--|-{4,}+)[ \t]*+@include\\b");

    private final String name;
    private final Map<String, Resource> files;
    private final Source source;
    private final @Nullable List<String> flags;
    private final boolean nearLimits;
    private final Block root;
    private final List<LuaNode> nodes;
    private final Map<String, List<Expression>> globals;
    private final List<UncheckedComment> unchecked;
    private final Map<Class<?>, List<?>> nodesByType = new ConcurrentHashMap<>();

    private LuaScript(String name, SourceReader reader) throws InvalidLuaException {
        this.name = name;
        this.files = reader.files;
        this.source = reader.source();
        this.flags = source.flags();
        Parser parser = new Parser(source);
        this.root = parser.script();
        this.nearLimits = parser.scopes.nearLimits;
        this.nodes = parser.nodes;
        this.globals = Collections.unmodifiableMap(parser.globals);
        this.unchecked = List.copyOf(parser.lexer.unchecked.values());
        Body.markReachable(this);
    }

    /** Reads a file. Reports show the file as {@code name}, and derive the names of included files from that name. */
    public static LuaScript read(Resource file, String name) throws InvalidLuaException {
        return new LuaScript(name, new SourceReader(file, name));
    }

    /** Throws if Redis would not load this source. */
    public static void parse(byte[] source) throws InvalidLuaException {
        new Parser(new Source("", new String(source, ISO_8859_1))).script();
    }

    /** Whether the script has so many locals, upvalues or levels that the rewritten script may exceed Lua's limits. */
    public boolean isNearLimits() {
        return nearLimits;
    }

    public String name() {
        return name;
    }

    /** The file and all that it includes. */
    public List<Resource> files() {
        return List.copyOf(files.values());
    }

    public Resource fileOf(LuaNode node) {
        return requireNonNull(files.get(source.segmentAt(node.start()).file()));
    }

    /** Starts a rewriting of the script. */
    public Edits edit() {
        return new Edits(source);
    }

    /** The file and line from which a line of the sent script came, or null if the sent script has no such line. */
    public @Nullable SourceLocation locate(int line) {
        return source.locateLine(line);
    }

    public SourceLocation locate(LuaNode node) {
        return source.locate(node.start(), node.end());
    }

    /** Whether a block has neither a statement nor a comment. */
    public boolean isBlank(Block block) {
        return block.statements().isEmpty()
                && !COMMENT.matcher(source.code())
                        .region(block.start(), source.code().length())
                        .lookingAt();
    }

    public SourceLocation locate(UncheckedComment comment) {
        return source.locate(comment.start(), source.endOfLine(comment.start()));
    }

    public List<UncheckedComment> uncheckedComments() {
        return unchecked;
    }

    /** The flags of the {@code #!lua} line, or null without that line. */
    public @Nullable List<String> flags() {
        return flags;
    }

    /** The nodes of one type, in the order in which they end. */
    @SuppressWarnings("unchecked")
    public <T extends LuaNode> List<T> all(Class<T> type) {
        return (List<T>) nodesByType.computeIfAbsent(type, this::find);
    }

    private List<LuaNode> find(Class<?> type) {
        List<LuaNode> found = new ArrayList<>();
        for (LuaNode node : nodes) {
            if (type.isInstance(node)) {
                found.add(node);
            }
        }
        return List.copyOf(found);
    }

    /** The outermost block. It has the highest {@linkplain LuaNode#id id}. */
    public Block root() {
        return root;
    }

    /** The mentions of each global, in the order in which the names first appear. */
    public Map<String, List<Expression>> globals() {
        return globals;
    }

    public List<Expression> mentionsOf(String global) {
        return globals().getOrDefault(global, List.of());
    }

    /**
     * Whether the script only reads the entries of a global table. The script neither assigns to an entry nor passes
     * the table to other code.
     */
    public boolean onlyReads(String global) {
        return mentionsOf(global).stream().allMatch(table -> {
            Index index = table.indexedBy();
            return index != null
                    ? !index.isAssignedTo()
                    : table.parent().is(Operator.LENGTH)
                            || table.isFirstArgumentOf("unpack")
                            || table.isFirstArgumentOf("ipairs");
        });
    }

    /** The places that spell out a name, as {@code ARGV.user} does. Only these are rewritten. */
    public List<Expression> mentionsOf(Input input, String name) {
        return mentionsOf(input.name()).stream()
                .map(Expression::indexedBy)
                .filter(index -> index != null && name.equals(index.spelledKey()))
                .map(Expression.class::cast)
                .toList();
    }

    /** The places that read {@code redis.setresp}, also through another name for {@code redis}. */
    public List<Index> protocolSwitches() {
        return all(Index.class).stream()
                .filter(index -> "setresp".equals(index.key().string()) && !index.isAssignedTo())
                .toList();
    }

    /** Whether a node is written in UTF-8, whatever its escapes stand for. */
    public boolean isUtf8(LuaNode node) {
        String written = source.code().substring(node.start(), node.end());
        return Bytes.of(Bytes.toText(written)).equals(written);
    }

    /** A comment that looks like an include but has the wrong number of dashes; else null. */
    public @Nullable SourceLocation nearInclude() {
        Matcher comment = NEAR_INCLUDE.matcher(source.code());
        return comment.find() ? source.locate(comment.start(), comment.end()) : null;
    }
}
