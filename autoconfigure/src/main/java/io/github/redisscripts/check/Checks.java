package io.github.redisscripts.check;

import io.github.redisscripts.check.facts.Subject;
import io.github.redisscripts.codec.replies.ReplyDecoder;
import io.github.redisscripts.contract.MethodContract;
import java.util.ArrayList;
import java.util.List;

/** Holds a script against the method that calls it. */
public final class Checks {

    /** These are enforced by the parser, by the reading of declarations, or at each call. */
    static final List<String> ENFORCED_ELSEWHERE =
            List.of("syntax", "unsafe-retry", "ambiguous-key", MethodContract.EXACT_NUMBERS);

    private Checks() {}

    /** The problems of one method, rule by rule. While its reply form is {@code AUTO}, returns are not checked. */
    public static List<Problem> run(
            MethodContract contract,
            TypedScript script,
            ReplyDecoder decoder,
            Target target,
            boolean warningsAsErrors) {
        List<Problem> problems = new ArrayList<>();
        for (String id : contract.unchecked()) {
            if (!ids().contains(id)) {
                String message = "There is no rule '" + id + "' to switch off."
                        + Spelling.suggest(id, ids(), " The rules are " + String.join(", ", ids()) + ".");
                problems.add(new Problem(Problem.Level.ERROR, "unchecked", contract.name(), null, message));
            }
        }
        for (Problem problem : Rules.check(new Subject(contract, script, decoder, target))) {
            problems.add(warningsAsErrors ? problem.asError() : problem);
        }
        return List.copyOf(problems);
    }

    static List<String> ids() {
        List<String> ids = new ArrayList<>(ENFORCED_ELSEWHERE);
        ids.addAll(Rules.ids());
        return ids;
    }
}
