package io.github.redisscripts.internal.check.facts;

import io.github.redisscripts.internal.check.CheckContext;
import io.github.redisscripts.internal.codec.replies.ReplyDecoder;
import io.github.redisscripts.internal.contract.MethodContract;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.Call;
import io.github.redisscripts.internal.lua.Expression.FunctionCall;
import io.github.redisscripts.internal.lua.Expression.Index;
import io.github.redisscripts.internal.lua.Expression.MethodCall;
import io.github.redisscripts.internal.lua.Expression.Operation;
import io.github.redisscripts.internal.lua.Input;
import io.github.redisscripts.internal.lua.LuaNode;
import io.github.redisscripts.internal.lua.LuaScript;
import io.github.redisscripts.internal.lua.NamedResult;
import io.github.redisscripts.internal.lua.Variable;
import io.github.redisscripts.internal.lua.values.Activation;
import io.github.redisscripts.internal.lua.values.Analysis;
import io.github.redisscripts.internal.lua.values.Flow;
import io.github.redisscripts.internal.lua.values.Table;
import io.github.redisscripts.internal.lua.values.Type;
import io.github.redisscripts.internal.lua.values.ValueKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A method and its script, with the facts that several rules need. */
public final class ScriptFacts {

    public final MethodContract contract;
    public final TypedScript typed;
    public final ReplyDecoder decoder;
    public final CheckContext context;
    public final InputUsage keys;
    public final InputUsage arguments;
    public final List<Returned> returns;

    /** The facts about each call of the script's own functions, with only the expressions that run in it. */
    public final List<ScriptFacts> perCall = new ArrayList<>();

    // The expressions that can run, sorted once by what they do, so that no rule has to search all of them.
    public final List<Operation> operations = new ArrayList<>();
    public final List<Condition> conditions = new ArrayList<>();

    /** The lookups that may give nil, or that index something other than a table. */
    public final List<Index> lookups = new ArrayList<>();

    /** The calls that are not commands. */
    public final List<Call> calls = new ArrayList<>();

    /** The facts about the whole script, if these are about one call of a function; else null. */
    private final @Nullable ScriptFacts whole;

    private final Map<LuaNode, RedisCall> commandsByNode = new HashMap<>();
    private final Map<Variable, Long> testCounts = new HashMap<>();
    private @Nullable Guards guards;
    private @Nullable List<ReturnedCode> returnedCodes;
    private @Nullable List<NeverEqual> neverEqual;
    private @Nullable Boolean switchesProtocol;

    public ScriptFacts(
            MethodContract contract,
            TypedScript typed,
            ReplyDecoder decoder,
            CheckContext context,
            @Nullable ScriptFacts whole) {
        this.contract = contract;
        this.typed = typed;
        this.decoder = decoder;
        this.context = context;
        this.whole = whole;
        this.keys = whole != null ? whole.keys : new InputUsage(Input.KEYS, contract, typed.script());
        this.arguments = whole != null ? whole.arguments : new InputUsage(Input.ARGV, contract, typed.script());
        this.returns = whole != null ? List.of() : Returned.in(typed, contract.result());
        typed.calls().forEach(command -> commandsByNode.put(command.node(), command));
        expressions().forEach(this::classify);
        for (Activation call : whole != null ? List.<Activation>of() : types().activations()) {
            perCall.add(new ScriptFacts(contract, typed.during(call), decoder, context, this));
        }
    }

    /** The expressions that can run in the script, or in this call of a function. */
    Stream<? extends Expression> expressions() {
        Activation call = types().focus();
        return (call == null ? script().all(Expression.class) : call.expressions())
                .stream().filter(node -> !typeOf(node).isNever());
    }

    private void classify(Expression node) {
        Condition condition = Condition.at(node);
        if (condition != null && !tellsCallsApartBy(node)) {
            conditions.add(condition);
        }
        // The parts of RESULT.Name{...} never run.
        if (node instanceof Operation operation) {
            operations.add(operation);
        } else if (node instanceof Index index && !NamedResult.isSpelledBy(node) && isDoubtful(index)) {
            lookups.add(index);
        } else if (node instanceof Call call && !NamedResult.isSpelledBy(node) && commandAt(call) == null) {
            calls.add(call);
        }
    }

    private boolean isDoubtful(Index index) {
        Type found = typeOf(index);
        Type table = typeOf(index.table());
        // A function may look for a field that only some of its callers have.
        boolean mayBeProbe = whole != null && (found.is(ValueKind.NIL) || table.has(ValueKind.STRING));
        return (found.mayBe(ValueKind.NIL) || !table.has(ValueKind.TABLE))
                && !(mayBeProbe && Flow.isTested(List.of(index)));
    }

    /** The call sites that lead to this call of a function, outermost first. Empty for the whole script. */
    public List<LuaNode> callSites() {
        Activation call = types().focus();
        return call == null ? List.of() : call.sites();
    }

    /**
     * Whether this is one call of a function that tests the value in several ways. Such a function serves values of
     * several kinds, so each call is bound to fail some of the tests.
     */
    boolean tellsCallsApartBy(Expression value) {
        Variable variable = value.origin().variable();
        return whole != null
                && variable != null
                && whole.testCounts.computeIfAbsent(variable, ScriptFacts::countTests) > 1;
    }

    private static long countTests(Variable variable) {
        return Flow.usesOf(variable.uses()).stream().filter(Flow::isTest).count();
    }

    /** Whether this object is one call of a function, in which more is known than in all its calls together. */
    public boolean isNarrower() {
        Activation call = types().focus();
        return whole != null && call != null && whole.types().isNarrowerIn(call);
    }

    public LuaScript script() {
        return typed.script();
    }

    public Analysis types() {
        return typed.types();
    }

    public Type typeOf(LuaNode expression) {
        return types().of(expression);
    }

    /** The library function that a call or a method call certainly runs, such as {@code math.floor}; else empty. */
    public String functionOf(Call call) {
        if (call instanceof MethodCall method) {
            return typeOf(method.receiver()).truthy().is(ValueKind.STRING) ? "string." + method.method() : "";
        }
        String name = typeOf(((FunctionCall) call).function()).certain().builtin();
        return name == null ? "" : name;
    }

    public List<RedisCall> commands() {
        return typed.calls();
    }

    public @Nullable RedisCall commandAt(LuaNode node) {
        return commandsByNode.get(node);
    }

    /** The targets of the assignments that may store into this table, in the order of the text. */
    public List<Index> assignmentsTo(Table table) {
        return script().all(Index.class).stream()
                .filter(index -> index.isAssignedTo() && typeOf(index.table()).has(table))
                .toList();
    }

    /** Why no value of this type can be decoded, with a remedy; null if one may be. */
    public @Nullable String refusalOf(Type returned) {
        Object sample = new Samples(decoder.type()).of(returned);
        String refusal = decoder.refusal(sample);
        // Under RESP3, false is 0 and not absent.
        boolean fitsUnderResp3 = refusal != null && switchesProtocol() && decoder.acceptsUnderResp3(sample);
        return fitsUnderResp3 ? null : refusal;
    }

    private boolean switchesProtocol() {
        if (switchesProtocol == null) {
            switchesProtocol = !script().protocolSwitches().isEmpty();
        }
        return switchesProtocol;
    }

    public List<InputUsage> keysAndArguments() {
        return List.of(keys, arguments);
    }

    /** Built on first use, since most scripts raise no suspicion. */
    public Guards guards() {
        if (guards == null) {
            guards = new Guards(this, whole == null ? null : whole.guards());
        }
        return guards;
    }

    public List<NeverEqual> neverEqual() {
        if (neverEqual == null) {
            neverEqual = NeverEqual.in(this);
        }
        return neverEqual;
    }

    public List<ReturnedCode> returnedCodes() {
        if (returnedCodes == null) {
            returnedCodes = ReturnedCode.in(this);
        }
        return returnedCodes;
    }
}
