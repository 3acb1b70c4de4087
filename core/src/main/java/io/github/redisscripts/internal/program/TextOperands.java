package io.github.redisscripts.internal.program;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.github.redisscripts.internal.lua.Bytes;
import io.github.redisscripts.internal.lua.Edits;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.Index;
import io.github.redisscripts.internal.lua.Expression.Name;
import io.github.redisscripts.internal.lua.Expression.Parentheses;
import io.github.redisscripts.internal.lua.Expression.StringLiteral;
import io.github.redisscripts.internal.lua.Expression.TableConstructor;
import io.github.redisscripts.internal.lua.Input;
import io.github.redisscripts.internal.lua.LuaScript;
import io.github.redisscripts.internal.lua.Operator;
import io.github.redisscripts.internal.program.NumberPrelude.Helper;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Wraps single expressions whose value becomes text, for {@link NumberText}. */
final class TextOperands {

    private final Edits edits;
    private final NumberPrelude prelude;
    private final Set<String> escaping;

    TextOperands(LuaScript script, Edits edits, NumberPrelude prelude) {
        this.edits = edits;
        this.prelude = prelude;
        this.escaping = script.globals().keySet().stream()
                .filter(global -> !script.onlyReads(global))
                .collect(toSet());
    }

    /** Whether the script passes this global on, stores it, or assigns to its entries. */
    boolean escapes(String global) {
        return escaping.contains(global);
    }

    /** Wraps a value that becomes text, unless the syntax shows that Lua already writes the value correctly. */
    void operand(Expression value) {
        if (mayBeLongNumber(value)) {
            edits.wrap(value, " " + prelude.use(Helper.TEXT) + "(", ")");
        }
    }

    /** Wraps the third argument of {@code gsub}, which may also be a table or a function. */
    void replacement(Expression value) {
        if (value.string() == null) {
            edits.wrap(value, " " + prelude.use(Helper.REPLACEMENT) + "(", ")");
        }
    }

    /**
     * Wraps an operand of {@code ..}, and keeps its name in an error such as "attempt to concatenate field 'owner' (a
     * nil value)". Lua finds that name in the bytecode, by following the first jump, so it finds the last operand of
     * {@code a and b or t.owner}. That operand is read only if the value is nil or false.
     */
    void concatenated(Expression value) {
        Expression inner = value;
        while (inner instanceof Parentheses parentheses) {
            inner = parentheses.inner();
        }
        String path = pathOf(inner);
        if (path != null && mayBeLongNumber(value)) {
            String text = prelude.use(Helper.TEXT);
            edits.wrap(value, " (" + text + " and " + text + "(", ") or " + path + ")");
        } else if (inner instanceof Index index
                && index.key() instanceof StringLiteral name
                && mayBeLongNumber(value)) {
            String key = "[" + Bytes.quoted(requireNonNull(name.string())) + "]";
            edits.wrap(value, " ({" + key + " = " + prelude.use(Helper.TEXT) + "(", ")})" + key);
        } else {
            operand(value);
        }
    }

    /**
     * The Lua text of a local variable, or of a path that starts at a local variable, such as {@code rows[i].owner};
     * null for any other expression.
     */
    private static @Nullable String pathOf(Expression value) {
        StringBuilder keys = new StringBuilder();
        Expression table = value;
        for (; table instanceof Index index; table = index.table()) {
            String key = index.key() instanceof StringLiteral name
                    ? Bytes.quoted(requireNonNull(name.string()))
                    : localOf(index.key());
            if (key == null) {
                return null;
            }
            keys.insert(0, "[" + key + "]");
        }
        return localOf(table) == null ? null : localOf(table) + keys;
    }

    private static @Nullable String localOf(Expression value) {
        return value instanceof Name name && name.variable() != null ? name.text() : null;
    }

    boolean mayBeLongNumber(Expression value) {
        Expression origin = value.origin();
        Double number = value.number();
        Input input = Input.ofEntry(value);
        if (input != null) {
            return escapes(input.name());
        }
        return number != null
                ? Math.abs(number) >= 1e12
                : !value.isConstant()
                        && !(origin instanceof TableConstructor)
                        && !origin.is(Operator.CONCAT)
                        && !origin.calls("tostring");
    }
}
