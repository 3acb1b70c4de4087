package io.github.redisscripts.definition.numbers;

import io.github.redisscripts.check.TypedScript;
import io.github.redisscripts.codec.arguments.NumberUse;
import io.github.redisscripts.contract.ArgumentShape;
import io.github.redisscripts.contract.MethodContract;
import io.github.redisscripts.lua.Edits;
import io.github.redisscripts.lua.Node;
import java.util.List;
import java.util.function.Function;

/**
 * Keeps one method's numbers exact. Lua holds every number as a double and writes it with 14 digits. An argument that
 * the double would round is refused, and the script is rewritten where the text would lose digits.
 */
public final class ExactNumbers {

    private final ArgumentNumbers arguments;
    private final PrintedNumbers printed;
    private final NumberTextRewriter rewriter;

    /** @param reads gives the expressions that spell out an argument */
    public ExactNumbers(MethodContract contract, TypedScript typed, Function<ArgumentShape.Value, List<Node>> reads) {
        ConvertedOperands operands = new ConvertedOperands(typed);
        this.arguments = new ArgumentNumbers(contract, operands, typed.types(), reads);
        this.printed = new PrintedNumbers(typed.script(), operands, typed.types());
        this.rewriter = new NumberTextRewriter(operands, typed.types(), contract.result(), arguments);
    }

    public NumberUse useOf(ArgumentShape.Value argument) {
        return arguments.useOf(argument, printed);
    }

    public void rewrite(Edits edits) {
        rewriter.rewrite(edits);
    }
}
