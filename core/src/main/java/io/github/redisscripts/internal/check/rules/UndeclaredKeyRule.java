package io.github.redisscripts.internal.check.rules;

import io.github.redisscripts.internal.check.DeploymentKind;
import io.github.redisscripts.internal.check.facts.CommandRun;
import io.github.redisscripts.internal.check.facts.InputOrigin;
import io.github.redisscripts.internal.check.facts.RedisCall;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.Binary;
import io.github.redisscripts.internal.lua.Expression.Call;
import io.github.redisscripts.internal.lua.Expression.MethodCall;
import io.github.redisscripts.internal.lua.Expression.StringLiteral;
import io.github.redisscripts.internal.lua.Expression.TableConstructor;
import io.github.redisscripts.internal.lua.Input;
import io.github.redisscripts.internal.lua.Operator;
import io.github.redisscripts.internal.lua.Statement.Binding;
import io.github.redisscripts.internal.lua.Statement.Return;
import io.github.redisscripts.internal.lua.Variable;
import io.github.redisscripts.internal.lua.commands.Commands;
import io.github.redisscripts.internal.lua.commands.Invocation;
import io.github.redisscripts.internal.lua.values.Activation;
import io.github.redisscripts.internal.lua.values.Analysis;
import io.github.redisscripts.internal.lua.values.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A key that is not from {@code KEYS}. A cluster or a proxy cannot route by it, and it gets no {@code key-prefix}. */
final class UndeclaredKeyRule extends Rule {

    /** How many expressions, and how many uses of a variable, are followed for one key. This keeps the time linear. */
    private static final int MAX_STEPS = 200;

    @Override
    void visitCommand(RedisCall call) {
        if (facts.context.target() == DeploymentKind.STANDALONE) {
            return;
        }
        boolean proxy = facts.context.target() == DeploymentKind.PROXY;
        for (Expression key : call.keys()) {
            String source = RedisCall.undeclaredSourceOf(key);
            if (source != null && !(facts.context.keyPrefix() && startsOutsideKeys(key, facts.types()))) {
                report(
                        proxy,
                        key.origin(),
                        "This key of " + call.name() + " " + source + ", so "
                                + (proxy ? "a proxy refuses the script" : "it may lie on another node")
                                + ". Declare it with @Key.");
            }
        }
    }

    @Override
    void visitScript() {
        for (CommandRun run : facts.context.keyPrefix() ? CommandRun.in(facts) : List.<CommandRun>of()) {
            RedisCall call = run.call();
            // Read again, so that the first value of a final unpack counts too.
            Invocation read = Commands.read(
                    call.node().arguments().stream()
                            .map(argument -> run.types().asWritten(argument).word())
                            .toList(),
                    run.types().mayExpand(call.argument(call.size() - 1)));
            for (int position = 1; read != null && position < call.size(); position++) {
                Expression key = call.argument(position);
                if (read.operand(position).isKey() && startsOutsideKeys(key, run.types())) {
                    error(
                            key.origin(),
                            "This key of " + call.name() + " does not start with an entry of KEYS, so it does not get"
                                    + " redis-scripts.key-prefix. Declare it with @Key. If it has the prefix already, switch this rule off.");
                }
            }
        }
    }

    /** Whether the key may start with the script's own text or with an argument. */
    private boolean startsOutsideKeys(Expression key, Analysis types) {
        record Start(Expression expression, @Nullable Activation call) {}
        Set<Start> seen = new HashSet<>();
        Deque<Start> pending = new ArrayDeque<>(List.of(new Start(key, types.focus())));
        while (!pending.isEmpty() && seen.size() < MAX_STEPS) {
            Start next = pending.remove();
            if (!seen.add(next)) {
                continue;
            }
            Expression origin = next.expression().origin();
            Activation call = next.call();
            if (types.during(call).asWritten(next.expression()).truthy().all(UndeclaredKeyRule::isOutsideKeys)
                    || Input.ofEntry(origin) == Input.ARGV
                    || (formatOf(origin) instanceof StringLiteral format
                            && !format.bytes().startsWith("%"))) {
                return true;
            }
            Variable variable = origin.variable();
            Expression passed = call == null || variable == null ? null : call.argumentFor(variable);
            if (call != null && passed != null) {
                pending.add(new Start(passed, call.caller()));
            }
            startsOf(origin).forEach(start -> pending.add(new Start(start, call)));
            for (Activation inner : types.activations()) {
                if (inner.caller() == call && inner.site() == origin) {
                    facts.script().all(Return.class).stream()
                            .filter(exit -> exit.enclosingFunction() == inner.function())
                            .flatMap(exit -> Stream.ofNullable(exit.value()))
                            .forEach(value -> pending.add(new Start(value, inner)));
                }
            }
        }
        return false;
    }

    private static boolean isOutsideKeys(Value value) {
        return value.origin() instanceof InputOrigin sent
                ? !sent.isKey()
                : value.isLiteral() && !"".equals(value.string());
    }

    /** The expressions with whose text a value may start. */
    private static List<Expression> startsOf(Expression value) {
        Variable variable = value.variable();
        if (variable != null && variable.uses().size() < MAX_STEPS) {
            List<Expression> assigned = new ArrayList<>();
            for (Expression name : Stream.concat(Stream.ofNullable(variable.declaration()), variable.uses().stream())
                    .toList()) {
                if (name.parent() instanceof Binding binding
                        && binding.targets().contains(name)) {
                    if (binding.end() <= value.start() && binding.block().contains(value)) {
                        // This assignment always runs first, and replaces the earlier ones.
                        assigned.clear();
                    }
                    binding.values().stream()
                            .filter(given -> given.target() == name)
                            .forEach(assigned::add);
                }
            }
            return assigned;
        }
        if (value instanceof Binary binary) {
            if (binary.is(Operator.OR)) {
                return binary.operands();
            }
            return List.of(binary.is(Operator.AND) ? binary.right() : binary.left());
        }
        if (value instanceof Call call && formatOf(value) != null) {
            return Stream.ofNullable(call.argument(call instanceof MethodCall ? 0 : 1))
                    .toList();
        }
        return value.calls("table", "concat") && ((Call) value).argument(0) instanceof TableConstructor parts
                ? parts.elements().stream().limit(1).toList()
                : List.of();
    }

    /** The format, if the value is a call of {@code string.format}. */
    private static @Nullable Expression formatOf(Expression value) {
        Expression format = null;
        if (value instanceof MethodCall call && call.method().equals("format")) {
            format = call.receiver();
        } else if (value.calls("string", "format")) {
            format = ((Call) value).argument(0);
        }
        return format == null ? null : format.origin();
    }
}
