package io.github.redisscripts.internal.check.rules;

import io.github.redisscripts.internal.check.facts.Condition;
import io.github.redisscripts.internal.check.facts.Identity;
import io.github.redisscripts.internal.check.facts.InputOrigin;
import io.github.redisscripts.internal.check.facts.RedisCall;
import io.github.redisscripts.internal.check.facts.UseKind;
import io.github.redisscripts.internal.contract.ArgumentShape;
import io.github.redisscripts.internal.contract.types.Property;
import io.github.redisscripts.internal.contract.types.RecordType;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.Binary;
import io.github.redisscripts.internal.lua.Expression.Call;
import io.github.redisscripts.internal.lua.Expression.Index;
import io.github.redisscripts.internal.lua.Expression.MethodCall;
import io.github.redisscripts.internal.lua.Expression.StringLiteral;
import io.github.redisscripts.internal.lua.Operator;
import io.github.redisscripts.internal.lua.Statement;
import io.github.redisscripts.internal.lua.Statement.Branch;
import io.github.redisscripts.internal.lua.Statement.If;
import io.github.redisscripts.internal.lua.commands.Operand;
import io.github.redisscripts.internal.lua.values.Digits;
import io.github.redisscripts.internal.lua.values.Measure;
import io.github.redisscripts.internal.lua.values.Origin;
import io.github.redisscripts.internal.lua.values.Type;
import io.github.redisscripts.internal.lua.values.Value;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Idioms that work in a test and fail now and then in production. */
final class PitfallRule extends Rule {

    private static final Pattern NAMES_PATTERN = Pattern.compile("(?i).*(pattern|regex|match).*");

    private static final Pattern NAMES_TIME =
            Pattern.compile("(?i).*\\((now|(current_?)?time(stamp)?)_?(ms|millis|sec(ond)?s?)?\\)");

    private @Nullable Call random;
    private boolean seeded;
    private boolean decodes;

    @Override
    void visitCall(Call call) {
        switch (facts.functionOf(call)) {
            case "math.random" -> random = random == null ? call : random;
            case "math.randomseed" -> seeded = true;
            case "cjson.decode" -> decodes = true;
            case "string.find" ->
                checkPattern(call instanceof MethodCall method ? method.receiverAndArguments() : call.arguments());
            default -> {}
        }
    }

    @Override
    void visitScript() {
        for (StringLiteral literal : facts.script().all(StringLiteral.class)) {
            if (!facts.script().isUtf8(literal)) {
                error(
                        literal,
                        "This text is not UTF-8, so it differs from the same text that Java sends. Save the file as UTF-8."
                                + " Write a byte that is not text as an escape, such as '\\235'.");
            }
        }
        if (random != null && !seeded) {
            warning(
                    random,
                    "Before Redis 7, math.random gives the same numbers in every run. Pass a random number as an"
                            + " argument, or give one to math.randomseed.");
        }
        if (decodes) {
            checkJsonNull();
        }
    }

    @Override
    void visitStatement(Statement statement) {
        // Only the last branch counts. An earlier branch may be empty on purpose, to keep the later branches from
        // running.
        if (statement instanceof If choice && choice.otherwise() == null) {
            Branch last = choice.branches().get(choice.branches().size() - 1);
            if (facts.script().isBlank(last.body())) {
                warning(
                        last.condition(),
                        "Nothing happens when this condition is true. Add what is missing, such as a return, or remove the test.");
            }
        }
    }

    @Override
    void visitArgument(RedisCall call, int position) {
        if (call.name().equals("ZADD") && call.operand(position) == Operand.SCORE && position + 1 < call.size()) {
            Expression score = call.argument(position);
            Expression member = call.argument(position + 1);
            if (isCoarseTime(score)
                    && Identity.certain(score, facts.types()).equals(Identity.certain(member, facts.types()))) {
                warning(
                        member,
                        "A sorted set holds each member once, so two events at the same time count as one."
                                + " Use a unique member, such as the id of the request.");
            }
        }
    }

    /**
     * Whether the value is a time in whole seconds or milliseconds: by its unit, or else by the name of its argument.
     */
    private boolean isCoarseTime(Expression expression) {
        Type type = typeOf(expression).truthy();
        Measure measure = type.measure();
        if (measure != null) {
            return measure.unit().compareTo(ChronoUnit.MILLIS) >= 0
                    && type.all(value -> value.digits() == Digits.WHOLE);
        }
        return type.all(value -> value.origin() instanceof InputOrigin input
                && input.digits() != Digits.FRACTION
                && NAMES_TIME.matcher(input.label()).matches());
    }

    // The operator groups to the right: a .. (b .. c).
    @Override
    void visitBinary(Binary joined) {
        if (!joined.is(Operator.CONCAT) || !isTime(joined.left(), 1)) {
            return;
        }
        Expression rest = joined.right();
        if (rest instanceof Binary next
                && next.is(Operator.CONCAT)
                && ".".equals(next.left().string())) {
            rest = next.right();
        }
        Expression micros = rest instanceof Binary next && next.is(Operator.CONCAT) ? next.left() : rest;
        if (isTime(micros, 2)) {
            warning(
                    micros,
                    "TIME does not pad its microseconds with zeros, so 5 microseconds read as half a second. Calculate"
                            + " t[1] + t[2] / 1e6, or pad them: string.format('%06d', t[2]).");
        }
    }

    private boolean isTime(Expression operand, int element) {
        return typeOf(operand)
                .all(value -> value.origin() instanceof Origin.Replied reply
                        && reply.command().equals("TIME")
                        && reply.element() == element);
    }

    private void checkPattern(List<Expression> arguments) {
        if (arguments.size() < 2 || arguments.size() > 3) {
            return;
        }
        Expression pattern = arguments.get(1);
        Value text = typeOf(pattern)
                .first(value ->
                        value.origin() instanceof InputOrigin && !value.isConstant() && value.digits() != Digits.WHOLE);
        if (text != null
                && text.origin() instanceof InputOrigin sent
                && !NAMES_PATTERN.matcher(sent.label()).matches()) {
            warning(
                    pattern,
                    "string.find reads " + sent.label() + " as a pattern, in which - . % and others are special."
                            + " Search for plain text: string.find(s, text, 1, true).");
        }
    }

    private void checkJsonNull() {
        if (facts.script().all(Index.class).stream().anyMatch(index -> index.isMember("cjson", "null"))) {
            return;
        }
        Set<Origin> reported = new HashSet<>();
        for (Condition condition : facts.conditions) {
            Value value = typeOf(condition.node()).first(any -> any.origin() instanceof Origin.Decoded);
            if (value != null
                    && value.origin() instanceof Origin.Decoded json
                    && !condition.isChosenValue()
                    && mayBeNull(json, condition.node())
                    && reported.add(json.text())) {
                warning(
                        condition.node(),
                        "cjson decodes a JSON null as cjson.null, which is true. Test for that as well:"
                                + " value and value ~= cjson.null.");
            }
        }
    }

    /** Java writes null for a missing value. In stored JSON, a field that is only ever tested is taken for a flag. */
    private boolean mayBeNull(Origin.Decoded json, Expression condition) {
        String field = json.field();
        if (field == null || facts.guards().has(condition, UseKind.TYPE)) {
            return false;
        }
        ArgumentShape.Value argument = json.text() instanceof InputOrigin sent ? sent.argument() : null;
        RecordType record =
                argument != null && argument.type().json() ? argument.type().record() : null;
        for (Property component : record == null ? List.<Property>of() : record.components()) {
            if (component.name().equals(field)) {
                return !component.type().raw().isPrimitive();
            }
        }
        return argument != null || facts.guards().has(condition, UseKind.USED);
    }
}
