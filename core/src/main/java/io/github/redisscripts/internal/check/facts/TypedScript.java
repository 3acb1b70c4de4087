package io.github.redisscripts.internal.check.facts;

import io.github.redisscripts.internal.contract.MethodContract;
import io.github.redisscripts.internal.lua.Expression.FunctionCall;
import io.github.redisscripts.internal.lua.LuaScript;
import io.github.redisscripts.internal.lua.NamedResult;
import io.github.redisscripts.internal.lua.values.Activation;
import io.github.redisscripts.internal.lua.values.Analysis;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A script with the types that one method's keys and arguments give it. */
public record TypedScript(LuaScript script, Analysis types, List<RedisCall> calls, ResultNames results) {

    private static final Set<String> KEYSPACE_COMMANDS =
            Set.of("SCAN", "KEYS", "DBSIZE", "RANDOMKEY", "FLUSHDB", "FLUSHALL");

    public static TypedScript of(MethodContract contract, LuaScript script) {
        ResultNames results = new ResultNames(contract.result(), script);
        Analysis types = Analysis.infer(script, new InputTypes(contract, results));
        return new TypedScript(script, types, RedisCall.among(script.all(FunctionCall.class), types), results);
    }

    /** The uses of {@code RESULT} that are right. */
    public Collection<NamedResult> namedResults() {
        return results.all();
    }

    /** Whether it is proved that no run of the script writes, or publishes, anything. */
    public boolean writesNothing() {
        return types.writesNothing() && calls.stream().noneMatch(RedisCall::writes);
    }

    /** A command of the script that works on all keys of one node, such as {@code SCAN}; or null. */
    public @Nullable String keyspaceCommand() {
        return calls.stream()
                .map(RedisCall::name)
                .filter(KEYSPACE_COMMANDS::contains)
                .findFirst()
                .orElse(null);
    }

    /** The script with the types and the commands of one call of one of its functions. */
    public TypedScript during(Activation call) {
        Analysis narrowed = types.during(call);
        return new TypedScript(script, narrowed, RedisCall.among(call.expressions(), narrowed), results);
    }
}
