package io.github.redisscripts.check;

import io.github.redisscripts.check.Problem.Level;
import io.github.redisscripts.lua.Node;
import io.github.redisscripts.lua.SourceLocation;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where one rule reports. It drops a second report on a node, and any in a function that never runs. */
final class Findings {

    private final String rule;
    private final Subject subject;
    private final boolean warningsAsErrors;
    private final List<Problem> problems;
    private final Set<Node> reported = new HashSet<>();

    Findings(String rule, Subject subject, boolean warningsAsErrors, List<Problem> problems) {
        this.rule = rule;
        this.subject = subject;
        this.warningsAsErrors = warningsAsErrors;
        this.problems = problems;
    }

    void error(@Nullable Node at, String message) {
        add(true, at, message);
    }

    void warning(@Nullable Node at, String message) {
        add(false, at, message);
    }

    /** An error if it is proven, else a warning. Without a node, the fault lies in the method's declaration. */
    void add(boolean proven, @Nullable Node at, String message) {
        if (at == null || (at.isReachable() && reported.add(at))) {
            Level level = proven || warningsAsErrors ? Level.ERROR : Level.WARNING;
            SourceLocation location = at == null ? null : subject.script().locate(at);
            problems.add(new Problem(level, rule, subject.contract().name(), location, message));
        }
    }
}
