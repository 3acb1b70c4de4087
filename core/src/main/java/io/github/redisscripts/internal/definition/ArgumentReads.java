package io.github.redisscripts.internal.definition;

import io.github.redisscripts.internal.contract.ArgumentShape;
import io.github.redisscripts.internal.contract.ArgumentShape.Value;
import io.github.redisscripts.internal.contract.ArgumentSpec;
import io.github.redisscripts.internal.contract.MethodContract;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.Index;
import io.github.redisscripts.internal.lua.Input;
import io.github.redisscripts.internal.lua.LuaScript;
import io.github.redisscripts.internal.lua.values.Flow;
import java.util.ArrayList;
import java.util.List;

/** Finds the expressions of a script that read one value of an argument. */
final class ArgumentReads {

    private ArgumentReads() {}

    /** The places that read the argument, or the part of an argument, at a {@link Value#path}. */
    static List<Expression> byName(LuaScript script, List<String> path) {
        List<Expression> reads = script.mentionsOf(Input.ARGV, path.get(0));
        for (String step : path.subList(1, path.size())) {
            reads = step.equals(ArgumentShape.ELEMENT) ? Flow.elementsOf(reads) : Flow.fieldsOf(reads, step);
        }
        return reads;
    }

    /** The places that certainly read the value, by name or by position. */
    static List<Expression> of(Value value, MethodContract contract, LuaScript script) {
        List<ArgumentSpec> arguments = contract.arguments();
        int fixed = contract.argumentLayout().fixedCount();
        int index = 0;
        while (arguments.get(index).shape().values().noneMatch(value::equals)) {
            index++;
        }
        List<Expression> reads = new ArrayList<>(byName(script, value.path()));
        for (Expression element : Flow.elementsOf(script.mentionsOf(Input.ARGV.name()))) {
            Double position = element instanceof Index entry ? entry.key().number() : null;
            if (position != null && index < fixed && position == index + 1) {
                reads.add(element);
            }
        }
        return reads;
    }
}
