package io.github.redisscripts.internal.check.rules;

import io.github.redisscripts.internal.check.facts.InputOrigin;
import io.github.redisscripts.internal.check.facts.Paths;
import io.github.redisscripts.internal.check.facts.RedisCall;
import io.github.redisscripts.internal.check.facts.Spelling;
import io.github.redisscripts.internal.check.facts.Wording;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.Call;
import io.github.redisscripts.internal.lua.Expression.Index;
import io.github.redisscripts.internal.lua.Expression.MethodCall;
import io.github.redisscripts.internal.lua.Expression.NilLiteral;
import io.github.redisscripts.internal.lua.commands.Conflict;
import io.github.redisscripts.internal.lua.commands.Invocation;
import io.github.redisscripts.internal.lua.commands.Mismatch;
import io.github.redisscripts.internal.lua.commands.Operand;
import io.github.redisscripts.internal.lua.values.BuiltinNames;
import io.github.redisscripts.internal.lua.values.Digits;
import io.github.redisscripts.internal.lua.values.Flow;
import io.github.redisscripts.internal.lua.values.Table;
import io.github.redisscripts.internal.lua.values.Type;
import io.github.redisscripts.internal.lua.values.Value;
import io.github.redisscripts.internal.lua.values.ValueKind;
import java.util.Map;
import java.util.Set;
import org.springframework.util.LinkedMultiValueMap;
import org.springframework.util.MultiValueMap;

/** A call of a command or of a library that cannot succeed. */
final class InvalidCallRule extends Rule {

    /** The functions that later versions of Lua added, each with its replacement in Lua 5.1. */
    private static final Map<String, String> REPLACEMENTS =
            Map.of("table.unpack", "unpack", "table.pack", "{...}", "math.round", "math.floor(x + 0.5)");

    private static final Set<String> TRANSACTION = Set.of("MULTI", "EXEC", "WATCH", "UNWATCH", "DISCARD");

    /** The lookups of members that a library does not have, by their full names. */
    private final MultiValueMap<String, Expression> missing = new LinkedMultiValueMap<>();

    @Override
    void visitCommand(RedisCall call) {
        if (!typeOf(call.node()).isNever()) {
            checkCommand(call);
            for (int position = 0; position < call.size(); position++) {
                checkArgument(call, position);
            }
        }
    }

    // With redis.pcall a script may be asking what the server can do.
    private void checkCommand(RedisCall call) {
        Invocation invocation = call.invocation();
        if (invocation == null) {
            return;
        }
        if (invocation.command().noScript()) {
            report(
                    !call.mayFail(),
                    call.argument(0),
                    "Redis does not let a script call " + call.name() + ". "
                            + (TRANSACTION.contains(call.name())
                                    ? "A script is atomic already: remove the call."
                                    : "Send it from the application."));
            return;
        }
        if (invocation.command().blocking() && call.name().startsWith("B")) {
            warning(
                    call.argument(0),
                    "A script cannot wait, and older servers refuse " + call.name() + " in one. Use "
                            + call.name().substring(1) + ".");
        }
        Conflict conflict = invocation.conflict();
        if (conflict != null) {
            report(
                    conflict.effect() != Conflict.Effect.LIKELY_EMPTY,
                    call.argument(conflict.position()),
                    call.name() + " " + conflict.message());
        }
        Mismatch mismatch = invocation.mismatch();
        if (mismatch == null || mismatch.kind() == Mismatch.Kind.UNKNOWN_OPTION) {
            return;
        }
        String cause = switch (mismatch.kind()) {
            case TOO_FEW -> " needs more arguments.";
            case TOO_MANY -> " takes fewer arguments.";
            case NOT_AN_INTEGER -> " needs an integer here.";
            default -> " needs a number here.";
        };
        boolean written = mismatch.kind() != Mismatch.Kind.TOO_FEW && mismatch.position() < call.size();
        error(
                written ? call.argument(mismatch.position()) : call.node(),
                call.name() + cause + " Its form is: " + invocation.command().usage());
    }

    private void checkArgument(RedisCall call, int position) {
        Expression argument = call.argument(position);
        Type type = typeOf(argument);
        if (type.isNever() || type.mayBe(ValueKind.NUMBER)) {
            checkFraction(call, position, type);
            return;
        }
        if (type.has(ValueKind.STRING)) {
            if (call.operand(position).isNumber()
                    && (call.operand(position) != Operand.SCORE_BOUND
                            || type.truthy().all(value -> value.origin() instanceof InputOrigin input && input.isKey()))
                    && type.truthy()
                            .all(value -> value.digits() == Digits.NONE && value.origin() instanceof InputOrigin)) {
                error(
                        argument,
                        call.name() + " needs a number here, and " + Wording.describe(type, "this")
                                + " that is never a number. Check the order of the arguments.");
            }
            checkFraction(call, position, type);
        } else if (!type.is(ValueKind.NIL) || argument instanceof NilLiteral) {
            // Another rule reports a position or a name that reads nil.
            report(
                    !type.truthy().isNever() || argument.isConstant(),
                    argument,
                    "A command takes only strings and numbers, and "
                            + Wording.describe(type, Wording.nameOf(argument, "this")) + ". " + remedy(type));
        }
    }

    private static String remedy(Type type) {
        Value value = type.first(any -> any.is(ValueKind.TABLE));
        if (value == null) {
            return "Pass a string or a number, such as 1 or 0.";
        }
        Table table = value.table();
        return table != null && table.site() == null && !table.names().isEmpty()
                ? "Pass one of its components. To send it as one value, add @Json or a Converter."
                : "Spread it with unpack(...), or encode it with cjson.encode(...).";
    }

    private void checkFraction(RedisCall call, int position, Type type) {
        if (call.operand(position).isInteger()
                && !type.isMerged()
                && type.first(value -> value.digits() == Digits.FRACTION) != null) {
            warning(
                    call.argument(position),
                    call.name() + " refuses a fraction here, and this may have one. Round it with math.ceil or"
                            + " math.floor.");
        }
    }

    @Override
    void visitIndex(Index index) {
        String library = typeOf(index.table()).certain().builtin();
        String member = index.key().string();
        if (library != null
                && member != null
                && !index.isAssignedTo()
                && !BuiltinNames.members(library).contains(member)) {
            missing.add(library + "." + member, index);
        }
    }

    @Override
    void visitScript() {
        missing.forEach((name, places) -> {
            // "unpack or table.unpack" never gets to the second name, which therefore has no type.
            if (!Flow.isTested(places) && !Paths.isProbed(places.get(0))) {
                reportMember(name, places.get(0));
            }
        });
    }

    private void reportMember(String name, Expression at) {
        String library = name.substring(0, name.indexOf('.'));
        String member = name.substring(library.length() + 1);
        String nearest = Spelling.nearest(member, BuiltinNames.members(library));
        String replacement = REPLACEMENTS.get(name);
        if (library.equals("os")) {
            error(
                    at,
                    "Redis gives a script no " + name
                            + ". For the time, call redis.call('TIME'), or send it as an argument.");
        } else if (replacement != null) {
            error(at, "Redis runs Lua 5.1, which has no " + name + ". Use " + replacement + ".");
        } else {
            String known = " The library has " + Wording.list(BuiltinNames.members(library)) + ".";
            // A newer server may add to its own library, but not to those of Lua 5.1.
            report(
                    nearest != null || !library.equals("redis"),
                    at,
                    "There is no " + name + "."
                            + (nearest != null ? " Did you mean " + library + "." + nearest + "?" : known));
        }
    }

    @Override
    void visitCall(Call any) {
        if (!(any instanceof MethodCall call)) {
            return;
        }
        Type object = typeOf(call.receiver()).truthy();
        if (object.is(ValueKind.STRING) && !BuiltinNames.members("string").contains(call.method())) {
            reportMember("string." + call.method(), call);
        }
        if (call.receiver().isGlobal("redis")) {
            error(call, "The colon passes redis itself as the first argument. Write redis." + call.method() + "(...).");
        }
    }
}
