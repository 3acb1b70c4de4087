package io.github.redisscripts.internal.check.facts;

import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.FunctionCall;
import io.github.redisscripts.internal.lua.Expression.StringLiteral;
import io.github.redisscripts.internal.lua.Input;
import io.github.redisscripts.internal.lua.Operator;
import io.github.redisscripts.internal.lua.commands.Commands;
import io.github.redisscripts.internal.lua.commands.Invocation;
import io.github.redisscripts.internal.lua.commands.Operand;
import io.github.redisscripts.internal.lua.commands.Word;
import io.github.redisscripts.internal.lua.values.Analysis;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A {@code redis.call} or {@code redis.pcall}, as written or through an alias. Positions count from the command's name,
 * which is at 0.
 *
 * @param name the command in upper case; empty when it is computed
 * @param invocation null when the table has no such command
 * @param keys the arguments that are certainly keys
 * @param mayFail whether it returns an error in place of raising it
 */
public record RedisCall(
        FunctionCall node, String name, @Nullable Invocation invocation, List<Expression> keys, boolean mayFail) {
    private static final Set<String> HOUSEKEEPING = Set.of(
            "EXPIRE", "PEXPIRE", "EXPIREAT", "PEXPIREAT", "ZREMRANGEBYSCORE", "ZREMRANGEBYRANK", "LTRIM", "XTRIM");

    /** The commands among some expressions, without those in a function that the script never mentions. */
    static List<RedisCall> among(List<? extends Expression> expressions, Analysis types) {
        List<RedisCall> calls = new ArrayList<>();
        for (Expression expression : expressions) {
            if (expression instanceof FunctionCall node
                    && node.isReachable()
                    && !node.arguments().isEmpty()) {
                String function = types.of(node.function()).certain().builtin();
                boolean mayFail = "redis.pcall".equals(function) || node.callsRedis("pcall");
                if (mayFail || "redis.call".equals(function) || node.callsCommand()) {
                    calls.add(of(node, types, mayFail));
                }
            }
        }
        return List.copyOf(calls);
    }

    private static RedisCall of(FunctionCall node, Analysis types, boolean mayFail) {
        List<Expression> arguments = node.arguments();
        boolean open = types.mayExpand(arguments.get(arguments.size() - 1));
        List<Word> words = new ArrayList<>();
        for (int i = 0; i < arguments.size() - (open ? 1 : 0); i++) {
            words.add(types.asWritten(arguments.get(i)).word());
        }
        Invocation invocation = Commands.read(words, open);
        String written = words.isEmpty() ? null : words.get(0).text();
        String writtenName = written == null ? "" : written.toUpperCase(Locale.ROOT);
        String name = invocation != null ? invocation.command().name() : writtenName;
        List<Expression> keys = new ArrayList<>(2);
        for (int position = 1; invocation != null && position < words.size(); position++) {
            if (invocation.operand(position).isKey()) {
                keys.add(arguments.get(position));
            }
        }
        return new RedisCall(node, name, invocation, keys, mayFail);
    }

    public Expression argument(int position) {
        return node.arguments().get(position);
    }

    /** How many arguments are written, with the command's name. */
    public int size() {
        return node.arguments().size();
    }

    public Operand operand(int position) {
        return invocation == null ? Operand.UNKNOWN : invocation.operand(position);
    }

    public boolean writes() {
        return invocation != null && invocation.command().writes();
    }

    /**
     * Whether the command sets an expiry or removes old entries, which is right whatever the outcome. A rate limiter
     * does this before it refuses a request.
     */
    public boolean isHousekeeping() {
        return HOUSEKEEPING.contains(name);
    }

    /** Whether an argument is certainly no key, in a command that has keys. */
    public boolean takesAsValue(Expression argument) {
        return invocation != null
                && !keys.isEmpty()
                && !keys.contains(argument)
                && !invocation.mayBeKey(argument.argumentIndex());
    }

    /** Where a key is from, such as {@code comes from ARGV}; null if it may be an entry of {@code KEYS}. */
    public static @Nullable String undeclaredSourceOf(Expression key) {
        Expression origin = key.origin();
        if (Input.ofEntry(origin) == Input.ARGV) {
            return "comes from ARGV";
        }
        if (origin instanceof StringLiteral) {
            return "is a literal";
        }
        return origin.calls("string", "format") || origin.is(Operator.CONCAT) ? "is built in the script" : null;
    }
}
