package io.github.redisscripts.internal.check.rules;

import io.github.redisscripts.internal.check.CheckContext;
import io.github.redisscripts.internal.check.Problem;
import io.github.redisscripts.internal.check.facts.ScriptFacts;
import io.github.redisscripts.internal.check.facts.Spelling;
import io.github.redisscripts.internal.check.facts.TypedScript;
import io.github.redisscripts.internal.codec.replies.ReplyDecoder;
import io.github.redisscripts.internal.contract.MethodContract;
import io.github.redisscripts.internal.lua.SourceLocation;
import io.github.redisscripts.internal.lua.UncheckedComment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks a script against the method that calls it. */
public final class Checks {

    /** These rules are enforced by the parser, by the reading of declarations, or at each call. */
    public static final List<String> ENFORCED_ELSEWHERE = List.of(
            "syntax",
            "unsafe-retry",
            "ambiguous-key",
            "unused-converter",
            MethodContract.EXACT_NUMBERS,
            MethodContract.SHARED_SCOPE);

    private Checks() {}

    /** The problems of one method, rule by rule. While its reply form is {@code AUTO}, returns are not checked. */
    public static List<Problem> run(
            MethodContract contract, TypedScript script, ReplyDecoder decoder, CheckContext context) {
        List<Problem> problems = new ArrayList<>();
        BiConsumer<@Nullable SourceLocation, String> misused =
                (at, fault) -> problems.add(new Problem(Problem.Level.ERROR, "unchecked", contract.name(), at, fault));
        contract.unchecked().stream()
                .filter(id -> !ids().contains(id))
                .forEach(id -> misused.accept(null, unknown(id)));
        for (UncheckedComment comment : script.script().uncheckedComments()) {
            String fault = faultOf(comment);
            if (fault != null) {
                misused.accept(script.script().locate(comment), fault);
            }
        }
        ScriptFacts facts = new ScriptFacts(contract, script, decoder, context, null);
        List<ScriptFacts> calls =
                facts.perCall.stream().filter(ScriptFacts::isNarrower).toList();
        newRules().stream()
                .filter(rule -> !contract.unchecked().contains(rule.id))
                .flatMap(rule -> rule.apply(facts, calls).stream())
                .forEach(problem -> problems.add(context.warningsAsErrors() ? problem.asError() : problem));
        return List.copyOf(problems);
    }

    private static @Nullable String faultOf(UncheckedComment comment) {
        if (comment.rules().isEmpty()) {
            return "The comment names no rule. List their ids: -- unchecked: always-true, unused";
        }
        for (String id : comment.rules()) {
            if (!ids().contains(id)) {
                return unknown(id);
            } else if (id.equals("syntax")) {
                return "The rule 'syntax' cannot be switched off, since Redis would refuse or misread the script.";
            } else if (ENFORCED_ELSEWHERE.contains(id) || id.equals("cross-slot")) {
                return "The rule '" + id + "' is about the whole method. Write @Script(unchecked = \"" + id + "\").";
            }
        }
        return comment.statement() != null
                ? null
                : "This comment applies to no statement. Put it on a line of its own, right before a statement.";
    }

    private static String unknown(String id) {
        return "There is no rule '" + id + "' to switch off."
                + Spelling.suggest(id, ids(), " The rules are " + String.join(", ", ids()) + ".");
    }

    public static List<String> ids() {
        return Stream.concat(ENFORCED_ELSEWHERE.stream(), newRules().stream().map(rule -> rule.id))
                .toList();
    }

    /** New instances of all the rules, for one script, in the order in which they report. */
    private static List<Rule> newRules() {
        return List.of(
                new UnknownNameRule(),
                new ArityRule(),
                new GlobalRule(),
                new InvalidCallRule(),
                new WrongTypeRule(),
                new UnmappedStatusRule(),
                new ReplyComparisonRule(),
                new ComparisonRule(),
                new AlwaysTrueRule(),
                new TimeUnitRule(),
                new LostValueRule(),
                new ReplyShapeRule(),
                new ReadOnlyRule(),
                new CrossSlotRule(),
                new UndeclaredKeyRule(),
                new ProxyLiteralRule(),
                new MissingValueRule(),
                new PitfallRule(),
                new UnusedRule(),
                new WriteBeforeFailureRule(),
                new UncheckedPcallRule(),
                new UnknownCommandRule(),
                new BlocksServerRule());
    }
}
