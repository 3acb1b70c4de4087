package io.github.redisscripts.internal.definition;

import io.github.redisscripts.internal.check.facts.InputOrigin;
import io.github.redisscripts.internal.contract.ArgumentShape;
import io.github.redisscripts.internal.contract.MethodContract;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.FunctionCall;
import io.github.redisscripts.internal.lua.Expression.Index;
import io.github.redisscripts.internal.lua.Expression.Unary;
import io.github.redisscripts.internal.lua.Input;
import io.github.redisscripts.internal.lua.Operator;
import io.github.redisscripts.internal.lua.Statement.For;
import io.github.redisscripts.internal.lua.Variable;
import io.github.redisscripts.internal.lua.values.Analysis;
import io.github.redisscripts.internal.lua.values.Table;
import io.github.redisscripts.internal.lua.values.Type;
import io.github.redisscripts.internal.lua.values.Value;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.Stream;

/** Finds the argument from which the value of an expression comes. */
final class ArgumentSources {

    private final Analysis types;
    private final int fixedCount;

    /** The values that stand for every element of a collection or a map, each with that collection or map. */
    private final IdentityHashMap<ArgumentShape.Value, ArgumentShape> flatParts = new IdentityHashMap<>();

    ArgumentSources(MethodContract contract, Analysis types) {
        this.types = types;
        this.fixedCount = contract.argumentLayout().fixedCount();
        contract.arguments().forEach(argument -> addFlatParts(argument.shape()));
    }

    /** Whether the value stands for many elements, of which a script may convert only some. */
    boolean standsForMany(ArgumentShape.Value value) {
        return flatParts.containsKey(value);
    }

    private void addFlatParts(ArgumentShape shape) {
        for (ArgumentShape part : shape.parts()) {
            if (part instanceof ArgumentShape.Value value
                    && (shape instanceof ArgumentShape.Elements || shape instanceof ArgumentShape.Pairs)) {
                flatParts.put(value, shape);
            }
            addFlatParts(part);
        }
    }

    /**
     * The argument that an expression provably stands for, if any. Refusing a long id that merely stands next to a
     * number would break a working script, so the elements of a spread count only where a loop visits every element.
     */
    List<ArgumentShape.Value> at(Expression expression) {
        Type type = types.of(expression);
        List<InputOrigin> candidates = new ArrayList<>();
        for (Value value : type.values()) {
            if (value.origin() instanceof InputOrigin sent && !candidates.contains(sent)) {
                candidates.add(sent);
            }
        }
        boolean eachElement = isEachElement(expression);
        if (eachElement && candidates.stream().anyMatch(InputOrigin::isSpread)) {
            candidates.removeIf(sent -> !sent.isSpread());
        }
        if (type.isMerged() && candidates.size() > 1) {
            return List.of();
        }
        return candidates.stream()
                .flatMap(sent -> Stream.ofNullable(sent.argument()))
                .filter(argument -> !flatParts.containsKey(argument) || (eachElement && candidates.size() == 1))
                .toList();
    }

    /** The keys of a map that is unpacked into {@code ZADD} are its scores. */
    List<ArgumentShape.Value> scoresIn(Expression scoresAndMembers) {
        List<ArgumentShape.Value> scores = new ArrayList<>();
        Table table = types.of(scoresAndMembers).certain().table();
        if (table != null
                && table.site() == null
                && !table.isModified()
                && table.elements().isEmpty()) {
            for (Value value : table.numbered().values()) {
                if (value.origin() instanceof InputOrigin sent
                        && flatParts.get(sent.argument()) instanceof ArgumentShape.Pairs pairs) {
                    scores.add(pairs.key());
                }
            }
        }
        return scores;
    }

    /**
     * Whether a loop over a whole table, which the script never changes, reaches this expression with every element.
     */
    private boolean isEachElement(Expression expression) {
        Expression element = expression.origin();
        Variable variable = (element instanceof Index index ? index.key() : element).variable();
        if (variable == null
                || variable.isReassigned()
                || !(variable.declaredBy() instanceof For loop)
                || expression.statement().block().statement() != loop) {
            return false;
        }
        List<Expression> header = loop.header();
        Expression walked = null;
        if (header.get(0) instanceof FunctionCall walk && (walk.calls("ipairs") || walk.calls("pairs"))) {
            walked = walk.argument(0);
        } else if (header.size() == 2 && header.get(1).origin() instanceof Unary length && length.is(Operator.LENGTH)) {
            Double first = header.get(0).number();
            int firstOfSpread = Input.of(length.operand()) == Input.ARGV ? fixedCount + 1 : 1;
            walked = first != null && first <= firstOfSpread ? length.operand() : null;
        }
        Table table = walked != null ? types.of(walked).certain().table() : null;
        return table != null
                && !table.isModified()
                && (!(element instanceof Index index) || types.of(index.table()).has(table));
    }
}
