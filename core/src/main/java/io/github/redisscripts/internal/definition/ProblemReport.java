package io.github.redisscripts.internal.definition;

import io.github.redisscripts.InvalidScriptException;
import io.github.redisscripts.internal.check.Problem;
import io.github.redisscripts.internal.lua.SourceLocation;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Collects the problems of all interfaces, so that a single startup reports them all. */
public final class ProblemReport {

    private final Set<Problem> problems = new LinkedHashSet<>();

    public void add(Problem problem) {
        problems.add(problem);
    }

    public void error(String rule, String subject, @Nullable SourceLocation location, String message) {
        add(new Problem(Problem.Level.ERROR, rule, subject, location, message));
    }

    /** Receives the problems of a Java declaration. */
    public Consumer<String> declarationOf(String subject) {
        return message -> error("declaration", subject, null, message);
    }

    void addAll(ProblemReport other) {
        problems.addAll(other.problems);
    }

    boolean isEmpty() {
        return problems.isEmpty();
    }

    public List<Problem> problems() {
        return List.copyOf(problems);
    }

    /**
     * Returns the warnings.
     *
     * @throws InvalidScriptException with every problem, if any is an error
     */
    public List<String> conclude() {
        List<String> reports = problems.stream().map(Problem::report).toList();
        long errors = problems.stream()
                .filter(problem -> problem.level() == Problem.Level.ERROR)
                .count();
        if (errors > 0) {
            throw new InvalidScriptException("Found " + errors + (errors == 1 ? " error" : " errors")
                    + " in the Redis scripts:\n\n" + String.join("\n\n", reports));
        }
        return reports;
    }
}
