package io.github.redisscripts.internal.check;

import io.github.redisscripts.Reply;
import io.github.redisscripts.internal.check.facts.TypedScript;
import io.github.redisscripts.internal.check.rules.Checks;
import io.github.redisscripts.internal.codec.Conversions;
import io.github.redisscripts.internal.codec.JsonOnlyConversions;
import io.github.redisscripts.internal.codec.replies.ReplyDecoder;
import io.github.redisscripts.internal.codec.replies.ResultType;
import io.github.redisscripts.internal.contract.ContractReader;
import io.github.redisscripts.internal.contract.MethodContract;
import io.github.redisscripts.internal.definition.AssumedConversions;
import io.github.redisscripts.internal.lua.InvalidLuaException;
import io.github.redisscripts.internal.lua.Lua;
import io.github.redisscripts.internal.lua.LuaScript;
import java.lang.reflect.Method;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.springframework.util.function.SingletonSupplier;

/** Runs the checks on Lua from text. */
public final class Checked {

    /** Lazy, as in an application, so that {@code CheckTimings} does not measure the start of Jackson. */
    private static final Supplier<Conversions> CONVERSIONS = SingletonSupplier.of(JsonOnlyConversions::new);

    private Checked() {}

    /** A method that names no reply form gets {@code BARE}. */
    public static MethodContract contract(Class<?> type, String name) {
        Method method = ContractReader.scriptMethods(type).stream()
                .filter(candidate -> candidate.getName().equals(name))
                .findFirst()
                .orElseThrow();
        MethodContract contract = new ContractReader(UnaryOperator.identity()).read(type, method, problem -> {
            throw new AssertionError(problem);
        });
        return contract.result().reply() == Reply.AUTO
                ? contract.withResult(contract.result().withReply(Reply.BARE))
                : contract;
    }

    static List<Problem> problems(String method, DeploymentKind target, String code) throws InvalidLuaException {
        return run(contract(Signatures.class, method), Lua.parse(code), target, false);
    }

    static List<Problem> run(
            MethodContract contract, LuaScript script, DeploymentKind target, boolean warningsAsErrors) {
        return Checks.run(
                contract, TypedScript.of(contract, script), decoder(contract), context(target, warningsAsErrors));
    }

    /** Another method that runs the file declares the argument {@code limit}. */
    public static CheckContext context(DeploymentKind target, boolean warningsAsErrors) {
        return new CheckContext(
                target,
                false,
                warningsAsErrors,
                (node, name) -> name.equals("ARGV.limit"),
                (type, value) -> CONVERSIONS.get().trialDocument(type, value));
    }

    public static ReplyDecoder decoder(MethodContract contract) {
        ResultType type = ResultType.of(contract.result(), new AssumedConversions(), problem -> {
            throw new AssertionError(problem);
        });
        return new ReplyDecoder(type, contract.name());
    }
}
