package io.github.redisscripts.lua;

import io.github.redisscripts.lua.Expression.Call;
import io.github.redisscripts.lua.Expression.FunctionCall;
import io.github.redisscripts.lua.Expression.Index;
import java.util.List;

/**
 * One use of {@code RESULT}, and the reply that it stands for. {@code RESULT.SoldOut{available = stock}} is rewritten to
 * <code>{200, [2] = stock}</code>, so its values are computed in the order, and on the lines, in which they are written.
 *
 * @param node the whole of {@code RESULT.Name} or <code>RESULT.Name{...}</code>
 * @param elements each a {@code Long}, a {@code String}, {@link #GAP}, or the {@link Expression} of a value in the
 *     braces
 * @param tuple false if the one element is the whole reply
 */
public record NamedResult(Expression node, List<Object> elements, boolean tuple) {

    public static final String GLOBAL = "RESULT";

    /** A component that is left out. */
    public static final Object GAP = false;

    /** Makes the edits, with the script's {@link LuaScript#gap} for what is missing. */
    public void rewrite(Edits edits, String gap) {
        StringBuilder start = new StringBuilder(tuple ? "({" : "(").append(literal(elements.get(0), gap));
        for (int i = 1; i < elements.size(); i++) {
            String key = "[" + (i + 1) + "] = ";
            if (!(elements.get(i) instanceof Expression value)) {
                start.append(", ").append(key).append(literal(elements.get(i), gap));
            } else if (value.parent() instanceof Field) {
                edits.replace(value.parent().start(), value.start(), key);
                edits.wrap(value, "(", ") or " + gap);
            }
        }
        if (elements.stream().noneMatch(Expression.class::isInstance)) {
            edits.replace(node.start(), node.end(), start + (tuple ? "})" : ")"));
        } else {
            Expression table = ((Call) node).arguments().get(0);
            edits.replace(node.start(), table.start() + 1, start + ", ");
            edits.replace(table.end() - 1, node.end(), "})");
        }
    }

    private static String literal(Object element, String gap) {
        return element instanceof String text ? Bytes.quoted(text) : element.equals(GAP) ? gap : element.toString();
    }

    /** Whether an expression has the form of a use: {@code RESULT.Name}, or a call of that. */
    public static boolean isSpelledBy(Expression expression) {
        Expression name = expression instanceof FunctionCall call ? call.function() : expression;
        return name instanceof Index index && index.table().isGlobal(GLOBAL);
    }
}
