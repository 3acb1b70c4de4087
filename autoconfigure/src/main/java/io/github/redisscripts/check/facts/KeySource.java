package io.github.redisscripts.check.facts;

import io.github.redisscripts.lua.Expression;
import io.github.redisscripts.lua.Expression.StringLiteral;
import io.github.redisscripts.lua.Input;
import io.github.redisscripts.lua.Operator;
import org.jspecify.annotations.Nullable;

/** Where the key of a command comes from. */
public final class KeySource {
    private KeySource() {}

    /** Such as {@code comes from ARGV}; null where the key may be an entry of {@code KEYS}. */
    public static @Nullable String ifUndeclared(Expression key) {
        Expression origin = key.origin();
        if (Input.ofEntry(origin) == Input.ARGV) {
            return "comes from ARGV";
        }
        if (origin instanceof StringLiteral) {
            return "is a literal";
        }
        return origin.calls("string", "format") || origin.is(Operator.CONCAT) ? "is built in the script" : null;
    }
}
