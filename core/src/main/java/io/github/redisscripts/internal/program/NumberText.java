package io.github.redisscripts.internal.program;

import io.github.redisscripts.internal.lua.Edits;
import io.github.redisscripts.internal.lua.Expression.Binary;
import io.github.redisscripts.internal.lua.Expression.FunctionCall;
import io.github.redisscripts.internal.lua.LuaScript;
import io.github.redisscripts.internal.lua.Operator;
import io.github.redisscripts.internal.lua.Statement.CallStatement;

/**
 * Makes a script write its numbers by the rule of docs/reference/numbers.md. The edits follow from the script's syntax
 * alone, so a script stores the same bytes under every Java signature.
 *
 * <p>Where the syntax shows that a value becomes text, it goes through {@code __text}. Any other mention of a {@link
 * TextFunction} goes through {@code __writer}, which knows Lua's own functions by identity. So an alias is covered, and
 * a function of the script's own is left alone.
 */
final class NumberText {

    private NumberText() {}

    /** Makes the edits, and adds the Lua that they call to the prelude. */
    static void rewrite(LuaScript script, Edits edits, NumberPrelude prelude) {
        TextOperands operands = new TextOperands(script, edits, prelude);
        TextFunctionUses functions = new TextFunctionUses(script, edits, prelude, operands);
        for (Binary operation : script.all(Binary.class)) {
            if (operation.is(Operator.CONCAT)) {
                operation.operands().forEach(operands::concatenated);
            }
        }
        functions.rewrite();
        script.all(FunctionCall.class).forEach(call -> wrapMessage(call, operands));
        functions.preventTailCalls();
    }

    /** Wraps the message of a call of {@code error}, {@code assert} or {@code redis.log}. */
    private static void wrapMessage(FunctionCall call, TextOperands operands) {
        boolean fails = call.calls("assert") && call.parent() instanceof CallStatement;
        if (call.calls("error") || fails || call.callsRedis("log")) {
            call.arguments().stream()
                    .skip(call.calls("error") ? 0 : 1)
                    .filter(value -> !value.mayExpand())
                    .forEach(operands::operand);
        }
    }
}
