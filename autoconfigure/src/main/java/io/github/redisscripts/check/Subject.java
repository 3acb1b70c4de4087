package io.github.redisscripts.check;

import io.github.redisscripts.contract.MethodContract;
import io.github.redisscripts.lua.Input;
import io.github.redisscripts.lua.LuaScript;
import java.util.List;

/** A method and its script, with the facts that several rules need. */
record Subject(
        MethodContract contract,
        LuaScript script,
        Target target,
        List<RedisCall> calls,
        List<Returned> returns,
        Entries keys,
        Entries arguments) {

    Subject(MethodContract contract, LuaScript script, Target target) {
        this(
                contract,
                script,
                target,
                RedisCall.in(script),
                Returned.in(script, contract.result()),
                new Entries(Input.KEYS, contract.keys(), contract.keyPositions(), script),
                new Entries(Input.ARGV, contract.arguments(), contract.argumentPositions(), script));
    }

    List<Entries> keysAndArguments() {
        return List.of(keys, arguments);
    }
}
