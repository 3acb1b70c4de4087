package io.github.redisscripts.check.rules;

import io.github.redisscripts.check.RedisCall;
import io.github.redisscripts.check.ResultNames;
import io.github.redisscripts.check.Target;
import io.github.redisscripts.check.TypedScript;
import io.github.redisscripts.codec.replies.ReplyDecoder;
import io.github.redisscripts.codec.replies.ReplyShape;
import io.github.redisscripts.contract.MethodContract;
import io.github.redisscripts.contract.ResultLayout;
import io.github.redisscripts.lua.Input;
import io.github.redisscripts.lua.Kind;
import io.github.redisscripts.lua.LuaScript;
import io.github.redisscripts.lua.Node;
import io.github.redisscripts.lua.types.Type;
import io.github.redisscripts.lua.types.Types;
import io.github.redisscripts.lua.types.Value;
import io.github.redisscripts.lua.types.ValueKind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A method and its script, with the facts that several rules need. */
final class Subject {

    private final MethodContract contract;
    private final TypedScript typed;
    private final Types types;
    private final ReplyDecoder decoder;
    private final Target target;
    private final Entries keys;
    private final Entries arguments;
    private final List<Returned> returns;
    private final Map<Node, RedisCall> callsByNode = new HashMap<>();
    private final Sites sites;
    private final Place reply;
    private @Nullable Guards guards;
    private @Nullable List<ReturnedCode> codes;
    private @Nullable List<Mismatched> mismatched;

    Subject(MethodContract contract, TypedScript typed, ReplyDecoder decoder, Target target) {
        this.contract = contract;
        this.typed = typed;
        this.types = typed.types();
        this.decoder = decoder;
        this.target = target;
        LuaScript script = typed.script();
        this.keys = new Entries(Input.KEYS, contract.keys(), contract.keyPositions(), contract.keyTables(), script);
        this.arguments = new Entries(
                Input.ARGV,
                contract.arguments(),
                contract.argumentPositions(),
                contract.argumentTables().keySet(),
                script);
        this.reply = Place.ofReply(ResultLayout.of(contract.result()));
        this.returns = Returned.in(typed, contract.result());
        for (RedisCall call : typed.calls()) {
            callsByNode.put(call.node(), call);
        }
        this.sites = new Sites(script, types, callsByNode.keySet());
    }

    Sites sites() {
        return sites;
    }

    MethodContract contract() {
        return contract;
    }

    LuaScript script() {
        return typed.script();
    }

    Types types() {
        return types;
    }

    Type typeOf(Node expression) {
        return types.of(expression);
    }

    /** The library function that a call or a method call certainly runs, such as {@code math.floor}; else empty. */
    String functionOf(Node call) {
        if (call.is(Kind.METHOD_CALL)) {
            return typeOf(call.child(0)).truthy().is(ValueKind.STRING) ? "string." + call.text() : "";
        }
        Value callee = call.is(Kind.CALL) ? typeOf(call.child(0)).single() : null;
        String name = callee == null ? null : callee.builtin();
        return name == null ? "" : name;
    }

    ReplyDecoder decoder() {
        return decoder;
    }

    Target target() {
        return target;
    }

    List<RedisCall> calls() {
        return typed.calls();
    }

    @Nullable RedisCall callAt(Node node) {
        return callsByNode.get(node);
    }

    ResultNames results() {
        return typed.results();
    }

    /** The place of the whole reply in the result type. */
    Place reply() {
        return reply;
    }

    /** What the decoder gets of a returned value. */
    ReplyShape shapeOf(Type returned) {
        return ReplyShapes.of(returned, reply);
    }

    List<Returned> returns() {
        return returns;
    }

    Entries arguments() {
        return arguments;
    }

    List<Entries> keysAndArguments() {
        return List.of(keys, arguments);
    }

    /** Built on first use, since most scripts raise no suspicion. */
    Guards guards() {
        if (guards == null) {
            guards = new Guards(this);
        }
        return guards;
    }

    List<ReturnedCode> codes() {
        if (codes == null) {
            codes = ReturnedCode.in(this);
        }
        return codes;
    }

    List<Mismatched> mismatched() {
        if (mismatched == null) {
            mismatched = Mismatched.in(this);
        }
        return mismatched;
    }
}
