package io.github.redisscripts.internal.definition;

import io.github.redisscripts.internal.check.facts.InputOrigin;
import io.github.redisscripts.internal.check.facts.RedisCall;
import io.github.redisscripts.internal.check.facts.TypedScript;
import io.github.redisscripts.internal.codec.arguments.NumberUse;
import io.github.redisscripts.internal.codec.replies.ResultType;
import io.github.redisscripts.internal.contract.ArgumentShape;
import io.github.redisscripts.internal.contract.MethodContract;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.Call;
import io.github.redisscripts.internal.lua.Expression.FunctionCall;
import io.github.redisscripts.internal.lua.Expression.Index;
import io.github.redisscripts.internal.lua.Expression.MethodCall;
import io.github.redisscripts.internal.lua.Expression.Name;
import io.github.redisscripts.internal.lua.Expression.NilLiteral;
import io.github.redisscripts.internal.lua.Expression.Operation;
import io.github.redisscripts.internal.lua.Expression.StringLiteral;
import io.github.redisscripts.internal.lua.Expression.Unary;
import io.github.redisscripts.internal.lua.Formats;
import io.github.redisscripts.internal.lua.Input;
import io.github.redisscripts.internal.lua.LuaScript;
import io.github.redisscripts.internal.lua.Operator;
import io.github.redisscripts.internal.lua.Statement.For;
import io.github.redisscripts.internal.lua.Statement.NumericFor;
import io.github.redisscripts.internal.lua.Variable;
import io.github.redisscripts.internal.lua.commands.Invocation;
import io.github.redisscripts.internal.lua.commands.Operand;
import io.github.redisscripts.internal.lua.values.Analysis;
import io.github.redisscripts.internal.lua.values.Flow;
import io.github.redisscripts.internal.lua.values.Table;
import io.github.redisscripts.internal.lua.values.Type;
import io.github.redisscripts.internal.lua.values.Value;
import io.github.redisscripts.internal.lua.values.ValueKind;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the arguments that a script makes numbers of, so that one that it would round can be refused. */
final class ArgumentNumbers {

    private final LuaScript script;
    private final Analysis types;
    private final boolean exact;
    private final IdentityHashMap<ArgumentShape.Value, ArgumentShape> flatParts = new IdentityHashMap<>();
    private final int fixedCount;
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
        this.fixedCount = contract.argumentLayout().fixedCount();
        contract.arguments().forEach(argument -> addFlatParts(argument.shape()));
        addConversions(typed);
        if (result.has(type -> type.is(BigDecimal.class))) {
            Flow.returnsOf(script).forEach(site -> toText(site.written()));
        }
        // Where the type of an operand is unknown, look in the script's text for a direct use of the argument.
        if (!untracked.isEmpty()) {
            contract.arguments().stream()
                    .flatMap(argument -> argument.shape().values())
                    .filter(value -> !flatParts.containsKey(value))
                    .filter(value -> Flow.usesOf(ArgumentReads.of(value, contract, script)).stream()
                            .anyMatch(untracked::contains))
                    .forEach(converted::add);
        }
    }

    // A contract has one object for each value, and a record's own hash would walk all its parts.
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

    /** Finds the expressions that Lua or Redis converts between text and number. */
    private void addConversions(TypedScript typed) {
        typed.calls().forEach(this::addScores);
        for (Operation operation : script.all(Operation.class)) {
            if (operation.isArithmetic()) {
                operation.operands().forEach(this::toNumber);
            } else if (operation.is(Operator.CONCAT)) {
                operation.operands().forEach(this::toText);
            }
        }
        script.all(NumericFor.class).forEach(loop -> loop.header().forEach(this::toNumber));
        for (MethodCall call : script.all(MethodCall.class)) {
            if (call.method().equals("format")) {
                addFormatted(call.receiverAndArguments(), Formats::takesText);
            } else if (call.method().equals("gsub")) {
                call.arguments().forEach(this::toText);
            }
        }
        for (FunctionCall call : script.all(FunctionCall.class)) {
            if (!call.arguments().isEmpty()) {
                addCall(call);
            }
        }
    }

    private void addCall(FunctionCall call) {
        String function = functionOf(call);
        Expression first = call.arguments().get(0);
        switch (function) {
            case "tonumber" -> {
                if (!onlyTestsForNumber(call)) {
                    toNumber(first);
                }
            }
            case "tostring", "cjson.encode", "table.concat", "redis.sha1hex" -> toText(first);
            case "string.format" -> addFormatted(call.arguments(), Formats::takesText);
            case "struct.pack" -> addFormatted(call.arguments(), Formats::packsText);
            case "cjson.decode" -> decoded.addAll(argumentsAt(first));
            case "string.gsub" -> call.arguments().forEach(this::toText);
            default -> {
                if (function.startsWith("math.") || function.startsWith("bit.")) {
                    call.arguments().forEach(this::toNumber);
                } else if (function.startsWith("string.")) {
                    toText(first);
                }
            }
        }
    }

    private String functionOf(FunctionCall call) {
        String builtin = types.of(call.function()).truthy().certain().builtin();
        if (builtin != null) {
            return builtin;
        }
        // Where the inference has given up, the script's text still names the function.
        Expression callee = call.function().origin();
        return callee instanceof Index index
                ? globalOf(index.table()) + "." + index.key().string()
                : globalOf(callee);
    }

    private static String globalOf(Expression expression) {
        return expression.origin() instanceof Name name && name.variable() == null ? name.text() : "";
    }

    private static boolean onlyTestsForNumber(Expression call) {

        return (call.isCondition() && !call.parent().is(Operator.OR)) || call.comparedWith() instanceof NilLiteral;
    }

    /** @param arguments the format, and then its values */
    private void addFormatted(List<Expression> arguments, Function<String, List<Boolean>> reader) {
        String format = arguments.get(0).string();
        List<Boolean> takesText = reader.apply(format == null ? "" : format);
        for (int i = 0; i < takesText.size() && i + 1 < arguments.size(); i++) {
            if (takesText.get(i)) {
                toText(arguments.get(i + 1));
            } else {
                toNumber(arguments.get(i + 1));
            }
        }
    }

    private void addScores(RedisCall call) {
        Invocation invocation = call.invocation();
        for (int position = 1; invocation != null && position < call.size(); position++) {
            if (invocation.mayBe(position, Operand.SCORE) && !invocation.mayBe(position, Operand.TEXT)) {
                toNumber(call.argument(position));
            }
        }
        Expression last = call.argument(call.size() - 1);
        if (call.name().equals("ZADD")
                && call.size() == 3
                && last instanceof Call unpack
                && unpack.calls("unpack")
                && unpack.arguments().size() == 1) {
            addScore(unpack.arguments().get(0));
        }
    }

    /** Notes that a value becomes a Lua number or a score. */
    private void toNumber(Expression operand) {
        converted.addAll(argumentsAt(operand));
        if (types.of(operand).has(ValueKind.UNKNOWN)) {
            untracked.add(operand);
        }
    }

    /** Notes that a value becomes text, with every number inside it. */
    private void toText(Expression operand) {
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
            argumentsAt(operand).stream()
                    .filter(argument -> argument.type().is(BigDecimal.class))
                    .forEach(printed::add);
        }
    }

    /** Finds the values that stand for many, of which a script may convert some and not others. */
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
     * The argument that an expression provably stands for, if any. Refusing a long id that merely stands next to a number
     * would break a working script, so the elements of a spread count only where it stands for each in turn.
     */
    private List<ArgumentShape.Value> argumentsAt(Expression expression) {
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
    private void addScore(Expression scoresAndMembers) {
        Table table = types.of(scoresAndMembers).certain().table();
        if (table != null
                && table.site() == null
                && !table.isModified()
                && table.elements().isEmpty()) {
            for (Value value : table.numbered().values()) {
                if (value.origin() instanceof InputOrigin sent
                        && flatParts.get(sent.argument()) instanceof ArgumentShape.Pairs pairs) {
                    converted.add(pairs.key());
                }
            }
        }
    }

    /** Whether a loop over a whole table, which the script never changes, gets to this with each element. */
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
