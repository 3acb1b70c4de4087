package io.github.redisscripts.definition;

import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Reply;
import io.github.redisscripts.check.Checks;
import io.github.redisscripts.check.Problem;
import io.github.redisscripts.check.Target;
import io.github.redisscripts.codec.Binder;
import io.github.redisscripts.codec.Conversions;
import io.github.redisscripts.codec.ReplyDecoder;
import io.github.redisscripts.contract.ArgumentSpec;
import io.github.redisscripts.contract.ContractReader;
import io.github.redisscripts.contract.MethodContract;
import io.github.redisscripts.contract.ResultSpec;
import io.github.redisscripts.lua.LuaScript;
import java.lang.reflect.Method;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.PropertyResolver;
import org.springframework.core.io.ResourceLoader;

/** Reads an interface and its scripts, and checks the one against the other. */
public final class DefinitionReader {

    private final ScriptFiles files;
    private final ContractReader contracts;
    private final Conversions conversions;
    private final boolean warningsAsErrors;

    public DefinitionReader(
            ResourceLoader resources,
            String location,
            PropertyResolver properties,
            Conversions conversions,
            boolean warningsAsErrors) {
        this.files = new ScriptFiles(resources, location);
        this.contracts = new ContractReader(properties::resolveRequiredPlaceholders);
        this.conversions = conversions;
        this.warningsAsErrors = warningsAsErrors;
    }

    /**
     * The definitions of the methods that could be read.
     *
     * @param targets gives the target from the interface's annotation
     */
    public List<Definition> read(Class<?> type, Function<RedisScript, Target> targets, Report report) {
        if (!ContractReader.checkInterface(type, report.declarationOf(type.getSimpleName()))) {
            return List.of();
        }
        Target target = targets.apply(ContractReader.annotationOf(type));
        return ContractReader.scriptMethods(type).stream()
                .flatMap(method -> Stream.ofNullable(read(type, method, target, report)))
                .toList();
    }

    private @Nullable Definition read(Class<?> type, Method method, Target target, Report report) {
        int problemsBefore = report.size();
        Consumer<String> problems = report.declarationOf(ContractReader.nameOf(type, method));
        MethodContract declared = contracts.read(type, method, problems);
        LuaScript script = files.of(declared.name(), ContractReader.locationOf(type, method), report);
        MethodContract contract =
                script != null ? declared.withReply(replyOf(declared.result(), script, problems)) : declared;
        String subject = contract.name() + (script != null ? " (" + script.name() + ")" : "");
        Binder binder = new Binder(
                contract,
                subject,
                index -> script != null && makesNumberOf(index, contract, script),
                conversions,
                problems);
        ReplyDecoder decoder = new ReplyDecoder(contract.result(), subject, conversions, problems);
        if (script == null || report.size() > problemsBefore) {
            // Checks against a contract that is incomplete would report faults that are not there.
            return null;
        }
        List<String> flags = script.flags();
        if (contract.readOnly() && flags != null && !flags.contains("no-writes")) {
            problems.accept(
                    "The method is readOnly, so the #!lua line of " + script.name() + " needs flags=no-writes.");
        }
        List<Problem> found = Checks.run(contract, script, target, warningsAsErrors);
        found.forEach(report::add);
        return new Definition(contract, script, subject, binder, decoder, target, found);
    }

    private static Reply replyOf(ResultSpec result, LuaScript script, Consumer<String> problems) {
        if (result.reply() != Reply.AUTO) {
            return result.reply();
        }
        if (result.kind() == ResultSpec.Kind.SCRIPT_RESULT) {
            return Reply.TUPLE;
        }
        boolean tables = script.returnsLiteralTable();
        if (!result.statuses().isEmpty() && tables == script.returnsLiteralScalar()) {
            problems.accept(
                    "The method has statuses, and " + script.name()
                            + (tables ? " returns both tables and scalars" : " has no literal return")
                            + ", so the form of its reply is unclear. Say it with @Script(reply = Reply.TUPLE), BARE or EITHER.");
        }
        return tables && !result.statuses().isEmpty() ? Reply.TUPLE : Reply.BARE;
    }

    private static boolean makesNumberOf(int index, MethodContract contract, LuaScript script) {
        List<ArgumentSpec> arguments = contract.arguments();
        ArgumentSpec argument = arguments.get(index);
        // A loop over ARGV is about the spread, where there is one.
        boolean looped =
                argument.spreads() || !arguments.get(arguments.size() - 1).spreads();
        return script.convertsToNumber(index + 1, argument.name())
                || (looped && script.convertsComputedArgumentToNumber());
    }
}
