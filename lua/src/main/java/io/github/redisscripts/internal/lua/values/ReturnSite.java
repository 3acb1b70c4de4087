package io.github.redisscripts.internal.lua.values;

import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.StringLiteral;
import io.github.redisscripts.internal.lua.Expression.TableConstructor;
import io.github.redisscripts.internal.lua.Field;
import io.github.redisscripts.internal.lua.LuaNode;
import io.github.redisscripts.internal.lua.Statement.Return;
import io.github.redisscripts.internal.lua.Variable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An expression whose value the script may return.
 *
 * @param written the expression as it stands in a {@code return}
 * @param exit the script's own {@code return}, which differs from that of {@code written} when a function is called
 * @param onlyIfTrue whether an {@code or} replaces it when it is nil or false
 */
public record ReturnSite(Expression written, Return exit, boolean onlyIfTrue) {
    /** What the value is, as far as the source shows. */
    public enum Shape {
        /** A number, a string, {@code true} or a status. */
        SCALAR,
        ARRAY,
        /** {@code nil} or {@code false}. */
        NOTHING,
        ERROR,
        /** A table with named fields and no elements. */
        FIELDS,
        UNKNOWN
    }

    /** Where its value comes from. */
    public Expression value() {
        return written.origin();
    }

    /** The items of the array that it spells out; empty for any other shape. */
    public List<LuaNode> items() {
        return shape() == Shape.ARRAY ? ((TableConstructor) value()).items() : List.of();
    }

    public Shape shape() {
        Expression value = value();
        if (value instanceof TableConstructor table) {
            return isUntouched() ? shapeOf(table) : Shape.UNKNOWN;
        }
        if (value.isFalsy()) {
            return Shape.NOTHING;
        }
        if (value.isConstant() || value.callsRedis("status_reply")) {
            return Shape.SCALAR;
        }
        return value.callsRedis("error_reply") ? Shape.ERROR : Shape.UNKNOWN;
    }

    private static Shape shapeOf(TableConstructor table) {
        // Redis interprets these two fields only when they hold strings.
        if (mayHoldString(table.field("err"))) {
            return Shape.ERROR;
        }
        if (mayHoldString(table.field("ok"))) {
            return Shape.SCALAR;
        }
        if (table.items().stream()
                .anyMatch(item -> item instanceof Field field && !(field.key() instanceof StringLiteral))) {
            return Shape.UNKNOWN;
        }
        return table.items().isEmpty() || !table.elements().isEmpty() ? Shape.ARRAY : Shape.FIELDS;
    }

    private static boolean mayHoldString(@Nullable Field field) {
        return field != null && (!field.value().isConstant() || field.value().string() != null);
    }

    // A table in a variable is still what its constructor says only if the script does nothing with the table except
    // return it.
    private boolean isUntouched() {
        Variable variable = written.variable();
        return variable == null
                || (value().target() == variable.declaration()
                        && variable.uses().stream()
                                .allMatch(use -> use.parent() instanceof Return && !use.isInFunction()));
    }
}
