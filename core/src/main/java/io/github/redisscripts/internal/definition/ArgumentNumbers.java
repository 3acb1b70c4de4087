package io.github.redisscripts.internal.definition;

import io.github.redisscripts.internal.check.facts.InputOrigin;
import io.github.redisscripts.internal.check.facts.TypedScript;
import io.github.redisscripts.internal.codec.arguments.NumberUse;
import io.github.redisscripts.internal.codec.replies.ResultType;
import io.github.redisscripts.internal.contract.ArgumentShape;
import io.github.redisscripts.internal.contract.MethodContract;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.FunctionCall;
import io.github.redisscripts.internal.lua.Expression.Operation;
import io.github.redisscripts.internal.lua.Expression.StringLiteral;
import io.github.redisscripts.internal.lua.LuaScript;
import io.github.redisscripts.internal.lua.values.Analysis;
import io.github.redisscripts.internal.lua.values.Flow;
import io.github.redisscripts.internal.lua.values.Table;
import io.github.redisscripts.internal.lua.values.Type;
import io.github.redisscripts.internal.lua.values.Value;
import io.github.redisscripts.internal.lua.values.ValueKind;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Finds the arguments that a script converts to numbers, so that a call can refuse a value that Lua would round. */
final class ArgumentNumbers implements NumberConversions.Listener {

    private final LuaScript script;
    private final Analysis types;
    private final boolean exact;
    private final ArgumentSources sources;
    private final Set<ArgumentShape.Value> converted = identitySet();
    private final Set<ArgumentShape.Value> decoded = identitySet();
    private final Set<ArgumentShape.Value> printed = identitySet();
    private final Set<Expression> summed = new HashSet<>();
    private final Set<Table> printedTables = new HashSet<>();

    /** The expressions of unknown type that become numbers. */
    private final Set<Expression> untracked = new HashSet<>();

    ArgumentNumbers(MethodContract contract, TypedScript typed, ResultType result) {
        this.script = typed.script();
        this.types = typed.types();
        this.exact = contract.exactNumbers();
        this.sources = new ArgumentSources(contract, types);
        new NumberConversions(typed, this).findAll();
        if (result.has(type -> type.is(BigDecimal.class))) {
            Flow.returnsOf(script).forEach(site -> toText(site.written()));
        }
        // Where the type of an operand is unknown, look in the script's text for a direct use of the argument.
        if (!untracked.isEmpty()) {
            contract.arguments().stream()
                    .flatMap(argument -> argument.shape().values())
                    .filter(value -> !sources.standsForMany(value))
                    .filter(value -> Flow.usesOf(ArgumentReads.of(value, contract, script)).stream()
                            .anyMatch(untracked::contains))
                    .forEach(converted::add);
        }
    }

    // A contract has one object for each value, so identity is enough. A record's hashCode would visit all its parts.
    private static Set<ArgumentShape.Value> identitySet() {
        return Collections.newSetFromMap(new IdentityHashMap<>());
    }

    NumberUse useOf(ArgumentShape.Value argument) {
        return new NumberUse(
                exact && converted.contains(argument),
                printed.contains(argument),
                exact && decoded.contains(argument) ? fieldsRead() : null);
    }

    /** A script reads a field by spelling its name, or by walking over all fields. */
    private Predicate<List<String>> fieldsRead() {
        boolean readsAll = script.all(FunctionCall.class).stream()
                .anyMatch(call -> (call.calls("pairs") || call.calls("next"))
                        && !call.arguments().isEmpty()
                        && types.of(call.arguments().get(0)).has(ValueKind.UNKNOWN));
        Set<String> spelled =
                script.all(StringLiteral.class).stream().map(Expression::string).collect(Collectors.toSet());
        return fields -> readsAll || fields.isEmpty() || spelled.contains(fields.get(fields.size() - 1));
    }

    @Override
    public void toScores(Expression scoresAndMembers) {
        converted.addAll(sources.scoresIn(scoresAndMembers));
    }

    @Override
    public void decoded(Expression document) {
        decoded.addAll(sources.at(document));
    }

    @Override
    public void toNumber(Expression operand) {
        converted.addAll(sources.at(operand));
        if (types.of(operand).has(ValueKind.UNKNOWN)) {
            untracked.add(operand);
        }
    }

    @Override
    public void toText(Expression operand) {
        if (operand.origin() instanceof Operation sum && sum.isArithmetic() && summed.add(sum)) {
            sum.operands().forEach(this::inSum);
        }
        Deque<Type> pending = new ArrayDeque<>(List.of(types.of(operand)));
        while (!pending.isEmpty()) {
            for (Value value : pending.remove().values()) {
                Table table = value.table();
                if (table != null && printedTables.add(table)) {
                    pending.addAll(List.of(table.numbered(), table.named()));
                } else if (value.is(ValueKind.NUMBER) && value.origin() instanceof InputOrigin sent) {
                    printed.add(sent.argument());
                }
            }
        }
    }

    /** Notes an operand of a calculation whose result becomes text. */
    private void inSum(Expression operand) {
        if (operand.origin() instanceof Operation sum && sum.isArithmetic()) {
            toText(sum);
        } else {
            sources.at(operand).stream()
                    .filter(argument -> argument.type().is(BigDecimal.class))
                    .forEach(printed::add);
        }
    }
}
