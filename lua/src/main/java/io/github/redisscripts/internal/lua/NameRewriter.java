package io.github.redisscripts.internal.lua;

import static java.util.stream.Collectors.toSet;

import io.github.redisscripts.internal.lua.Expression.FunctionCall;
import io.github.redisscripts.internal.lua.Expression.Index;
import io.github.redisscripts.internal.lua.Expression.Name;
import io.github.redisscripts.internal.lua.Statement.Assignment;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Rewrites the names in {@code KEYS} and {@code ARGV}. {@code KEYS.stock} becomes {@code KEYS[1]}. A name that stands
 * for a table is moved to a local: {@code ARGV.lines} becomes {@code ARGV_.lines}, so {@code ARGV} stays as it was
 * sent.
 */
public final class NameRewriter {

    private final LuaScript script;
    private final Edits edits;
    private String suffix = "_";

    public NameRewriter(LuaScript script, Edits edits) {
        this.script = script;
        this.edits = edits;
        Set<String> taken = script.all(Name.class).stream().map(Name::text).collect(toSet());
        while (taken.contains(Input.KEYS + suffix) || taken.contains(Input.ARGV + suffix)) {
            suffix += "_";
        }
    }

    /** The local that must hold the named tables. The script has no variable of this name. */
    public String localOf(Input input) {
        return input + suffix;
    }

    /**
     * Rewrites the given names, and leaves other names unchanged. Positions count from 1.
     *
     * @return whether the script reads one of the tables
     */
    public boolean rewrite(Input input, Map<String, Integer> positions, Set<String> tables) {
        boolean readsTable = false;
        for (Expression table : script.mentionsOf(input.name())) {
            Index index = table.indexedBy();
            String name = index == null ? null : index.spelledKey();
            if (name != null && tables.contains(name)) {
                edits.replace(table.start(), table.end(), localOf(input));
                readsTable = true;
            } else if (index != null && name != null && positions.containsKey(name) && !namesFunction(index)) {
                edits.replace(table.end(), index.end(), "[" + positions.get(name) + "]");
            }
        }
        return readsTable;
    }

    /**
     * Makes {@code unpack(ARGV.all)} and {@code #ARGV.all} read a table of the form <code>{first, last, n =
     * size}</code>, which gives positions in {@code ARGV}. Returns false, with no edit, if the script uses the name in
     * any other way.
     */
    public boolean readAsRange(Input input, String name) {
        List<Expression> mentions = script.mentionsOf(input, name);
        if (!script.onlyReads(input.name())
                || !mentions.stream()
                        .allMatch(spread -> spread.parent().is(Operator.LENGTH)
                                || (spread.parent() instanceof FunctionCall call
                                        && call.function().isGlobal("unpack")
                                        && call.arguments().size() == 1))) {
            return false;
        }
        for (Expression spread : mentions) {
            if (spread.parent().is(Operator.LENGTH)) {
                edits.replace(spread.parent().start(), spread.parent().start() + 1, " ");
                edits.wrap(spread, "", "['n']");
            } else {
                edits.wrap(spread, input + ", unpack(", ")");
            }
        }
        return true;
    }

    // The name in "function ARGV.x()" cannot have brackets.
    private static boolean namesFunction(Expression index) {
        Expression name = index;
        while (name.parent() instanceof Index outer) {
            name = outer;
        }
        return name.isAssignedTo() && ((Assignment) name.parent()).isFunctionStatement();
    }
}
