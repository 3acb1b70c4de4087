package io.github.redisscripts.internal.lua;

import static java.util.stream.Collectors.joining;

import io.github.redisscripts.internal.lua.Expression.Call;
import io.github.redisscripts.internal.lua.Expression.FunctionCall;
import io.github.redisscripts.internal.lua.Expression.Index;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One use of {@code RESULT}. A constant, or a case without fields, is rewritten to its code. Any other use becomes a
 * marked table: <code>RESULT.SoldOut{available = stock}</code> is sent as <code>{200, [true] = true, available =
 * stock}</code>. No data has the key {@code true} beside a code, so the marked table and an ordinary value cannot be
 * confused.
 *
 * @param node the whole of {@code RESULT.Name} or <code>RESULT.Name{...}</code>
 * @param start the code, a {@code Long} or a {@code String}, and any constant that follows it in the table
 * @param items what the script has written in the braces
 * @param marked false if the use is rewritten to its bare code
 */
public record NamedResult(Expression node, List<Object> start, List<LuaNode> items, boolean marked) {

    public static final String GLOBAL = "RESULT";

    public void rewrite(Edits edits) {
        String codes = start.stream()
                .map(code -> code instanceof String text ? Bytes.quoted(text) : code.toString())
                .collect(joining(", "));
        if (items.isEmpty()) {
            edits.replace(node.start(), node.end(), marked ? "({" + codes + ", [true] = true})" : "(" + codes + ")");
        } else {
            Expression table = ((Call) node).arguments().get(0);
            edits.replace(node.start(), table.start() + 1, "({" + codes + ", [true] = true, ");
            edits.replace(table.end() - 1, node.end(), "})");
        }
    }

    /** Whether a node has the form of a use: {@code RESULT.Name}, or a call of that. */
    public static boolean isSpelledBy(@Nullable LuaNode node) {
        LuaNode name = node instanceof FunctionCall call ? call.function() : node;
        return name instanceof Index index && index.table().isGlobal(GLOBAL);
    }
}
