package io.github.redisscripts.internal.definition;

import io.github.redisscripts.internal.check.facts.RedisCall;
import io.github.redisscripts.internal.check.facts.TypedScript;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.Call;
import io.github.redisscripts.internal.lua.Expression.FunctionCall;
import io.github.redisscripts.internal.lua.Expression.Index;
import io.github.redisscripts.internal.lua.Expression.MethodCall;
import io.github.redisscripts.internal.lua.Expression.Name;
import io.github.redisscripts.internal.lua.Expression.NilLiteral;
import io.github.redisscripts.internal.lua.Expression.Operation;
import io.github.redisscripts.internal.lua.Formats;
import io.github.redisscripts.internal.lua.LuaScript;
import io.github.redisscripts.internal.lua.Operator;
import io.github.redisscripts.internal.lua.Statement.NumericFor;
import io.github.redisscripts.internal.lua.commands.Invocation;
import io.github.redisscripts.internal.lua.commands.Operand;
import io.github.redisscripts.internal.lua.values.Analysis;
import java.util.List;
import java.util.function.Function;

/** Finds the expressions of a script that Lua or Redis converts between text and number. */
final class NumberConversions {

    /** Receives each conversion that is found. */
    interface Listener {

        /** The value becomes a Lua number or a score. */
        void toNumber(Expression operand);

        /** The value becomes text, with every number inside it. */
        void toText(Expression operand);

        /** The table is unpacked into {@code ZADD}. */
        void toScores(Expression scoresAndMembers);

        /** The text is read by {@code cjson.decode}. */
        void decoded(Expression document);
    }

    private final TypedScript typed;
    private final LuaScript script;
    private final Analysis types;
    private final Listener listener;

    NumberConversions(TypedScript typed, Listener listener) {
        this.typed = typed;
        this.script = typed.script();
        this.types = typed.types();
        this.listener = listener;
    }

    void findAll() {
        typed.calls().forEach(this::findScores);
        for (Operation operation : script.all(Operation.class)) {
            if (operation.isArithmetic()) {
                operation.operands().forEach(listener::toNumber);
            } else if (operation.is(Operator.CONCAT)) {
                operation.operands().forEach(listener::toText);
            }
        }
        script.all(NumericFor.class).forEach(loop -> loop.header().forEach(listener::toNumber));
        for (MethodCall call : script.all(MethodCall.class)) {
            if (call.method().equals("format")) {
                findInFormat(call.receiverAndArguments(), Formats::takesText);
            } else if (call.method().equals("gsub")) {
                call.arguments().forEach(listener::toText);
            }
        }
        for (FunctionCall call : script.all(FunctionCall.class)) {
            if (!call.arguments().isEmpty()) {
                findInCall(call);
            }
        }
    }

    private void findInCall(FunctionCall call) {
        String function = functionOf(call);
        Expression first = call.arguments().get(0);
        switch (function) {
            case "tonumber" -> {
                if (!onlyTestsForNumber(call)) {
                    listener.toNumber(first);
                }
            }
            case "tostring", "cjson.encode", "table.concat", "redis.sha1hex" -> listener.toText(first);
            case "string.format" -> findInFormat(call.arguments(), Formats::takesText);
            case "struct.pack" -> findInFormat(call.arguments(), Formats::packsText);
            case "cjson.decode" -> listener.decoded(first);
            case "string.gsub" -> call.arguments().forEach(listener::toText);
            default -> {
                if (function.startsWith("math.") || function.startsWith("bit.")) {
                    call.arguments().forEach(listener::toNumber);
                } else if (function.startsWith("string.")) {
                    listener.toText(first);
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
    private void findInFormat(List<Expression> arguments, Function<String, List<Boolean>> reader) {
        String format = arguments.get(0).string();
        List<Boolean> takesText = reader.apply(format == null ? "" : format);
        for (int i = 0; i < takesText.size() && i + 1 < arguments.size(); i++) {
            if (takesText.get(i)) {
                listener.toText(arguments.get(i + 1));
            } else {
                listener.toNumber(arguments.get(i + 1));
            }
        }
    }

    private void findScores(RedisCall call) {
        Invocation invocation = call.invocation();
        for (int position = 1; invocation != null && position < call.size(); position++) {
            if (invocation.mayBe(position, Operand.SCORE) && !invocation.mayBe(position, Operand.TEXT)) {
                listener.toNumber(call.argument(position));
            }
        }
        Expression last = call.argument(call.size() - 1);
        if (call.name().equals("ZADD")
                && call.size() == 3
                && last instanceof Call unpack
                && unpack.calls("unpack")
                && unpack.arguments().size() == 1) {
            listener.toScores(unpack.arguments().get(0));
        }
    }
}
