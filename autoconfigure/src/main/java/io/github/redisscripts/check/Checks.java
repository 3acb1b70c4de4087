package io.github.redisscripts.check;

import io.github.redisscripts.contract.MethodContract;
import io.github.redisscripts.lua.LuaScript;
import java.util.ArrayList;
import java.util.List;

/** Holds a script against the method that calls it. */
public final class Checks {

    private static final List<Rule> RULES = List.of(
            new UnknownNameRule(),
            new ArityRule(),
            new GlobalRule(),
            new UnmappedStatusRule(),
            new ReplyComparisonRule(),
            new AlwaysTrueRule(),
            new ReplyShapeRule(),
            new ReadOnlyRule(),
            new CrossSlotRule(),
            new UndeclaredKeyRule(),
            new ProxyLiteralRule(),
            new UnusedRule(),
            new WriteBeforeFailureRule(),
            new UncheckedPcallRule(),
            new UnknownCommandRule(),
            new BlocksServerRule());

    private Checks() {}

    /** The problems of one method, rule by rule. While its reply form is {@code AUTO}, returns are not checked. */
    public static List<Problem> run(
            MethodContract contract, LuaScript script, Target target, boolean warningsAsErrors) {
        List<Problem> problems = new ArrayList<>();
        for (String id : contract.unchecked()) {
            // Ambiguous keys are refused at the call, so no rule here has that id.
            if (!ids().contains(id) && !id.equals("ambiguous-key")) {
                String message = "There is no rule '" + id + "' to switch off."
                        + Spelling.suggest(id, ids(), " The rules are " + String.join(", ", ids()) + ".");
                problems.add(new Problem(Problem.Level.ERROR, "unchecked", contract.name(), null, message));
            }
        }
        Subject subject = new Subject(contract, script, target);
        for (Rule rule : RULES) {
            if (!contract.unchecked().contains(rule.id())) {
                rule.check(subject, new Findings(rule.id(), subject, warningsAsErrors, problems));
            }
        }
        return List.copyOf(problems);
    }

    static List<String> ids() {
        // The parser is the rule for syntax: a script that reaches this class has passed it.
        List<String> ids = new ArrayList<>(List.of("syntax"));
        for (Rule rule : RULES) {
            ids.add(rule.id());
        }
        return ids;
    }
}
