package io.github.redisscripts.program;

import io.github.redisscripts.contract.ResultLayout;
import io.github.redisscripts.lua.Expression.NumberLiteral;
import io.github.redisscripts.lua.Expression.TableConstructor;
import io.github.redisscripts.lua.Expression.Unary;
import io.github.redisscripts.lua.Field;
import io.github.redisscripts.lua.LuaScript;
import io.github.redisscripts.lua.NamedResult;
import io.github.redisscripts.lua.Statement.Return;
import org.jspecify.annotations.Nullable;

/**
 * The Lua around a script that sees to its reply and its errors. It is the one place where the result type has a say,
 * after the script has ended.
 *
 * @param exactNumbers false to leave the script's numbers to plain Lua
 */
public record ReplyWrapper(ResultLayout layout, boolean exactNumbers) {

    private static final String CALL = "local reply = script()\n";

    private static final String MARK = "if type(reply) == 'table' and type(reply.err) == 'string' then return {err = '"
            + ErrorMarks.RETURNED + "' .. reply.err} end\n";

    /**
     * @param writers what {@link NumberText} needs
     * @param catching Lua that calls the script and notes the lines of an error that it raises; null to just call it
     * @param marks whether a returned error needs its mark
     */
    Chunk wrap(Chunk chunk, LuaScript script, String writers, @Nullable String catching, boolean marks) {
        String conversion = ReplyConversion.of(layout, exactNumbers, script.gap());
        if (writers.isEmpty() && conversion.isEmpty() && catching == null && !(marks && mayReturnError(script))) {
            return chunk;
        }
        String numbers = writers.isEmpty() && !layout.hasDecimal() ? "" : NumberPrelude.TEXT + writers;
        return chunk.calledBy(numbers
                        + (catching != null ? catching : CALL)
                        + conversion + (marks ? MARK : "") + "return reply")
                .startingWith(writers.isEmpty() ? "" : "local __writer; ");
    }

    /** False only if each {@code return} spells out a constant, a table without names, or a {@code RESULT}. */
    private static boolean mayReturnError(LuaScript script) {
        return script.all(Return.class).stream()
                .filter(exit -> !exit.isInFunction() && exit.value() != null)
                .map(exit -> exit.values().get(0))
                .filter(value -> !NamedResult.isSpelledBy(value))
                .anyMatch(value -> value instanceof TableConstructor table
                        ? table.items().stream().anyMatch(Field.class::isInstance)
                        : value instanceof Unary unary
                                ? !(unary.operand() instanceof NumberLiteral)
                                : !value.isConstant());
    }
}
