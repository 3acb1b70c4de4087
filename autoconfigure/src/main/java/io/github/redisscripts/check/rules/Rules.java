package io.github.redisscripts.check.rules;

import io.github.redisscripts.check.Problem;
import io.github.redisscripts.check.Target;
import io.github.redisscripts.check.TypedScript;
import io.github.redisscripts.codec.replies.ReplyDecoder;
import io.github.redisscripts.contract.MethodContract;
import java.util.ArrayList;
import java.util.List;

/** All the rules, in the order in which they report. */
public final class Rules {

    private static final List<Rule> ALL = List.of(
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

    private Rules() {}

    public static List<String> ids() {
        return ALL.stream().map(Rule::id).toList();
    }

    /** Applies each rule that the method does not switch off. */
    public static List<Problem> check(
            MethodContract contract, TypedScript script, ReplyDecoder decoder, Target target) {
        Subject subject = new Subject(contract, script, decoder, target);
        List<Problem> problems = new ArrayList<>();
        for (Rule rule : ALL) {
            if (!contract.unchecked().contains(rule.id())) {
                problems.addAll(Findings.of(rule, subject));
            }
        }
        return problems;
    }
}
