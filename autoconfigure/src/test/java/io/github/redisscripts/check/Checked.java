package io.github.redisscripts.check;

import io.github.redisscripts.Reply;
import io.github.redisscripts.contract.ContractReader;
import io.github.redisscripts.contract.MethodContract;
import io.github.redisscripts.lua.InvalidLuaException;
import io.github.redisscripts.lua.Lua;
import java.lang.reflect.Method;
import java.util.List;
import java.util.function.UnaryOperator;

/** Runs the checks on Lua from text. */
final class Checked {

    private Checked() {}

    /** A method that names no reply form gets {@code BARE}. */
    static MethodContract contract(Class<?> type, String name) {
        Method method = ContractReader.scriptMethods(type).stream()
                .filter(candidate -> candidate.getName().equals(name))
                .findFirst()
                .orElseThrow();
        MethodContract contract = new ContractReader(UnaryOperator.identity()).read(type, method, problem -> {
            throw new AssertionError(problem);
        });
        return contract.result().reply() == Reply.AUTO ? contract.withReply(Reply.BARE) : contract;
    }

    static List<Problem> problems(String method, Target target, String code) throws InvalidLuaException {
        return Checks.run(contract(Signatures.class, method), Lua.parse(code), target, false);
    }
}
