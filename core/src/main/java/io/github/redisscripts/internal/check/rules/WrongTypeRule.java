package io.github.redisscripts.internal.check.rules;

import io.github.redisscripts.internal.check.facts.CommandRun;
import io.github.redisscripts.internal.check.facts.Identity;
import io.github.redisscripts.internal.check.facts.InputOrigin;
import io.github.redisscripts.internal.check.facts.RedisCall;
import io.github.redisscripts.internal.check.facts.SerializedScalar;
import io.github.redisscripts.internal.check.facts.Wording;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.Call;
import io.github.redisscripts.internal.lua.Expression.FunctionCall;
import io.github.redisscripts.internal.lua.Expression.Index;
import io.github.redisscripts.internal.lua.Expression.Operation;
import io.github.redisscripts.internal.lua.Operator;
import io.github.redisscripts.internal.lua.values.Digits;
import io.github.redisscripts.internal.lua.values.Type;
import io.github.redisscripts.internal.lua.values.ValueKind;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** An operand of the wrong type, a key that is used as two types, and a key and a number in each other's place. */
final class WrongTypeRule extends Rule {

    private static final Set<String> TAKE_TABLE =
            Set.of("ipairs", "pairs", "next", "unpack", "table.concat", "table.insert", "table.remove", "table.sort");
    /** With one of these commands, the script changes the key's type or is prepared for any type. */
    private static final Set<String> CHANGE_TYPE = Set.of("TYPE", "DEL", "UNLINK", "RENAME", "RENAMENX", "GETDEL");

    private static final String READ_THE_KEY = " Read the key's value with GET, or pass the number with @Arg.";

    /** Where the script first takes a key for a number, if the key could be a number. */
    private final Map<InputOrigin, Expression> keysAsNumbers = new HashMap<>();

    @Override
    void visitIndex(Index index) {
        if (isOnly(typeOf(index.table()), ValueKind.NUMBER, ValueKind.TRUE)) {
            reportOperand(index.table(), "has no fields or elements");
        }
    }

    @Override
    void visitOperand(Operation operation, Expression operand) {
        Type type = typeOf(operand);
        if (operation.isArithmetic() && isNoNumber(type)) {
            reportOperand(operand, "Lua cannot calculate with");
        } else if (operation.isArithmetic()) {
            checkAsNumber(operand, false);
        } else if (operation.is(Operator.CONCAT) && isOnly(type, ValueKind.TABLE, ValueKind.TRUE)) {
            reportOperand(operand, "Lua cannot join to a string");
        } else if (operation.is(Operator.LENGTH) && isOnly(type, ValueKind.NUMBER, ValueKind.TRUE)) {
            reportOperand(operand, "has no length");
        }
    }

    @Override
    void visitCall(Call any) {
        if (!(any instanceof FunctionCall call)) {
            return;
        }
        if (isOnly(typeOf(call.function()), ValueKind.NUMBER, ValueKind.STRING)) {
            reportOperand(call.function(), "cannot be called");
        }
        String function = call.arguments().isEmpty() ? "" : facts.functionOf(call);
        if (function.isEmpty()) {
            return;
        }
        Expression first = call.arguments().get(0);
        Type type = typeOf(first);
        if (TAKE_TABLE.contains(function) && isOnly(type, ValueKind.STRING, ValueKind.NUMBER)) {
            reportOperand(first, function + " cannot take: it needs a table");
        } else if (function.equals("tonumber")
                && isOnly(type, ValueKind.TABLE, ValueKind.TABLE)
                && !first.isParameter()) {
            reportOperand(first, "tonumber always turns into nil");
        } else if (function.equals("tonumber") && call.arguments().size() == 1) {
            checkAsNumber(first, true);
        } else if (function.startsWith("math.") && isNoNumber(type)) {
            reportOperand(first, function + " cannot take: it needs a number");
        } else if (function.startsWith("math.")) {
            call.arguments().forEach(argument -> checkAsNumber(argument, false));
        }
    }

    /**
     * Whether the type is one of two kinds, apart from nil and false. A table that may have a metatable does not count.
     */
    private static boolean isOnly(Type type, ValueKind one, ValueKind other) {
        return (type.has(one) || type.has(other))
                && type.truthy()
                        .all(value -> (value.is(one) || value.is(other))
                                && (!value.is(ValueKind.TABLE) || value.table() != null));
    }

    private static boolean isNoNumber(Type type) {
        return isOnly(type, ValueKind.TABLE, ValueKind.TRUE)
                || (type.has(ValueKind.STRING) && type.truthy().all(value -> value.digits() == Digits.NONE));
    }

    private void reportOperand(Expression operand, String fault) {
        Type type = typeOf(operand);
        String remedy;
        if (type.has(ValueKind.TABLE)) {
            remedy = "Take one of its elements or fields.";
        } else if (operand.parent().is(Operator.PLUS) && type.has(ValueKind.STRING)) {
            remedy = "To join strings, write a .. b.";
        } else if (type.has(ValueKind.TRUE)) {
            remedy = "Turn it into a number first: x and 1 or 0.";
        } else {
            remedy = "Check where the value comes from.";
        }
        boolean notNumeric = type.truthy().all(value -> value.digits() == Digits.NONE);
        error(
                operand,
                Wording.describe(type, Wording.nameOf(operand, "This")) + (notNumeric ? " that is not a number" : "")
                        + ", which " + fault + ". " + remedy);
    }

    @Override
    void visitArgument(RedisCall call, int position) {
        Expression argument = call.argument(position);
        if (call.operand(position).isKey()) {
            checkKey(argument, call);
        } else if (call.operand(position).isNumber() && !typeOf(argument).has(ValueKind.NUMBER)) {
            checkAsNumber(argument, false);
        }
    }

    private void checkKey(Expression key, RedisCall call) {
        Type type = typeOf(key).truthy();
        if (!type.isMerged()
                && type.all(value -> value.is(ValueKind.NUMBER)
                        || (value.origin() instanceof InputOrigin input
                                && input.digits().isNumber()))) {
            warning(
                    key,
                    call.name() + " takes a key here, and this is " + (type.measure() != null ? "a time" : "a number")
                            + ". Check the order of the arguments, and that keys come from KEYS.");
        }
    }

    /**
     * An input that is never a number is an error. Where a command takes such a key, {@code invalid-call} reports that.
     */
    private void checkAsNumber(Expression operand, boolean converted) {
        SerializedScalar serialized = SerializedScalar.of(typeOf(operand), facts);
        if (serialized != null) {
            // A function may try tonumber on values of several kinds.
            report(!(converted && operand.isParameter()), operand, serialized.message("is never a number"));
        }
        InputOrigin key = InputOrigin.of(typeOf(operand));
        if (key == null || !key.isKey()) {
            return;
        }
        if (key.digits() != Digits.NONE) {
            keysAsNumbers.putIfAbsent(key, operand);
        } else if (converted && !operand.isParameter()) {
            error(operand, key.label() + " is the name of a key, which tonumber always turns into nil." + READ_THE_KEY);
        }
    }

    @Override
    void visitScript() {
        List<CommandRun> runs = CommandRun.in(facts);
        checkKeyTypes(runs);
        // Another rule reports a key that is used only as a value.
        for (CommandRun run : runs) {
            for (Expression key : run.call().keys()) {
                InputOrigin input = InputOrigin.of(run.types().of(key));
                if (input != null && keysAsNumbers.containsKey(input)) {
                    warning(
                            keysAsNumbers.get(input),
                            input.label() + " is the name of a key, and here it is taken for a number." + READ_THE_KEY);
                }
            }
        }
    }

    /** Reports, once for each key, two commands that expect different types at that key. */
    private void checkKeyTypes(List<CommandRun> runs) {
        Map<Object, KeyUse> firstUses = new HashMap<>();
        Set<Object> settled = new HashSet<>();
        for (CommandRun run : runs) {
            RedisCall call = run.call();
            for (Expression key : run.types().of(call.node()).isNever() ? List.<Expression>of() : call.keys()) {
                Object identity = Identity.certain(key, run.types());
                if (CHANGE_TYPE.contains(call.name()) || call.mayFail()) {
                    settled.add(identity);
                }
                String type = call.operand(key.argumentIndex()).keyType();
                KeyUse first = type == null || settled.contains(identity)
                        ? null
                        : firstUses.putIfAbsent(identity, new KeyUse(run, type));
                if (first != null && !first.type().equals(type) && first.run().runsWith(run)) {
                    settled.add(identity);
                    InputOrigin input = InputOrigin.of(run.types().of(key));
                    String name = input != null ? input.label() : Wording.nameOf(key, "this key");
                    RedisCall earlier = first.run().call();
                    int line = facts.script().locate(earlier.node()).line();
                    warning(
                            key,
                            call.name() + " takes " + name + " for a " + type + ", and " + earlier.name() + " (line "
                                    + line + ") for a " + first.type()
                                    + ". A key has one type, so one of these commands fails or destroys the value.");
                }
            }
        }
    }

    private record KeyUse(CommandRun run, String type) {}
}
