package io.github.redisscripts.check;

import io.github.redisscripts.check.facts.Subject;
import io.github.redisscripts.check.rules.AlwaysTrueRule;
import io.github.redisscripts.check.rules.ArityRule;
import io.github.redisscripts.check.rules.BlocksServerRule;
import io.github.redisscripts.check.rules.ComparisonRule;
import io.github.redisscripts.check.rules.CrossSlotRule;
import io.github.redisscripts.check.rules.GlobalRule;
import io.github.redisscripts.check.rules.InvalidCallRule;
import io.github.redisscripts.check.rules.LostValueRule;
import io.github.redisscripts.check.rules.MissingValueRule;
import io.github.redisscripts.check.rules.PitfallRule;
import io.github.redisscripts.check.rules.ProxyLiteralRule;
import io.github.redisscripts.check.rules.ReadOnlyRule;
import io.github.redisscripts.check.rules.ReplyComparisonRule;
import io.github.redisscripts.check.rules.ReplyShapeRule;
import io.github.redisscripts.check.rules.TimeUnitRule;
import io.github.redisscripts.check.rules.UncheckedPcallRule;
import io.github.redisscripts.check.rules.UndeclaredKeyRule;
import io.github.redisscripts.check.rules.UnknownCommandRule;
import io.github.redisscripts.check.rules.UnknownNameRule;
import io.github.redisscripts.check.rules.UnmappedStatusRule;
import io.github.redisscripts.check.rules.UnusedRule;
import io.github.redisscripts.check.rules.WriteBeforeFailureRule;
import io.github.redisscripts.check.rules.WrongTypeRule;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/** All the rules, in the order in which they report. */
final class Rules {
    private record Entry(String id, BiFunction<Subject, Findings, Rule> factory) {}

    private static final List<Entry> ALL = List.of(
            new Entry("unknown-name", UnknownNameRule::new),
            new Entry("arity", ArityRule::new),
            new Entry("global", GlobalRule::new),
            new Entry("invalid-call", InvalidCallRule::new),
            new Entry("wrong-type", WrongTypeRule::new),
            new Entry("unmapped-status", UnmappedStatusRule::new),
            new Entry("reply-comparison", ReplyComparisonRule::new),
            new Entry("comparison", ComparisonRule::new),
            new Entry("always-true", AlwaysTrueRule::new),
            new Entry("time-unit", TimeUnitRule::new),
            new Entry("lost-value", LostValueRule::new),
            new Entry("reply-shape", ReplyShapeRule::new),
            new Entry("read-only", ReadOnlyRule::new),
            new Entry("cross-slot", CrossSlotRule::new),
            new Entry("undeclared-key", UndeclaredKeyRule::new),
            new Entry("proxy-literal", ProxyLiteralRule::new),
            new Entry("missing-value", MissingValueRule::new),
            new Entry("pitfall", PitfallRule::new),
            new Entry("unused", UnusedRule::new),
            new Entry("write-before-failure", WriteBeforeFailureRule::new),
            new Entry("unchecked-pcall", UncheckedPcallRule::new),
            new Entry("unknown-command", UnknownCommandRule::new),
            new Entry("blocks-server", BlocksServerRule::new));

    private Rules() {}

    static List<String> ids() {
        return ALL.stream().map(Entry::id).toList();
    }

    /** Applies each rule that the method does not switch off. */
    static List<Problem> check(Subject subject) {
        List<Problem> problems = new ArrayList<>();
        List<Subject> calls =
                subject.perCall().stream().filter(Subject::isNarrower).toList();
        for (Entry rule : ALL) {
            if (!subject.contract().unchecked().contains(rule.id())) {
                problems.addAll(Findings.of(rule.id(), rule.factory(), subject, calls));
            }
        }
        return problems;
    }
}
